// Tests of one row of a scenario against another, on the stock-days that both predict.
import { differenceTest, lossDifferences, skillTest } from '../../evaluation/bootstrap.ts';
import { accuracy } from '../../evaluation/classification.ts';
import { daysOf, meanOverSeeds, onSameDays, pooled, sizeOf, type Day, type Figure } from '../../evaluation/daily.ts';
import { deflatedSharpe, type DeflatedSharpe } from '../../evaluation/deflated-sharpe.ts';
import { periodsAYear } from '../../evaluation/calendar.ts';
import { TEST_NAMES, type TestName } from '../../evaluation/labels.ts';
import { detectableEdges, type DetectableEdges } from '../../evaluation/power.ts';
import { dieboldMariano, holm, jobsonKorkie, pesaranTimmermann, type Test } from '../../evaluation/significance.ts';
import type { Row } from './rows.ts';
import type { Scenario } from './table.ts';
import { callsOf, cutForecast } from '../../evaluation/forecast.ts';
import { overlapOf } from '../../evaluation/overlap.ts';
import { targetOf } from '../../targets/target.ts';

export interface Pair {
  scenario: Scenario;
  a: Row;
  b: Row;
}

export interface PairResult extends Pair {
  stockDays: number;
  days: number;
  /** The target's. */
  overlap: number;
  traded: boolean;
  /** Either row holds scores, so that only their Sharpe ratios can be compared. */
  ranksOnly: boolean;
  /** On the common stock-days. Null if there are none. */
  accuracies: [a: number, b: number] | null;
  /** The two tests of skill are of A alone. `holm` adjusts each test across the pairs that were tested together. */
  tests: Record<TestName, (Test & { holm: number }) | null>;
  /** The smallest edges that the tests would detect, allowing for the number of comparisons. */
  detectable: DetectableEdges;
  /** Of A. */
  deflatedSharpe: DeflatedSharpe | null;
  /** How many pairs Holm's adjustment allowed for. */
  comparisons: number;
}

/** Higher is better, but for the drawdown. */
export function signOf(figure: Figure): number {
  return figure === 'rmdd' ? -1 : 1;
}

/**
 * Two rows, by their keys, in each scenario that has both. Without a key, A is CRAFT: of several variants, the one of
 * today's method with the most seeds, and never the one that scored best. Without a key, B is the competitor or upload
 * with the best mean of a figure, and never one from another version of the method than A. An upload that does not
 * match the test period is taken only if there is nothing else.
 */
export function pairsOf(scenarios: Scenario[], keyA?: string, keyB?: string, by: Figure = 'acc'): Pair[] {
  const strength = (row: Row) => signOf(by) * (row.figures[by].mean ?? (row.ranksOnly ? -Number.MAX_VALUE : NaN));
  const isRival = (row: Row, a: Row) =>
    ['competitor', 'upload'].includes(row.role) &&
    !Number.isNaN(strength(row)) &&
    (!row.method || !a.method || row.method === a.method);
  return scenarios.flatMap((scenario) => {
    const [a] = scenario.rows
      .filter((row) => (keyA ? row.key === keyA : row.model === 'craft'))
      .sort((x, y) => Number(isEarlier(x)) - Number(isEarlier(y)) || y.seeds.length - x.seeds.length);
    const [b] = scenario.rows
      .filter((row) => a && row !== a && (keyB ? row.key === keyB : isRival(row, a)))
      .sort((x, y) => Number(!!x.partial) - Number(!!y.partial) || strength(y) - strength(x));
    return b ? { scenario, a, b } : [];
  });
}

export function craftAgainstStrongest(scenarios: Scenario[], by?: Figure): Pair[] {
  return pairsOf(scenarios, undefined, undefined, by);
}

