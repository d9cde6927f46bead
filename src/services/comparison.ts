// The Compare section's sums, which run in a worker.
import { range } from '../common/arrays.ts';
import { messageOf } from '../common/errors.ts';
import type { Trading } from '../evaluation/backtest.ts';
import { pairsOf, testPairs } from '../analysis/compare/pairs.ts';
import { detailScenario, summarisePair, summariseSetting } from '../analysis/compare/summary.ts';
import { compareRuns, describePeriod, type ComparedRun, type Upload } from '../analysis/compare/table.ts';
import { identitiesOf, identityOf } from '../experiment/key.ts';
import { essential, type Settings } from '../experiment/settings.ts';
import { periodOf, type Period } from '../market/split.ts';
import { modelOf, type ModelName } from '../models/catalogue.ts';
import { wantedOn, type Prices, type Wanted } from './wanted.ts';

/** One market in one period. */
export interface Ground {
  prices: Prices;
  period: Period;
  trading: Trading;
}

export interface Question {
  grounds: Ground[];
  models: ModelName[];
  seeds: number;
  settings: Settings;
  /** The keys of the setting to detail, and of the two rows to test. */
  shown?: string;
  a?: string;
  b?: string;
}

export function compare(question: Question, runs: ComparedRun[], sweeps: ComparedRun[], uploads: Upload[]) {
  const { grounds, shown, a, b } = question;
  const placeOf = (hash: string, period: Period) => JSON.stringify([hash, periodOf(period)]);
  const chosen = grounds.flatMap(({ prices, period }) =>
    runs.filter(({ data, settings }) => placeOf(data.hash, settings) === placeOf(prices.hash, period)),
  );
  const settings = compareRuns(
    chosen,
    uploads,
    ({ hash }) => grounds.find(({ prices }) => prices.hash === hash)!.trading,
  );
  for (const setting of settings.filter((each) =>
    settings.some((other) => other !== each && other.label === each.label),
  ))
    setting.label += ` (${setting.data.hash.slice(0, 6)})`;
  const detailed = settings.find(({ key }) => key === shown) ?? settings.at(0);
  const present = (key?: string) =>
    settings.some(({ rows }) => rows.some((row) => row.key === key)) ? key : undefined;
  return {
    ...findMissing(question, runs, sweeps),
    settings: settings.map(summariseSetting),
    shown: detailed && detailScenario(detailed),
    pairs: testPairs(pairsOf(settings, present(a), present(b))).map(summarisePair),
  };
}

/** Seed by seed, so that every row appears before any has a spread. What a sweep has run takes no work. */
function findMissing({ grounds, models, seeds, settings: base }: Question, runs: ComparedRun[], sweeps: ComparedRun[]) {
  const [done, swept] = [runs, sweeps].map((some) => new Set(some.map((run) => identitiesOf(run).own)));
  const [wanted, obstacles]: [Wanted[], Set<string>] = [[], new Set()];
  for (const offset of range(0, seeds)) {
    for (const { prices, period } of grounds) {
      try {
        for (const model of models.filter((name) => !offset || modelOf(name).seeded)) {
          const settings = essential({ ...base, ...period, model, seed: base.seed + offset });
          const identity = identityOf(prices, settings);
          if (!done.has(identity))
            wanted.push({ ...wantedOn(prices, settings), ...(swept.has(identity) && { work: 0 }) });
        }
      } catch (error) {
        obstacles.add(`${prices.name}, ${describePeriod(period)} is left out. ${messageOf(error)}`);
      }
    }
  }
  return { wanted, obstacles: [...obstacles] };
}
