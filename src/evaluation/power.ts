// What a test that finds nothing could have found: the smallest true edge that it would detect 80% of the time.
import { mean, sum } from '../common/arrays.ts';
import { lossDifferences } from './bootstrap.ts';
import { accuracy, matthews, upRate, type Confusion } from './classification.ts';
import { pooled, sizeOf, type Day } from './daily.ts';
import { criticalValue } from './normal.ts';
import { blocksIn, leastDays } from './overlap.ts';
import { errorOverDays, LEVEL, sharpeGapError } from './significance.ts';

export const POWER = 0.8;

/** A model that gives one answer on all but this share of the stock-days is taken to be constant. */
const NEARLY_CONSTANT = 0.05;

export interface Testing {
  overlap?: number;
  /** How many tests share the 5% level. */
  tests?: number;
}

/** Each is null where the days are too few, or the figure is undefined. */
export interface DetectableEdges {
  /** A's lead over B in accuracy. */
  acc: number | null;
  /** A's own MCC, by the one-sided test of skill. */
  mcc: number | null;
  /** A's lead over B in the annual Sharpe ratio. */
  asr: number | null;
}

export function detectableEdges(a: Day[], b: Day[], testing: Testing = {}): DetectableEdges {
  const sharpe = sharpeGapError(...([a, b].map((days) => days.map(({ net }) => net)) as [number[], number[]]));
  const [scored, { overlap = 1, tests = 1 }] = [a.filter(sizeOf), testing];
  const skill = errorOverDays(dailyShares(scored, 'mcc'), overlap);
  return {
    acc: detectableAccuracy(a, b, testing),
    mcc: skill ? skill * errorsToDetect(LEVEL / tests, blocksIn(scored.length, overlap)) : null,
    asr:
      sharpe && a.length >= leastDays(1)
        ? sharpe * Math.sqrt(a[0].periodsAYear) * errorsToDetect(LEVEL / 2 / tests)
        : null,
  };
}

/**
 * For two series on the same stock-days. Two constant answers hardly differ from day to day, which would make any edge
 * seem detectable, so A is then replaced by a model that gives each answer half the time.
 */
export function detectableAccuracy(a: Confusion[], b: Confusion[], { overlap = 1, tests = 1 }: Testing = {}) {
  const scored = b.filter((day, index) => sizeOf(day) && sizeOf(a[index]));
  const differences = lossDifferences(a, b).filter((difference) => !Number.isNaN(difference));
  const own = errorOverDays(differences, overlap);
  if (own === null) return null;
  const error = own && ![a, b].every(isNearlyConstant) ? own : errorAgainstCoin(scored, overlap);
  return error * errorsToDetect(LEVEL / 2 / tests, blocksIn(scored.length, overlap));
}

export function isNearlyConstant(days: Confusion[]): boolean {
  const counts = pooled(days);
  return Math.min(counts.tp + counts.fp, counts.tn + counts.fn) < NEARLY_CONSTANT * sizeOf(counts);
}

/** The standard error of the gap in accuracy between these calls and tosses of a coin. */
export function errorAgainstCoin(days: Confusion[], overlap: number): number {
  const tosses = Math.sqrt(sum(days.map((day) => 0.25 / sizeOf(day)))) / days.length;
  return Math.hypot(errorOverDays(days.map(accuracy), overlap) ?? 0, tosses);
}

/** A daily series whose mean is the figure, and which varies as the figure would over other days. */
export function dailyShares(days: Confusion[], figure: 'acc' | 'mcc'): number[] {
  const counts = pooled(days);
  const [went, said] = [upRate(counts), (counts.tp + counts.fp) / sizeOf(counts)];
  const root = Math.sqrt(went * (1 - went) * said * (1 - said));
  const whole = figure === 'acc' ? accuracy(counts) : matthews(counts);
  const meanSize = mean(days.map(sizeOf));
  return days.map((day) => {
    const { tp, tn, fp, fn } = day;
    const product = (1 - said) * (tp * (1 - went) - fp * went) + said * (tn * went - fn * (1 - went));
    return whole + ((figure === 'acc' ? tp + tn : root && product / root) - whole * sizeOf(day)) / meanSize;
  });
}

/**
 * How many standard errors a true edge must be for a test with this upper tail to have the stated power. An error that
 * is estimated from few blocks comes out too small, by about one part in their number.
 */
export function errorsToDetect(tail: number, blocks = Infinity): number {
  return (criticalValue(tail, blocks) + criticalValue(1 - POWER, blocks)) * (1 + 1 / blocks);
}
