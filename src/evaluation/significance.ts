// The paper's three tests, and the adjustment for making many. A test is null where its statistic is undefined.
import { mean, range, sum } from '../common/arrays.ts';
import { accuracy, upRate, type Confusion } from './classification.ts';
import { bothTails, normalFromStudent, upperTail } from './normal.ts';
import { blockLength, blocksIn, leastDays, widening } from './overlap.ts';
import { dailySharpe } from './performance.ts';
import { pearson } from './scores.ts';

export const LEVEL = 0.05;

export interface Test {
  statistic: number;
  p: number;
}

export function neweyWestLag(days: number): number {
  return Math.floor(4 * (days / 100) ** (2 / 9));
}

/** Of a series' mean, with Bartlett weights. Null if the series is constant. */
export function neweyWestError(series: number[], lag: number): number | null {
  if (series.every((value) => Math.abs(value - series[0]) < 1e-12)) return null;
  const centre = mean(series);
  const gaps = series.map((value) => value - centre);
  const products = (k: number) => sum(gaps.slice(k).map((gap, t) => gap * gaps[t]));
  const weighted = range(1, lag + 1).map((k) => 2 * (1 - k / (lag + 1)) * products(k));
  return Math.sqrt(products(0) + sum(weighted)) / series.length;
}

/** Of a series' mean, as the day-block bootstrap has it. Null with too few days. */
export function errorOverDays(series: number[], overlap: number): number | null {
  const days = series.length;
  if (days < leastDays(overlap)) return null;
  return (neweyWestError(series, blockLength(days, overlap) - 1) ?? 0) * widening(days, overlap);
}

/**
 * On each day's error rate of A less that of B, so a statistic below 0 favours A. Two-sided. Overlapping outcomes leave
 * few blocks, so their statistic is judged by Student's t.
 */
export function dieboldMariano(differences: number[], overlap = 1): Test | null {
  const days = differences.length;
  const error = overlap > 1 ? errorOverDays(differences, overlap) : neweyWestError(differences, neweyWestLag(days));
  if (!error) return null;
  const statistic = mean(differences) / error;
  return {
    statistic,
    p: bothTails(overlap > 1 ? normalFromStudent(statistic, blocksIn(days, overlap) - 1) : statistic),
  };
}

/** Whether calls beat chance, taking all stock-days as independent but for their overlap. One-sided. */
export function pesaranTimmermann(counts: Confusion, overlap = 1): Test | null {
  const { tp, tn, fp, fn } = counts;
  if (!((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))) return null;
  const total = tp + tn + fp + fn;
  const [went, said] = [upRate(counts), (tp + fp) / total];
  const chance = went * said + (1 - went) * (1 - said);
  // Q(1 − Q) − (2y − 1)²·z(1 − z) − (2z − 1)²·y(1 − y), multiplied out.
  const variance = (4 * overlap * went * (1 - went) * said * (1 - said)) / total;
  const statistic = (accuracy(counts) - chance) / Math.sqrt(variance);
  return { statistic, p: upperTail(statistic) };
}

/** With Memmel's correction, on two series of daily returns. A statistic above 0 favours A. Two-sided. */
export function jobsonKorkie(returnsA: number[], returnsB: number[]): Test | null {
  const error = sharpeGapError(returnsA, returnsB);
  return error ? twoSided((dailySharpe(returnsA)! - dailySharpe(returnsB)!) / error) : null;
}

/** The standard error of the difference between two daily Sharpe ratios. */
export function sharpeGapError(returnsA: number[], returnsB: number[]): number | null {
  const [a, b, rho] = [dailySharpe(returnsA), dailySharpe(returnsB), pearson(returnsA, returnsB)];
  if (a === null || b === null || rho === null) return null;
  const variance = 2 - 2 * rho + (a * a + b * b) / 2 - a * b * rho * rho;
  return variance > 1e-12 ? Math.sqrt(variance / returnsA.length) : null;
}

/** Holm's adjusted p-values, in the order given. A null stays null, and is not counted as a test. */
export function holm(values: (number | null)[]): (number | null)[] {
  const ascending = values.filter((p) => p !== null).sort((a, b) => a - b);
  let highest = 0;
  const adjusted = ascending.map((p, rank) => (highest = Math.max(highest, (ascending.length - rank) * p)));
  return values.map((p) => (p === null ? null : Math.min(1, adjusted[ascending.indexOf(p)])));
}

function twoSided(statistic: number): Test {
  return { statistic, p: bothTails(statistic) };
}
