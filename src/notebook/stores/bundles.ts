import { sha256 } from 'hash-wasm';
import { messageOf } from '../../common/errors.ts';
import { BUNDLE_EXTENSION, readBundle, writeBundle } from '../../experiment/bundle.ts';
import { identitiesOf } from '../../experiment/key.ts';
import { data } from './data.svelte.ts';
import { isMadeOnShown, restoreTrading } from './restore.ts';
import { notify } from './notices.svelte.ts';
import { runs } from './runs.svelte.ts';
import type { SavedRun } from '../../services/storage.ts';
import { tradingFor, view } from './view.svelte.ts';
import { saveFile } from './save-file.ts';

const MOST_NAMED = 3;
const AT_ONCE = 16;

/** A run's name, with its market's unless that is there already. */
export function titleOf({ name, run }: SavedRun): string {
  return name.startsWith(run.data.name) ? name : `${run.data.name} ${name}`;
}

export async function saveBundle(saved: SavedRun): Promise<void> {
  const { name, purpose } = saved;
  const bundle = { name, purpose, trading: tradingFor(saved.run.data.name), run: await runs.withFits(saved) };
  saveFile(titleOf(saved), BUNDLE_EXTENSION, await writeBundle(bundle));
}

/** Leaves out hidden files, such as the `._run.craft` that macOS writes beside `run.craft`. */
export function isBundle({ name }: File): boolean {
  return name.endsWith(BUNDLE_EXTENSION) && !/(^|\/)\.[^/]*$/.test(name);
}

/**
 * A bundle that is opened alone comes on show with its trading settings. Several leave those controls, and any run on show, as they are. Any
 * that cannot be read change nothing, and are named in one message.
 */
export async function openBundles(files: File[], onProgress?: (fraction: number) => void): Promise<void> {
  await runs.ready;
  const opened: (string | undefined)[] = [];
  const problems: string[] = [];
  for (let from = 0; from < files.length; from += AT_ONCE) {
    onProgress?.(from / files.length);
    for (const result of await Promise.allSettled(files.slice(from, from + AT_ONCE).map(importBundle))) {
      if (result.status === 'fulfilled') opened.push(result.value);
      else problems.push(messageOf(result.reason));
    }
  }
  const listed = runs.listed.filter(({ id }) => opened.includes(id));
  const onShownPrices = listed.find(({ run }) => run.data.hash === data.shown?.hash);
  const toShow = (listed.length > 1 && runs.shown) || onShownPrices || listed.at(0);
  if (toShow) view.page.run = toShow.id;
  if (toShow && files.length === 1) restoreTrading(toShow);
  if (!problems.length) return;
  const counts = files.length > 1 ? `Opened ${opened.length} of ${files.length} bundles. ` : '';
  const more = problems.length > MOST_NAMED ? ` ${problems.length - MOST_NAMED} more could not be read.` : '';
  notify(counts + problems.slice(0, MOST_NAMED).join(' ') + more);
}

/** A bundle never replaces a run that was trained here. A sweep's bundle is skipped if its run is already listed. */
async function importBundle(file: File): Promise<string | undefined> {
  const { name, purpose = 'run', trading, run } = await readBundle(file);
  if (purpose === 'sweep' && runs.listed.some((saved) => identitiesOf(saved.run).own === identitiesOf(run).own))
    return undefined;
  const origin = (await sha256(new Uint8Array(run.test.probabilities.buffer))).slice(0, 8);
  const choice = (await isMadeOnShown(run)) ? data.shown!.choice : undefined;
  return runs.add(run, { name, purpose, trading, data: choice }, origin);
}
