import { sha256 } from 'hash-wasm';
import { messageOf } from '../../common/errors.ts';
import { BUNDLE_EXTENSION, readBundle, writeBundle } from '../../experiment/bundle.ts';
import { identitiesOf } from '../../experiment/key.ts';
import { data } from './data.svelte.ts';
import { notify } from './notices.svelte.ts';
import { runs } from './runs.svelte.ts';
import type { SavedRun } from '../../services/storage.ts';
import { view } from './view.svelte.ts';
import { saveFile } from './save-file.ts';

const MOST_NAMED = 3;
const AT_ONCE = 16;

/** A run's name, with its market's unless that is there already. */
export function titleOf({ name, run }: SavedRun): string {
  return name.startsWith(run.data.name) ? name : `${run.data.name} ${name}`;
}

export async function saveBundle(saved: SavedRun): Promise<void> {
  saveFile(
    titleOf(saved),
    BUNDLE_EXTENSION,
    await writeBundle({ name: saved.name, purpose: saved.purpose, run: await runs.withFits(saved) }),
  );
}

/** Hidden files are a system's notes on the real ones. */
export function isBundle({ name }: File): boolean {
  return name.endsWith(BUNDLE_EXTENSION) && !/(^|\/)\.[^/]*$/.test(name);
}

/** Those that cannot be read change nothing, and are named in one message. */
export async function openBundles(files: File[], onProgress?: (fraction: number) => void): Promise<void> {
  await runs.ready;
  const opened: (string | undefined)[] = [];
  const problems: string[] = [];
  for (let from = 0; from < files.length; from += AT_ONCE) {
    onProgress?.(from / files.length);
    // The panels redraw for each run that comes on show, so one stays there until all are in.
    if (from) view.page.run = runs.shown?.id;
    for (const result of await Promise.allSettled(files.slice(from, from + AT_ONCE).map(keep))) {
      if (result.status === 'fulfilled') opened.push(result.value);
      else problems.push(messageOf(result.reason));
    }
  }
  const listed = runs.listed.filter(({ id }) => opened.includes(id));
  view.page.run = (listed.find(({ run }) => run.data.hash === data.shown?.hash) ?? listed[0])?.id ?? view.page.run;
  if (!problems.length) return;
  const counts = files.length > 1 ? `Opened ${opened.length} of ${files.length} bundles. ` : '';
  const more = problems.length > MOST_NAMED ? ` ${problems.length - MOST_NAMED} more could not be read.` : '';
  notify(counts + problems.slice(0, MOST_NAMED).join(' ') + more);
}

/** A bundle never takes the place of a run made here, nor hides one as a sweep's. */
async function keep(file: File): Promise<string | undefined> {
  const { name, purpose = 'run', run } = await readBundle(file);
  if (purpose === 'sweep' && runs.listed.some((saved) => identitiesOf(saved.run).own === identitiesOf(run).own))
    return undefined;
  const origin = (await sha256(new Uint8Array(run.test.probabilities.buffer))).slice(0, 8);
  const choice = data.shown?.hash === run.data.hash ? data.shown.choice : undefined;
  return runs.add(run, { name, purpose, data: choice }, origin);
}