/** Holm's adjustment is made among the pairs of today's method, and separately among those of an earlier one. */
export function testPairs(pairs: Pair[]): PairResult[] {
  const hasEarlier = ({ a, b }: Pair) => isEarlier(a) || isEarlier(b);
  const results = pairs.map((pair) =>
    testPair(pair, pairs.filter((other) => hasEarlier(other) === hasEarlier(pair)).length),
  );
  return results.map((result) => {
    const family = results.filter((other) => hasEarlier(other) === hasEarlier(result));
    const entries = TEST_NAMES.map((name) => {
      const [found, adjusted] = [result.tests[name], holm(family.map(({ tests }) => tests[name]?.p ?? null))];
      return [name, found && { ...found, holm: adjusted[family.indexOf(result)] }];
    });
    return { ...result, tests: Object.fromEntries(entries) };
  });
}

const isEarlier = (row: Row) => row.method === 'earlier';

function testPair(pair: Pair, comparisons: number) {
  const {
    series: [a, b],
    stockDays,
  } = commonDays(pair);
  const ranksOnly = Boolean(pair.a.ranksOnly || pair.b.ranksOnly);
  const [{ dates }, overlap] = [pair.a.seeds[0].forecast, overlapOf(pair.scenario)];
  const [countsA, countsB] = [pooled(a), pooled(b)];
  const [returnsA, returnsB] = [a, b].map((days) => days.map((day) => day.net));
  const differences = lossDifferences(a, b).filter((difference) => !Number.isNaN(difference));
  const trials = pair.scenario.rows
    .filter((row) => row.role !== 'reference' && !row.partial)
    .flatMap((row) => row.figures.asr.mean ?? [])
    .map((asr) => asr / Math.sqrt(periodsAYear(dates)));
  return {
    ...pair,
    ranksOnly,
    overlap,
    traded: targetOf(pair.scenario).traded,
    stockDays: ranksOnly ? stockDays() : differences.length && Math.round(sizeOf(countsA)),
    days: ranksOnly ? a.length : differences.length,
    accuracies: differences.length ? ([accuracy(countsA), accuracy(countsB)] as [number, number]) : null,
    tests: {
      dieboldMariano: dieboldMariano(differences, overlap),
      bootstrapDifference: differenceTest(differences, { overlap }),
      pesaranTimmermann: pesaranTimmermann(countsA, overlap),
      bootstrapSkill: skillTest(a, { overlap }),
      jobsonKorkie: jobsonKorkie(returnsA, returnsB),
    },
    detectable: detectableEdges(a, b, { overlap, tests: comparisons }),
    deflatedSharpe: deflatedSharpe(returnsA, trials),
    comparisons,
  };
}

/** Each row's days, averaged over its seeds, with every prediction dropped that the other row lacks. */
function commonDays({ scenario, a, b }: Pair): { series: Day[][]; stockDays(): number } {
  const forecasts = [a, b].map((row) => row.seeds[0].forecast);
  const from = forecasts.map(({ dates }) => dates[0]).sort()[1];
  const to = forecasts.map(({ dates }) => dates.at(-1)!).sort()[0];
  const [ofA, ofB] = forecasts.map((forecast) => cutForecast(forecast, from, to).probabilities);
  const shared = (probabilities: Float64Array) =>
    probabilities.map((p, i) => (Number.isNaN(ofA[i] + ofB[i]) ? NaN : p));
  const isWhole = (row: Row, own: Float64Array) =>
    own.length === row.seeds[0].forecast.probabilities.length && shared(own).every((p, i) => Object.is(p, own[i]));

  const series = [a, b].map((row, side) => {
    // The market holds its stocks whatever anyone predicts.
    if (row.key === 'market') return row.seeds[0].days.filter(({ date }) => from <= date && date <= to);
    const recount = ({ forecast }: Row['seeds'][number]) => {
      const cut = cutForecast(forecast, from, to);
      return daysOf({ ...cut, probabilities: shared(cut.probabilities) }, scenario.trading);
    };
    const seeds = isWhole(row, side ? ofB : ofA) ? row.seeds.map((seed) => seed.days) : row.seeds.map(recount);
    return meanOverSeeds(onSameDays(seeds));
  });
  const stockDays = () => callsOf({ ...cutForecast(forecasts[0], from, to), probabilities: shared(ofA) }).length;
  return { series: onSameDays(series), stockDays };
}
