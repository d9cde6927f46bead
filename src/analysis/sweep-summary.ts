// A sweep judged on validation days alone. A value is named only if its lead is more than days and seeds make by luck.
import { mean, sampleDeviation, sum } from '../common/arrays.ts';
import { accuracy } from '../evaluation/classification.ts';
import { pooled, sizeOf } from '../evaluation/daily.ts';
import { criticalValue } from '../evaluation/normal.ts';
import { blocksIn, leastDays, overlapOf } from '../evaluation/overlap.ts';
import { dailyShares, errorAgainstCoin, errorsToDetect, isNearlyConstant } from '../evaluation/power.ts';
import { errorOverDays, LEVEL } from '../evaluation/significance.ts';
import { trivialAnswer } from '../evaluation/trivial.ts';
import type { Run } from '../experiment/record.ts';
import { type TargetChoice } from '../targets/target.ts';

export type SweepMetric = keyof Run['validation'];
type SweptRun = Pick<Run, 'validation' | 'validationDays' | 'tokenSummary'> &
  Partial<Pick<Run, 'meanSquaredDistance'>> & { test: TargetChoice };
type Days = NonNullable<Run['validationDays']>;

export interface Trial {
  market: string;
  value: number;
  /** Absent until it has finished. */
  run?: SweptRun;
}

/** One value on one market. */
export interface SweepPoint extends Pick<SweptRun, 'meanSquaredDistance' | 'tokenSummary'> {
  value: number;
  mean: number;
  /** Over seeds; 0 with one. */
  deviation: number;
  runs: SweptRun[];
}

export interface SweepSummary {
  curves: { market: string; points: SweepPoint[] }[];
  /** The mean over markets, at the values whose runs have all finished. */
  overall: { value: number; mean: number }[];
  /** The trivial answer's score, as a mean over markets. Absent if a market's runs did not keep their days. */
  trivial?: { name: string; score: number };
  /** Absent if any run did not keep its days, or if they are too few. */
  luck?: SweepLuck;
  /** The validation days that measuring luck takes. */
  neededDays: number;
}

export interface SweepLuck {
  /** For each of `overall`: how far from the trivial answer's score luck may put it. */
  margins: number[];
  /** The values that are further above it than that. */
  aboveTrivial: number[];
  /** The value that beats the trivial answer and every other value, if one does. */
  best?: number;
  /** The smallest lead over the trivial answer that would be detected. */
  detectable: number;
  days: number;
  /** Whether there were seeds enough to measure their part in the luck. */
  overSeeds: boolean;
}

export function summariseSweep(trials: Trial[], metric: SweepMetric): SweepSummary {
  const distinct = <Key extends 'market' | 'value'>(key: Key) => [...new Set(trials.map((trial) => trial[key]))];
  const values = distinct('value').sort((a, b) => a - b);
  const curves = distinct('market').map((market) => ({
    market,
    points: values.flatMap((value) => {
      const runs = trials.flatMap((trial) => (trial.market === market && trial.value === value && trial.run) || []);
      const scores = runs.map(({ validation }) => validation[metric]);
      if (!runs.length) return [];
      const { meanSquaredDistance, tokenSummary } = runs.find((run) => run.tokenSummary) ?? runs[0];
      const deviation = runs.length > 1 ? sampleDeviation(scores) : 0;
      return { value, mean: mean(scores), deviation, runs, meanSquaredDistance, tokenSummary };
    }),
  }));
  const finished = values
    .filter((value) => trials.every((trial) => trial.value !== value || trial.run))
    .map((value) => curves.flatMap(({ points }) => points.filter((point) => point.value === value)));
  const overall = finished.map((points) => ({ value: points[0].value, mean: mean(points.map((point) => point.mean)) }));

  const known = curves.map(({ points }) => points.flatMap(({ runs }) => runs).find((run) => run.validationDays));
  const neededDays = leastDays(overlapOf(trials.find(({ run }) => run)?.run!.test ?? {}));
  if (!known.length || !known.every((run) => run !== undefined)) return { curves, overall, neededDays };
  const answers = known.map((run) => trivialAnswer(run.validationDays!, run.test));
  const trivial = {
    name: answers.every(({ name }) => name === answers[0].name) ? answers[0].name : 'the commoner answer',
    score: metric === 'mcc' ? 0 : mean(answers.map(({ days }) => accuracy(pooled(days)))),
  };
  const complete = finished.length && finished.flat().every(({ runs }) => runs.every((run) => run.validationDays));
  const baseline = { score: trivial.score, markets: answers.map(({ days }) => days) };
  return {
    curves,
    overall,
    neededDays,
    trivial,
    luck: complete ? luckOf(finished, baseline, metric, values.length) : undefined,
  };
}

