// The language: its fields, and its operators under Qlib's names. The parser, the evaluator and the editor all read this.
import * as across from './cross-section.ts';
import { absolute, add, divide, eachDay, multiply, subtract, type Kernel } from './element-wise.ts';
import * as rolling from './rolling.ts';
import * as sums from './window-sums.ts';

export const FIELDS = {
  $close: 'The adjusted close',
  $open: 'The open, adjusted as the close is',
  $high: 'The high, adjusted as the close is',
  $low: 'The low, adjusted as the close is',
  $volume: 'The volume',
  $vwap: 'The volume-weighted average price',
};
export type Field = keyof typeof FIELDS;

/** An argument that must be a plain number. */
export interface Parameter {
  name: string;
  /** Completes "n must be …". */
  rule: string;
  allows(value: number): boolean;
}

export type Operator = {
  about: string;
  /** The names of the arguments that are formulas. They come first. */
  series: string[];
  numbers: Parameter[];
} & ({ alongDays: Kernel } | { acrossStocks: across.CrossKernel });

const MOST_DAYS = 100_000;
const isWhole = (value: number, least: number, most: number) =>
  Number.isInteger(value) && value >= least && value <= most;

/** The evaluator turns a window of 0 into one that holds every day so far. */
export const WINDOW: Parameter = {
  name: 'n',
  rule: `a whole number of days up to ${MOST_DAYS}, or 0 for every day so far`,
  allows: (n) => isWhole(n, 0, MOST_DAYS),
};
const SHIFT: Parameter = { ...WINDOW, rule: `a whole number of days up to ${MOST_DAYS}, or 0 for the first day` };
const SPAN: Parameter = {
  name: 'n',
  rule: 'a span of 1 day or more, or a weight between 0 and 1',
  allows: (n) => n > 0,
};
const SHARE: Parameter = { name: 'q', rule: 'a number from 0 to 1', allows: (q) => q >= 0 && q <= 1 };
const NEIGHBOURS: Parameter = { name: 'k', rule: 'a whole number from 1 to 50', allows: (k) => isWhole(k, 1, 50) };

const ofOne = (about: string, alongDays: Kernel, ...numbers: Parameter[]) => ({
  about,
  series: ['x'],
  numbers,
  alongDays,
});
const ofTwo = (...rest: Parameters<typeof ofOne>) => ({ ...ofOne(...rest), series: ['x', 'y'] });
const condition = (about: string, holds: (x: number, y: number) => boolean) =>
  ofTwo(
    `1 if ${about}, else 0`,
    eachDay((x, y) => Number(holds(x, y))),
  );
const ofDay = (about: string, acrossStocks: across.CrossKernel, ...numbers: Parameter[]) => ({
  about,
  series: ['x'],
  numbers,
  acrossStocks,
});

// prettier-ignore
export const OPERATORS = {
  Abs: ofOne('The absolute value', absolute),
  Sign: ofOne('−1, 0 or 1', eachDay(Math.sign)),
  Log: ofOne('The natural logarithm', eachDay(Math.log)),
  Not: ofOne('1 if x is 0, else 0', eachDay((x) => Number(x === 0))),
  Add: ofTwo('x + y', add),
  Sub: ofTwo('x − y', subtract),
  Mul: ofTwo('x times y', multiply),
  Div: ofTwo('x over y', divide),
  Power: ofTwo('x to the power of y', eachDay(Math.pow)),
  Greater: ofTwo('The larger of the two', eachDay((x, y) => Math.max(x, y))),
  Less: ofTwo('The smaller of the two', eachDay((x, y) => Math.min(x, y))),
  FillNa: ofTwo('x, or y where x is missing', eachDay((x, y) => (Number.isNaN(x) ? y : x))),
  Gt: condition('x > y', (x, y) => x > y),
  Ge: condition('x ≥ y', (x, y) => x >= y),
  Lt: condition('x < y', (x, y) => x < y),
  Le: condition('x ≤ y', (x, y) => x <= y),
  Eq: condition('x equals y', (x, y) => x === y),
  Ne: condition('x differs from y', (x, y) => x !== y),
  And: condition('both hold', (x, y) => Boolean(x && y)),
  Or: condition('either holds', (x, y) => Boolean(x || y)),
  If: { ...ofOne('x where the condition is not 0, else y', eachDay((c, x, y) => (c === 0 ? y : x))), series: ['condition', 'x', 'y'] },

  Ref: ofOne('The value n days ago', rolling.shift, SHIFT),
  Delta: ofOne('The change over n days', rolling.difference, SHIFT),
  Mean: ofOne('The mean of the last n days', sums.mean, WINDOW),
  Sum: ofOne('The sum of the last n days', sums.sum, WINDOW),
  Count: ofOne('How many of the last n days have a value', sums.count, WINDOW),
  Std: ofOne('The standard deviation of the last n days', sums.deviation, WINDOW),
  Var: ofOne('The variance of the last n days', sums.variance, WINDOW),
  Skew: ofOne('The skewness of the last n days', sums.skewness, WINDOW),
  Kurt: ofOne('The excess kurtosis of the last n days', sums.kurtosis, WINDOW),
  Mad: ofOne('The mean absolute deviation of the last n days', rolling.meanAbsoluteDeviation, WINDOW),
  Max: ofOne('The highest of the last n days', rolling.extreme(1, 'value'), WINDOW),
  Min: ofOne('The lowest of the last n days', rolling.extreme(-1, 'value'), WINDOW),
  IdxMax: ofOne('Which of the last n days was highest; the oldest is 1', rolling.extreme(1, 'position'), WINDOW),
  IdxMin: ofOne('Which of the last n days was lowest; the oldest is 1', rolling.extreme(-1, 'position'), WINDOW),
  Med: ofOne('The median of the last n days', rolling.quantile, WINDOW),
  Quantile: ofOne('The q quantile of the last n days', rolling.quantile, WINDOW, SHARE),
  Rank: ofOne("Today's percentile rank among the last n days, up to 1", rolling.rank, WINDOW),
  Slope: ofOne('The slope of a line through the last n days', sums.slope, WINDOW),
  Rsquare: ofOne('The R² of a line through the last n days', sums.rSquared, WINDOW),
  Resi: ofOne("Today's residual from a line through the last n days", sums.residual, WINDOW),
  WMA: ofOne('The mean of the last n days, with weights rising from 1 to n', sums.weightedMean, WINDOW),
  EMA: ofOne('The exponential moving average with a span of n days', rolling.exponentialMean, SPAN),
  Corr: ofTwo('The correlation over the last n days', sums.correlation, WINDOW),
  Cov: ofTwo('The covariance over the last n days', sums.covariance, WINDOW),

  CSRank: ofDay("The percentile rank among the day's stocks, up to 1", across.rank),
  CSMean: ofDay("The mean of the day's stocks", across.mean),
  CSZScore: ofDay("The z-score among the day's stocks", across.zScore),
  NeighbourMean: ofDay("The mean of the stock's k nearest neighbours on the day", across.neighbourMean, NEIGHBOURS),
} satisfies Record<string, Operator>;
export type OperatorName = keyof typeof OPERATORS;

/** "Corr(x, y, n)" */
export function signatureOf(name: OperatorName): string {
  const { series, numbers } = OPERATORS[name];
  return `${name}(${[...series, ...numbers.map((parameter) => parameter.name)].join(', ')})`;
}
