// Every formula whose results have been looked at, by the hash of the prices. The more there are, the less a good one means.
import type { Run } from '../../experiment/record.ts';
import { formulasOf } from '../../models/catalogue.ts';
import { judgeAfter } from '../../reporting/verdict.ts';
import { triedFormulas, type TriedFormula } from '../../services/storage.ts';
import { couldNotSave } from './notices.svelte.ts';
import { runs } from './runs.svelte.ts';

let tried = $state.raw<TriedFormula[]>([]);
const remember = (more: TriedFormula[]) => (tried = [...tried, ...more]);

const otherTabs = new BroadcastChannel('craft-lab formulas tried');
otherTabs.onmessage = ({ data }) => remember([data]);
triedFormulas.all().then(
  ({ values }) => remember(values),
  () => {}, // the library of datasets has said that there is no storage
);

/** `text` is in the standard spelling. */
export function recordTried(hash: string, text: string): void {
  if (tried.some((each) => each.hash === hash && each.text === text)) return;
  remember([{ hash, text }]);
  otherTabs.postMessage({ hash, text });
  triedFormulas
    .set(`${hash} ${text}`, { hash, text })
    .catch(couldNotSave('The count of formulas tried', 'It starts again when this tab is closed.'));
}

/** The distinct formulas that were previewed or run on these prices. */
export function countTried(hash: string): number {
  const previewed = tried.filter((each) => each.hash === hash).map(({ text }) => text);
  const run = runs.all.flatMap(({ run }) => (run.data.hash === hash ? formulasOf(run.settings) : []));
  return [...previewed, ...run].filter((text, index, all) => all.indexOf(text) === index).length;
}

/** If the run reads a formula, its verdict allows for all that were tried on its prices. */
export function verdictOfRun({ data, settings, test }: Run): string {
  return judgeAfter((formulasOf(settings).length && countTried(data.hash)) || 1, [test]).verdict;
}
