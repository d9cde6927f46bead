import { InputError } from '../common/errors.ts';
import { firstDayFrom, lastDayUntil, type Market } from './market.ts';

/** Dates as YYYY-MM-DD, both included. Validation is the months before the test, and training all before that. */
export interface Period {
  testFrom: string;
  testTo: string;
  validationMonths: number;
  /** Train on only this many months before validation. */
  trainMonths?: number;
  /** The days that an outcome takes. Training and validation each lose one sample day for every one after the first. */
  horizon?: number;
}

export const REGIMES = {
  covid: { label: 'COVID-19 crisis', testFrom: '2020-01-01', testTo: '2020-03-31', validationMonths: 3 },
  'ai-rally': { label: 'AI rally', testFrom: '2024-01-01', testTo: '2024-06-30', validationMonths: 3 },
  /** These test dates are our assumption: our copy of the paper lacks its table of them. */
  recent: { label: 'Recent volatile', testFrom: '2024-01-01', testTo: '2025-02-28', validationMonths: 3 },
} satisfies Record<string, Period & { label: string }>;

export type Regime = keyof typeof REGIMES;

const BENCHMARK = { trainFrom: '2008-01-01', testFrom: '2020-07-01', validationMonths: 3 };

/**
 * The dates of two published benchmarks, for prices that the user brings: their own files hold no closes. Training
 * takes every day before validation, so read the prices from `trainFrom` on.
 */
export const DATE_PRESETS = {
  aaai24: { label: 'AAAI24-style', universe: 'CSI 300', ...BENCHMARK, testTo: '2022-12-31' },
  cikm24: { label: 'CIKM24-style', universe: 'S&P 500', ...BENCHMARK, testTo: '2023-12-31' },
} satisfies Record<string, Period & { label: string; universe: string; trainFrom: string }>;

export type DatePreset = keyof typeof DATE_PRESETS;

/** Where each part begins, in days. A sample for training or validation has its whole outcome in its part. */
export interface Split {
  /** The first day that anything may be fitted on: 0, unless the training window rolls. */
  first: number;
  train: number;
  validation: number;
  test: number;
  /** The day after the last test day. */
  end: number;
}

const LEAST_TRAINING_DAYS = 20;

export function periodOf({ testFrom, testTo, validationMonths }: Period): Period {
  return { testFrom, testTo, validationMonths };
}

export function regimeOf(period: Period): Regime | undefined {
  const same = (regime: Regime) => JSON.stringify(periodOf(REGIMES[regime])) === JSON.stringify(periodOf(period));
  return (Object.keys(REGIMES) as Regime[]).find(same);
}

/** `warmUp` is the days of history that a prediction needs. Throws if a part would be empty or training too short. */
export function splitDays(market: Pick<Market, 'dates'>, period: Period, warmUp: number): Split {
  const problem = splitProblem(market, period, warmUp);
  if (!problem) return locateSplit(market, period, warmUp);
  const fits = proposePeriod(market, warmUp, period.horizon);
  const wayOut = fits
    ? `Testing on ${fits.testFrom}:${fits.testTo}, with ${fits.validationMonths} months of validation, would fit.`
    : `Load a longer history: these settings need about ${warmUp + LEAST_TRAINING_DAYS + 28 + 2 * (period.horizon ?? 1)} trading days.`;
  throw new InputError(`${problem} ${wayOut}`);
}

export function splitProblem(market: Pick<Market, 'dates'>, period: Period, warmUp: number): string | undefined {
  const { train, validation, test, end } = locateSplit(market, period, warmUp);
  const { horizon = 1, validationMonths } = period;
  const least = LEAST_TRAINING_DAYS + horizon - 1;
  const span = `The prices run from ${market.dates[0]} to ${market.dates.at(-1)}`;
  if (end <= test) return `${span}, with no trading day in the test period, ${period.testFrom} to ${period.testTo}.`;
  if (validation - train < least && train > warmUp + 1) {
    return `A training window of ${period.trainMonths} months holds ${validation - train} trading days, where ${least} are needed. Lengthen it.`;
  }
  if (validation - train < least) {
    return (
      `Too few days for this split. ${span}, which leaves ${validation} trading days before validation, ` +
      `where ${train + least} are needed (${train} of warm-up and ${least} to train on).`
    );
  }
  if (test <= validation) return `${span}, with no trading day in the ${validationMonths} months of validation.`;
  if (test - validation < horizon) {
    return `The ${validationMonths} months of validation hold ${test - validation} trading days, too few for an outcome over ${horizon}.`;
  }
}

/** A split that the dates allow: about the last fifth for the test, up to a year. */
export function proposePeriod(market: Pick<Market, 'dates'>, warmUp: number, horizon = 1): Period | undefined {
  const { dates } = market;
  const usable = dates.length - warmUp;
  if (usable < LEAST_TRAINING_DAYS) return undefined;
  const first = dates[dates.length - Math.min(252, Math.ceil(usable / 5))];
  const validationMonths = Math.max(1, Math.min(3, Math.floor(usable / 150))) + Math.floor(horizon / 20);
  return [`${first.slice(0, 8)}01`, first]
    .map((testFrom) => ({ testFrom, testTo: dates.at(-1)!, validationMonths }))
    .find((period) => !splitProblem(market, { ...period, horizon }, warmUp));
}

/** The same day of another month, or that month's last day. */
export function addMonths(date: string, months: number): string {
  const [year, month, day] = date.split('-').map(Number);
  const time = Math.min(Date.UTC(year, month - 1 + months, day), Date.UTC(year, month + months, 0));
  return new Date(time).toISOString().slice(0, 10);
}

/** As `splitDays`, but any part may be empty. */
export function locateSplit(market: Pick<Market, 'dates'>, period: Period, warmUp: number): Split {
  const { testFrom, testTo, validationMonths, trainMonths } = period;
  const first = trainMonths ? firstDayFrom(market, addMonths(testFrom, -validationMonths - trainMonths)) : 0;
  return {
    first,
    train: Math.max(first, warmUp + 1),
    validation: firstDayFrom(market, addMonths(testFrom, -validationMonths)),
    test: firstDayFrom(market, testFrom),
    end: lastDayUntil(market, testTo) + 1,
  };
}
