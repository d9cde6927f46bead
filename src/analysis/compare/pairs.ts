// Tests of one row of a setting against another, on the stock-days that both predict.
import { whole } from '../../common/format.ts';
import { differenceTest, LEAST_DAYS, lossDifferences, skillTest } from '../../evaluation/bootstrap.ts';
import { accuracy } from '../../evaluation/classification.ts';
import { daysOf, meanOverSeeds, onSameDays, pooled, sizeOf, type Day, type Figure } from '../../evaluation/daily.ts';
import { deflatedSharpe, type DeflatedSharpe } from '../../evaluation/deflated-sharpe.ts';
import { DAYS_A_YEAR } from '../../evaluation/performance.ts';
import {
  dieboldMariano,
  holm,
  jobsonKorkie,
  LEVEL,
  pesaranTimmermann,
  type Test,
} from '../../evaluation/significance.ts';
import type { Row } from './rows.ts';
import type { Scenario } from './table.ts';
import { cutForecast } from '../../evaluation/forecast.ts';

export const TEST_LABELS = {
  dieboldMariano: 'Diebold–Mariano',
  bootstrapDifference: 'Bootstrap, difference in accuracy',
  pesaranTimmermann: 'Pesaran–Timmermann, pooled',
  bootstrapSkill: 'Bootstrap, directional skill',
  jobsonKorkie: 'Jobson–Korkie–Memmel',
};
export type TestName = keyof typeof TEST_LABELS;
export const TEST_NAMES = Object.keys(TEST_LABELS) as TestName[];

export const SEEDS_IN_TESTS =
  "Seeds are averaged day by day before any test, so more seeds add no days: a day's errors are the mean over seeds, " +
  'and its return is that of capital split evenly among them. The deflated Sharpe ratio counts each row of the ' +
  'setting that has a Sharpe ratio as one trial; runs that were deleted or made elsewhere are not counted.';

export interface Pair {
  setting: Scenario;
  a: Row;
  b: Row;
}

export interface PairResult extends Pair {
  stockDays: number;
  days: number;
  /** On the common stock-days. Null if there are none. */
  accuracies: [a: number, b: number] | null;
  /** The two tests of skill are of A alone. `holm` adjusts each test across the pairs that were tested together. */
  tests: Record<TestName, (Test & { holm: number }) | null>;
  /** Of A. */
  deflatedSharpe: DeflatedSharpe | null;
  sentence: string;
}

/** Higher is better, but for the drawdown. */
export function signOf(figure: Figure): number {
  return figure === 'rmdd' ? -1 : 1;
}

/**
 * Two rows, by their keys, in each setting that has both. Without a key A is CRAFT, and B is the competitor or upload
 * with the best mean of a figure. Of several variants of CRAFT it takes the one with most seeds, and then the earliest:
 * never the one that scored best.
 */
export function pairsOf(settings: Scenario[], keyA?: string, keyB?: string, by: Figure = 'acc'): Pair[] {
  const strength = (row: Row) => signOf(by) * (row.figures[by].mean ?? NaN);
  const isRival = (row: Row) => ['competitor', 'upload'].includes(row.role) && !Number.isNaN(strength(row));
  return settings.flatMap((setting) => {
    const [a] = setting.rows
      .filter((row) => (keyA ? row.key === keyA : row.model === 'craft'))
      .sort((x, y) => y.seeds.length - x.seeds.length);
    const [b] = setting.rows
      .filter((row) => row !== a && (keyB ? row.key === keyB : isRival(row)))
      .sort((x, y) => strength(y) - strength(x));
    return a && b ? { setting, a, b } : [];
  });
}

export function craftAgainstStrongest(settings: Scenario[], by?: Figure): Pair[] {
  return pairsOf(settings, undefined, undefined, by);
}

export function testPairs(pairs: Pair[]): PairResult[] {
  const results = pairs.map(testPair);
  const adjusted = TEST_NAMES.map((name) => holm(results.map(({ tests }) => tests[name]?.p ?? null)));
  return results.map((result, index) => {
    const entries = TEST_NAMES.map((name, test) => {
      const found = result.tests[name];
      return [name, found && { ...found, holm: adjusted[test][index] }];
    });
    const tested = { ...result, tests: Object.fromEntries(entries) };
    return { ...tested, sentence: sentenceOf(tested, pairs.length) };
  });
}

