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

let scratch = new Int32Array(0);
const starts = new Int32Array(257);

/**
 * Several times as fast as `sort` with a comparator: a radix sort of the values in single precision, and then an
 * insertion sort of the few that this leaves out of order.
 */
function ascendingOrder(values: Float64Array): Int32Array {
  const count = values.length;
  if (scratch.length < 3 * count) scratch = new Int32Array(3 * count);
  const keys = scratch.subarray(0, count);
  const floats = new Float32Array(keys.buffer);
  let [order, spare] = [scratch.subarray(count), scratch.subarray(2 * count)];
  for (let i = 0; i < count; i++) {
    floats[i] = values[i] - values[0];
    keys[i] ^= (keys[i] >> 31) | (1 << 31); // now in the values' order, when read without a sign
    order[i] = i;
  }
  for (let shift = 0; shift < 32; shift += 8, [order, spare] = [spare, order]) {
    starts.fill(0);
    for (let i = 0; i < count; i++) starts[((keys[i] >> shift) & 255) + 1]++;
    for (let digit = 1, total = 0; digit < 256; digit++) starts[digit] = total += starts[digit];
    for (let i = 0; i < count; i++) spare[starts[(keys[order[i]] >> shift) & 255]++] = order[i];
  }
  for (let i = 1; i < count; i++) {
    const moving = order[i];
    let place = i;
    for (; place > 0 && values[order[place - 1]] > values[moving]; place--) order[place] = order[place - 1];
    order[place] = moving;
  }
  return order;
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
