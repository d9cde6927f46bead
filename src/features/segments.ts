// A segment is w − 1 numbers that describe a window of w prices. The paper's are the prices after the first, each divided
// by that first price. Here they are stored less 1, since single precision would lose the differences between numbers
// that all lie near 1. The other kinds are the daily returns, and those returns over the stock's trailing volatility.
import type { History } from '../market/history.ts';

export const SEGMENT_KINDS = ['ratio', 'returns', 'scaled'] as const;
export type SegmentKind = (typeof SEGMENT_KINDS)[number];

export const VOLATILITY_DAYS = 60;

/** Rows of `width` numbers. */
export interface Points {
  values: Float32Array;
  width: number;
}

/** The segments that end in these cells. One that begins before its stock's listing is all zeros. */
export function segmentsAt(history: History, cells: Int32Array, w: number, kind: SegmentKind = 'ratio'): Points {
  const { carried, stocks } = history;
  const width = w - 1;
  const values = new Float32Array(cells.length * width);
  const volatility = kind === 'scaled' ? volatilityOf(history) : undefined;
  for (let row = 0; row < cells.length; row++) {
    const start = cells[row] - width * stocks;
    if (start < 0 || Number.isNaN(carried[start])) continue;
    if (kind === 'ratio') {
      const scale = 1 / carried[start];
      for (let j = 0; j < width; j++) values[row * width + j] = carried[start + (j + 1) * stocks] * scale - 1;
    } else {
      const unit = volatility?.[cells[row]] || 1;
      for (let j = 0; j < width; j++) values[row * width + j] = history.change(start + (j + 1) * stocks) / unit;
    }
  }
  return { values, width };
}

export function allSegments(history: History, w: number, kind: SegmentKind): Points {
  const cells = new Int32Array(history.days * history.stocks).map((_, cell) => cell);
  return segmentsAt(history, cells, w, kind);
}

const volatilities = new WeakMap<History, Float32Array>();

/** The root mean square of the last 60 daily returns up to each cell, or of as many as there are, [T, N]. */
export function volatilityOf(history: History): Float32Array {
  if (volatilities.has(history)) return volatilities.get(history)!;
  const { days, stocks, listed } = history;
  const [volatility, squares] = [new Float32Array(days * stocks), new Float64Array(days)];
  for (let stock = 0; stock < stocks; stock++) {
    for (let day = listed[stock] + 1; day < days; day++) {
      squares[day] = history.change(day * stocks + stock) ** 2;
      const count = Math.min(VOLATILITY_DAYS, day - listed[stock]);
      let total = 0;
      for (let back = 0; back < count; back++) total += squares[day - back];
      volatility[day * stocks + stock] = Math.sqrt(total / count);
    }
  }
  volatilities.set(history, volatility);
  return volatility;
}

/** A segment of any kind as moves from its first price, for drawing. Only a scaled one reads the volatility. */
export function movesOf(segment: Iterable<number>, kind: SegmentKind, volatility = 1): number[] {
  if (kind === 'ratio') return [...segment];
  let price = 1;
  return [...segment].map((value) => (price *= 1 + value * (kind === 'scaled' ? volatility : 1)) - 1);
}

/** The cells of days `first` up to `end` in which a whole segment ends on a real price. */
export function segmentCells(history: History, w: number, first: number, end: number): Int32Array {
  const cells = new Int32Array(end * history.stocks);
  let count = 0;
  for (let day = first; day < end; day++) {
    const active = history.active(day, w - 1);
    cells.set(active, count);
    count += active.length;
  }
  return cells.subarray(0, count);
}

export function countOf({ values, width }: Points): number {
  return values.length / width;
}

export function squaredDistance(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number, width: number) {
  let total = 0;
  for (let c = 0; c < width; c++) {
    const gap = a[i * width + c] - b[j * width + c];
    total += gap * gap;
  }
  return total;
}
