import { sha256 } from 'hash-wasm';
import { BUNDLE_EXTENSION, readBundle, writeBundle } from '../../experiment/bundle.ts';
import { notifyOf } from '../state/notices.svelte.ts';
import { runs } from '../state/runs.svelte.ts';
import type { SavedRun } from '../state/storage.ts';
import { view } from '../state/view.svelte.ts';
import { saveFile } from '../widgets/save.ts';

export async function saveBundle(saved: SavedRun): Promise<void> {
  saveFile(
    `${saved.run.data.name} ${saved.name}`,
    BUNDLE_EXTENSION,
    await writeBundle({ name: saved.name, run: await runs.withFits(saved) }),
  );
}

/** A bundle never takes the place of a run made here. One that cannot be read changes nothing. */
export async function openBundle(file: File): Promise<void> {
  try {
    const { name, run } = await readBundle(file);
    const origin = (await sha256(new Uint8Array(run.test.probabilities.buffer))).slice(0, 8);
    view.page.run = await runs.add(run, { name, purpose: 'run' }, origin);
  } catch (error) {
    notifyOf(error);
  }
}
