// What the Compare section computes, in a worker.
import { pairsOf, testPairs } from '../analysis/compare/pairs.ts';
import { describePeriod, periodKey } from '../analysis/compare/periods.ts';
import { periodInMethod } from '../experiment/method.ts';
import { detailScenario, summarisePair, summariseScenario } from '../analysis/compare/summary.ts';
import { compareRuns, scenarioKey, type ComparedRun, type Upload } from '../analysis/compare/table.ts';
import { range } from '../common/arrays.ts';
import { messageOf } from '../common/errors.ts';
import type { Trading } from '../evaluation/backtest.ts';
import { identitiesOf, identityOf } from '../experiment/key.ts';
import { essential, type Settings } from '../experiment/settings.ts';
import type { Period } from '../market/split.ts';
import { modelOf, type ModelName, readsBars, answersTarget } from '../models/catalogue.ts';
import { missingRun, type MissingRun, type Prices } from './missing-run.ts';

export interface ComparisonRequest {
  /** Each ticked market in each ticked period. */
  ticked: { prices: Prices; period: Period; trading: Trading }[];
  models: ModelName[];
  seeds: number;
  settings: Settings;
  /** The keys of the scenario to detail, and of the two rows to test. */
  shown?: string;
  a?: string;
  b?: string;
}

export function compare(request: ComparisonRequest, runs: ComparedRun[], sweeps: ComparedRun[], uploads: Upload[]) {
  const { ticked, shown } = request;
  const { target, horizon } = request.settings;
  const chosen = ticked.flatMap(({ prices, period }) => {
    const found = runs.filter((run) => isMadeOn(run, prices, period));
    const isCurrent = ({ data, settings }: ComparedRun) =>
      scenarioKey(data, settings) === scenarioKey(prices, { ...period, target, horizon });
    return [...found.filter(isCurrent), ...found.filter((run) => !isCurrent(run))];
  });
  const scenarios = compareRuns(
    chosen,
    uploads,
    ({ hash }) => ticked.find(({ prices }) => prices.hash === hash)!.trading,
    ticked.map(({ prices }) => prices),
  );
  const detailed = scenarios.find(({ key }) => key === shown) ?? scenarios.at(0);

  const keys = new Set(scenarios.flatMap(({ rows }) => rows.map(({ key }) => key)));
  // Release 0.1.0's links number the uploads from the oldest, and give a row's key without its method.
  const aliases = new Map(uploads.map(({ hash }, index) => [`upload ${index}`, `upload ${hash}`]));
  const [a, b] = [request.a, request.b].map(
    (key) => key && ([key, aliases.get(key), `${key}|method 1`].find((each) => keys.has(each!)) ?? key),
  );
  return {
    ...findMissing(request, runs, sweeps),
    scenarios: scenarios.map(summariseScenario),
    shown: detailed && detailScenario(detailed),
    pairs: testPairs(pairsOf(scenarios, a, b)).map(summarisePair),
    a,
    b,
    notHere: { scenario: !!shown && shown !== detailed?.key, row: [a, b].some((key) => key && !keys.has(key)) },
  };
}

/** On these closes and, for a model that reads them, these bars; in this period as the run's method defined it. */
function isMadeOn({ data, settings, method }: ComparedRun, prices: Prices, period: Period): boolean {
  return (
    data.hash === prices.hash &&
    (!readsBars(settings) || data.barsHash === prices.barsHash) &&
    [period, periodInMethod(period, method)].some((each) => periodKey(each) === periodKey(settings))
  );
}

/** Seed by seed, so that every row appears before any has a spread. */
function findMissing(request: ComparisonRequest, runs: ComparedRun[], sweeps: ComparedRun[]) {
  const { ticked, seeds, settings: base } = request;
  const models = request.models.filter((model) => answersTarget(model, base.target));
  const [done, swept] = [runs, sweeps].map((some) => new Set(some.map((run) => identitiesOf(run).own)));
  const [missing, obstacles]: [MissingRun[], Set<string>] = [[], new Set()];
  const silent = request.models.filter((model) => !models.includes(model)).map((model) => modelOf(model).label);
  if (silent.length) obstacles.add(`Left out, having no answer for this target: ${silent.join(', ')}.`);
  for (const offset of range(0, seeds)) {
    for (const { prices, period } of ticked) {
      try {
        for (const model of models.filter((name) => !offset || modelOf(name).seeded)) {
          const settings = essential({ ...base, ...period, model, seed: base.seed + offset });
          if (!done.has(identityOf(prices, settings))) missing.push(missingRun(prices, settings, 'run', swept));
        }
      } catch (error) {
        obstacles.add(`${prices.name}, ${describePeriod(period)} is left out. ${messageOf(error)}`);
      }
    }
  }
  return { missing, obstacles: [...obstacles] };
}
