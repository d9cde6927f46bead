// Outcomes over several days share returns with those of the days around them, so a test has fewer trials than days.
import { targetOf, type TargetChoice } from '../targets/target.ts';

const LEAST_DAYS = 20;
const LEAST_BLOCKS = 5;

/** Outcomes that are this many days apart are taken to be independent. */
export function overlapOf(choice: Partial<TargetChoice>): number {
  const { horizon, extraOverlap } = targetOf(choice);
  return horizon + extraOverlap;
}

/** The days in a bootstrap block, and in a Newey–West window. */
export function blockLength(days: number, overlap: number): number {
  return Math.max(2 * overlap, Math.round(Math.cbrt(days)));
}

export const blocksIn = (days: number, overlap: number) => days / blockLength(days, overlap);

/** With fewer days there are too few blocks, and every interval and test is null. */
export function leastDays(overlap: number): number {
  return Math.max(LEAST_DAYS, LEAST_BLOCKS * blockLength(0, overlap));
}

/**
 * Blocks miss the overlap across their ends, so a standard error from them is multiplied by this. It is exact for a mean
 * of overlapping sums, whose autocorrelation falls in a straight line, and is 1 with no overlap.
 */
export function widening(days: number, overlap: number): number {
  return (1 - (overlap ** 2 - 1) / (3 * overlap * blockLength(days, overlap))) ** -0.5;
}
