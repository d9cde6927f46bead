// A two-sample permutation test for a difference between mean vectors. The moments of the statistic over all
// permutations are computed directly, so nothing is drawn, and a p-value can be as small as many tests need.
import { range } from '../../common/arrays.ts';
import { upperQuantile, upperTail } from '../../evaluation/normal.ts';

/** The formulas divide by the skewness. At this value the distribution is all but normal. */
const LEAST_SKEW = 0.01;

export interface MeanDifference {
  /** The squared distance between the two samples' means. */
  observed: number;
  /** Its mean over the permutations. */
  expected: number;
  p: number;
  /** The squared distance above which p is under a level. */
  critical(level: number): number;
}

/**
 * `gram` [n, n] holds the dot products of n ≥ 4 vectors, of which the first half are one sample. It is overwritten.
 * `widening` multiplies the statistic's standard deviation.
 */
export function testMeanDifference(gram: Float64Array, n: number, widening = 1): MeanDifference {
  const rows = new Float64Array(n);
  let [signed, trace, total] = [0, 0, 0];
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < n; b++) {
      const value = gram[a * n + b];
      signed += a < n / 2 === b < n / 2 ? value : -value;
      if (a === b) trace += value;
      else rows[a] += value;
    }
    total += rows[a];
  }

  // U-centring (Székely and Rizzo, 2014) takes out all that no permutation can change.
  let [squares, triangles] = [0, 0];
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < a; b++) {
      const value = (gram[a * n + b] += total / ((n - 1) * (n - 2)) - (rows[a] + rows[b]) / (n - 2));
      squares += value * value;
      for (let c = 0; c < b; c++) triangles += value * gram[a * n + c] * gram[b * n + c];
    }
  }
  // The mean and the variance are exact. The skewness is that of independent random signs.
  const scale = 4 / (n * n);
  const [observed, expected] = [signed, trace - total / (n - 1)].map((value) => Math.max(0, scale * value));
  const deviation = widening * scale * Math.sqrt((4 * squares * n * (n - 2)) / ((n - 1) * (n - 3)));
  if (deviation < 1e-6) return { observed, expected, p: 1, critical: () => Infinity };
  const skew = Math.max(LEAST_SKEW, (6 * triangles) / squares ** 1.5);

  // The tail is that of a gamma distribution with those three moments, by Wilson and Hilferty's cube root.
  const z = (6 / skew) * (Math.cbrt(1 + (skew * (observed - expected)) / (2 * deviation)) - 1) + skew / 6;
  const smallest = range(1, n / 2 + 1).reduce((share, k) => (share * k) / (n / 2 + k), 2);
  return {
    observed,
    expected,
    p: Math.max(smallest, upperTail(z)),
    critical: (level) =>
      level <= smallest
        ? Infinity
        : expected + ((2 * deviation) / skew) * ((1 + (skew * upperQuantile(level)) / 6 - skew ** 2 / 36) ** 3 - 1),
  };
}

/** Benjamini and Hochberg's q-values: the least false discovery rate at which each test passes. */
export function qValues(ps: number[]): number[] {
  const qs = [...ps];
  let least = 1;
  range(0, ps.length)
    .sort((a, b) => ps[b] - ps[a])
    .forEach((test, larger) => (qs[test] = least = Math.min(least, (ps[test] * ps.length) / (ps.length - larger))));
  return qs.map((q, test) => Math.max(q, ps[test]));
}