/** `finished` is by value and market. Each test is one-sided, and the values that were `tried` share the 5% level. */
function luckOf(
  finished: SweepPoint[][],
  baseline: { score: number; markets: Days[] },
  metric: SweepMetric,
  tried: number,
): SweepLuck | undefined {
  const overlap = overlapOf(finished[0][0].runs[0].test);
  const dates = [...new Set(baseline.markets.flat().map(({ date }) => date))].sort();
  /** What each date adds to the mean over markets and seeds, less its average. */
  const byDate = (markets: Days[][]) => {
    const totals = new Map(dates.map((date) => [date, 0]));
    for (const seeds of markets) {
      for (const days of seeds) {
        const shares = dailyShares(days, metric);
        const [centre, weight] = [mean(shares), dates.length / days.length / seeds.length / markets.length];
        days.forEach(({ date }, day) => totals.set(date, totals.get(date)! + weight * (shares[day] - centre)));
      }
    }
    return dates.map((date) => totals.get(date)!);
  };
  // A few seeds say little about their spread, so it is pooled over the values.
  const repeated = finished.flat().filter(({ runs }) => runs.length > 1);
  const seedVariance = repeated.length && mean(repeated.map(({ deviation }) => deviation ** 2));
  const trivial = { score: baseline.score, series: byDate(baseline.markets.map((days) => [days])), variance: 0 };
  const entries = finished.map((points) => ({
    value: points[0].value,
    score: mean(points.map((point) => point.mean)),
    series: byDate(points.map(({ runs }) => runs.map((run) => run.validationDays!))),
    variance: sum(points.map(({ runs }) => seedVariance / runs.length)) / points.length ** 2,
    varies: points.some(({ runs }) => runs.some((run) => !isNearlyConstant(run.validationDays!))),
  }));
  if (errorOverDays(trivial.series, overlap) === null) return undefined;

  const errorOf = (a: typeof trivial, b: typeof trivial) => {
    const gaps = a.series.map((share, day) => share - b.series[day]);
    return Math.sqrt(errorOverDays(gaps, overlap)! ** 2 + a.variance + b.variance);
  };
  const blocks = blocksIn(dates.length, overlap);
  const marginOf = (a: typeof trivial, b: typeof trivial) => criticalValue(LEVEL / tried, blocks) * errorOf(a, b);
  const beats = (a: typeof trivial, b: typeof trivial) => a.score - b.score > marginOf(a, b) + 1e-12;
  const above = entries.filter((entry) => beats(entry, trivial));
  const best = above.find((entry) => entries.every((other) => other === entry || beats(entry, other)));

  const errors = entries.filter(({ varies }) => varies).map((entry) => errorOf(entry, trivial));
  const ofCoin = (days: Days) => (metric === 'acc' ? errorAgainstCoin(days, overlap) : sizeOf(pooled(days)) ** -0.5);
  return {
    margins: entries.map((entry) => marginOf(entry, trivial)),
    aboveTrivial: above.map(({ value }) => value),
    best: entries.length > 1 ? best?.value : undefined,
    detectable: mean(errors.length ? errors : baseline.markets.map(ofCoin)) * errorsToDetect(LEVEL / tried, blocks),
    days: dates.length,
    overSeeds: repeated.length > 0,
  };
}
