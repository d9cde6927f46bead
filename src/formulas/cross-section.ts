// Operators that compare the stocks of one day.
import type { Embeddings } from '../features/embeddings.ts';
import { squaredDistance } from '../features/segments.ts';

export interface Day {
  day: number;
  /** The day's members that have a price and a value. */
  stocks: Int32Array;
  embeddings?: Embeddings;
}

/** Replaces the values, one for each of `stocks`, with the results. */
export type CrossKernel = (values: Float64Array, day: Day, numbers: number[]) => void;

/** Taken about the first value, so that it is exact when all are equal. */
function meanOf(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i] - values[0];
  return values[0] + total / values.length;
}

export const mean: CrossKernel = (values) => void values.fill(meanOf(values));

export const zScore: CrossKernel = (values) => {
  const centre = meanOf(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) * (values[i] - centre);
  const deviation = Math.sqrt(squares / (values.length - 1));
  for (let i = 0; i < values.length; i++) values[i] = (values[i] - centre) / deviation;
};

/** From 1, with ties averaged, over the count. */
export const rank: CrossKernel = (values) => {
  const order = ascendingOrder(values);
  for (let first = 0, end = 1; first < values.length; end++) {
    if (end < values.length && values[order[end]] === values[order[first]]) continue;
    const shared = (first + 1 + end) / 2 / values.length;
    while (first < end) values[order[first++]] = shared;
  }
};

let orders = [new Int32Array(0), new Int32Array(0)];

/** A merge sort whose inner loop does not branch on the values: several times as fast as `sort` with a comparator. */
function ascendingOrder(values: Float64Array): Int32Array {
  const count = values.length;
  if (orders[0].length < count) orders = orders.map(() => new Int32Array(count));
  let [from, to] = orders;
  for (let i = 0; i < count; i++) from[i] = i;
  for (let size = 1; size < count; size *= 2, [from, to] = [to, from]) {
    for (let at = 0; at < count;) {
      const middle = Math.min(at + size, count);
      const end = Math.min(middle + size, count);
      let left = at;
      let right = middle;
      while (left < middle && right < end) {
        const fromRight = Number(values[from[right]] < values[from[left]]);
        to[at++] = from[left + ((right - left) & -fromRight)];
        right += fromRight;
        left += 1 - fromRight;
      }
      while (left < middle) to[at++] = from[left++];
      while (right < end) to[at++] = from[right++];
    }
  }
  return from;
}

/** Over the k other stocks that are nearest in the day's embedding, among those that have a value. */
export const neighbourMean: CrossKernel = (values, { day, stocks, embeddings }, [k]) => {
  const { vectors, rank, members, stocks: all } = embeddings!;
  const cells = stocks.map((stock) => day * all + stock);
  const own = values.slice();
  const distances = new Float64Array(k + 1);
  const nearest = new Float64Array(k + 1);
  for (let i = 0; i < cells.length; i++) {
    let found = 0;
    for (let j = 0; members[cells[i]] && j < cells.length; j++) {
      if (j === i || !members[cells[j]]) continue;
      const distance = squaredDistance(vectors, cells[i], vectors, cells[j], rank);
      let place = found;
      for (; place > 0 && distances[place - 1] > distance; place--) {
        distances[place] = distances[place - 1];
        nearest[place] = nearest[place - 1];
      }
      distances[place] = distance;
      nearest[place] = own[j];
      if (found < k) found++;
    }
    values[i] = found ? meanOf(nearest.subarray(0, found)) : NaN;
  }
};
