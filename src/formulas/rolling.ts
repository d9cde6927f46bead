// Shifts, the exponential mean, and the rolling operators that depend on the order of a window's values.
import type { Kernel, Series } from './element-wise.ts';
import { mean } from './window-sums.ts';

/** A shift of 0 gives the stock's first day, as in Qlib. */
export const shift: Kernel = (out, [x], [n]) => {
  if (n === 0) out.fill(x[0]);
  else if (n >= x.length) out.fill(NaN);
  else out.fill(NaN, 0, n).set(x.subarray(0, x.length - n), n);
};

export const difference: Kernel = (out, series, numbers) => {
  shift(out, series, numbers);
  for (let t = 0, x = series[0]; t < out.length; t++) out[t] = x[t] - out[t];
};

/** A span below 1 is the weight of the newest day. Weights fade over missing days too. */
export const exponentialMean: Kernel = (out, [x], [span]) => {
  const kept = 1 - (span < 1 ? span : 2 / (span + 1));
  for (let t = 0, value = NaN, weights = 0; t < out.length; t++) {
    weights *= kept;
    if (!Number.isNaN(x[t])) value = ++weights === 1 ? x[t] : value + (x[t] - value) / weights;
    out[t] = value;
  }
};

/** The highest of sign·x, or its position in the window, from 1. The oldest day wins a tie. */
export function extreme(sign: 1 | -1, wanted: 'value' | 'position'): Kernel {
  const position = wanted === 'position';
  /** The days that could yet be a window's highest, oldest and highest first. */
  let candidates = new Int32Array(0);
  return (out, [x], [n]) => {
    if (candidates.length < out.length) candidates = new Int32Array(out.length);
    const queue = candidates;
    for (let t = 0, head = 0, tail = 0; t < out.length; t++) {
      if (head < tail && queue[head] <= t - n) head++;
      const value = sign * x[t];
      if (!Number.isNaN(value)) {
        while (head < tail && sign * x[queue[tail - 1]] < value) tail--;
        queue[tail++] = t;
      }
      out[t] = head === tail ? NaN : position ? queue[head] - Math.max(-1, t - n) : x[queue[head]];
    }
  };
}

/** How many of the first `count` sorted values are below a value. */
function placeOf(sorted: Float64Array, count: number, value: number): number {
  if (!count) return 0;
  let place = 0;
  for (let half = count >> 1; half > 0; count -= half, half = count >> 1) {
    place += half & -Number(sorted[place + half - 1] < value);
  }
  return place + Number(sorted[place] < value);
}

/** Takes one value out of a sorted window and puts another in; either may be missing. Returns the new count. */
function slide(sorted: Float64Array, count: number, leaving: number, entering: number): number {
  let gap = Number.isNaN(leaving) ? count++ : placeOf(sorted, count, leaving);
  if (Number.isNaN(entering)) {
    sorted.copyWithin(gap, gap + 1, count);
    return count - 1;
  }
  for (; gap > 0 && sorted[gap - 1] > entering; gap--) sorted[gap] = sorted[gap - 1];
  for (; gap < count - 1 && sorted[gap + 1] < entering; gap++) sorted[gap] = sorted[gap + 1];
  sorted[gap] = entering;
  return count;
}

const leavingOn = (x: Series, t: number, n: number) => (t < n ? NaN : x[t - n]);

/** Interpolated between the two nearest values. */
export const quantile: Kernel = (out, [x], [n, q = 0.5]) => {
  const sorted = new Float64Array(Math.min(n, x.length));
  for (let t = 0, count = 0; t < out.length; t++) {
    count = slide(sorted, count, leavingOn(x, t, n), x[t]);
    const position = q * (count - 1);
    const below = Math.floor(position);
    out[t] = count ? sorted[below] + (position - below) * (sorted[Math.ceil(position)] - sorted[below]) : NaN;
  }
};

/** Today's rank from 1, with ties averaged, over the count. */
export const rank: Kernel = (out, [x], [n]) => {
  const sorted = new Float64Array(Math.min(n, x.length));
  for (let t = 0, count = 0; t < out.length; t++) {
    count = slide(sorted, count, leavingOn(x, t, n), x[t]);
    const first = placeOf(sorted, count, x[t]);
    let end = first;
    while (end < count && sorted[end] === x[t]) end++;
    out[t] = end > first ? (first + 1 + end) / 2 / count : NaN;
  }
};

export const meanAbsoluteDeviation: Kernel = (out, [x], [n]) => {
  mean(out, [x], [n]);
  for (let t = 0; t < out.length; t++) {
    let total = 0;
    let count = 0;
    for (let day = Math.max(0, t - n + 1); day <= t; day++) {
      if (Number.isNaN(x[day])) continue;
      total += Math.abs(x[day] - out[t]);
      count++;
    }
    out[t] = total / count;
  }
};