function testPair(pair: Pair) {
  const [a, b] = commonDays(pair);
  const [countsA, countsB] = [pooled(a), pooled(b)];
  const [returnsA, returnsB] = [a, b].map((days) => days.map((day) => day.net));
  const differences = lossDifferences(a, b).filter((difference) => !Number.isNaN(difference));
  const trials = pair.setting.rows
    .filter((row) => row.role !== 'reference')
    .flatMap((row) => row.figures.asr.mean ?? [])
    .map((asr) => asr / Math.sqrt(DAYS_A_YEAR));
  return {
    ...pair,
    stockDays: differences.length && Math.round(sizeOf(countsA)),
    days: differences.length,
    accuracies: differences.length ? ([accuracy(countsA), accuracy(countsB)] as [number, number]) : null,
    tests: {
      dieboldMariano: dieboldMariano(differences),
      bootstrapDifference: differenceTest(differences),
      pesaranTimmermann: pesaranTimmermann(countsA),
      bootstrapSkill: skillTest(a),
      jobsonKorkie: jobsonKorkie(returnsA, returnsB),
    },
    deflatedSharpe: deflatedSharpe(returnsA, trials),
  };
}

/** Each row's days, averaged over its seeds, with every prediction dropped that the other row lacks. */
function commonDays({ setting, a, b }: Pair): Day[][] {
  const forecasts = [a, b].map((row) => row.seeds[0].forecast);
  const from = forecasts.map(({ dates }) => dates[0]).sort()[1];
  const to = forecasts.map(({ dates }) => dates.at(-1)!).sort()[0];
  const [ofA, ofB] = forecasts.map((forecast) => cutForecast(forecast, from, to).probabilities);
  const shared = (probabilities: Float64Array) => probabilities.map((p, i) => (ofA[i] + ofB[i] >= 0 ? p : NaN));
  const isWhole = (row: Row, own: Float64Array) =>
    own.length === row.seeds[0].forecast.probabilities.length && shared(own).every((p, i) => Object.is(p, own[i]));

  const series = [a, b].map((row, side) => {
    // The market holds its stocks whatever anyone predicts.
    if (row.key === 'market') return row.seeds[0].days.filter(({ date }) => from <= date && date <= to);
    const recount = ({ forecast }: Row['seeds'][number]) => {
      const cut = cutForecast(forecast, from, to);
      return daysOf({ ...cut, probabilities: shared(cut.probabilities) }, setting.trading);
    };
    const seeds = isWhole(row, side ? ofB : ofA) ? row.seeds.map((seed) => seed.days) : row.seeds.map(recount);
    return meanOverSeeds(onSameDays(seeds));
  });
  return onSameDays(series);
}

/** It rests on the bootstrap for accuracy, and on Holm's p-values throughout. */
function sentenceOf({ a, b, days, tests }: Omit<PairResult, 'sentence'>, settings: number): string {
  const { bootstrapDifference, bootstrapSkill, pesaranTimmermann, jobsonKorkie } = tests;
  const passes = (test: { holm: number } | null) => test !== null && test.holm <= LEVEL;
  const [nameA, nameB] = [a, b].map((row) => (a.label === b.label ? `${row.label} (${row.variant})` : row.label));
  const sharpe = !jobsonKorkie
    ? 'their Sharpe ratios cannot be compared, as one is undefined or their returns are the same'
    : passes(jobsonKorkie)
      ? `${jobsonKorkie.statistic > 0 ? nameA : nameB} has the higher Sharpe ratio by more than luck explains`
      : 'the gap in their Sharpe ratios could be luck';
  if ([a, b].some((row) => row.key === 'market'))
    return `The market makes no calls; of ${nameA} and ${nameB}, ${sharpe}.`;
  if (days < LEAST_DAYS) return `${nameA} and ${nameB} share ${days} scored days, and a verdict needs ${LEAST_DAYS}.`;

  const difference = passes(bootstrapDifference)
    ? `${nameA} is ${bootstrapDifference!.statistic < 0 ? 'more' : 'less'} accurate than ${nameB} by more than luck explains`
    : `the gap in accuracy between ${nameA} and ${nameB} could be luck`;
  const pooledOnly = passes(pesaranTimmermann) ? ' once days, not stock-days, are counted as the evidence' : '';
  const skill = passes(bootstrapSkill) ? 'beat chance' : `are not shown to beat chance${pooledOnly}`;
  const allowing = settings > 1 ? `, and allowing for ${settings} comparisons` : '';
  return `Over ${whole(days)} days${allowing}, ${difference}; ${nameA}'s calls ${skill}; and ${sharpe}.`;
}
