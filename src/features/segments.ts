// A segment is the w − 1 prices after a window's first, each divided by that first price. Here it is stored less 1,
// since single precision would lose the differences between numbers that all lie near 1.
import type { History } from '../market/history.ts';

/** Rows of `width` numbers. */
export interface Points {
  values: Float32Array;
  width: number;
}

/** The segments that end in these cells. One that begins before its stock's listing is all zeros. */
export function segmentsAt({ carried, stocks }: History, cells: Int32Array, w: number): Points {
  const width = w - 1;
  const values = new Float32Array(cells.length * width);
  for (let row = 0; row < cells.length; row++) {
    const start = cells[row] - width * stocks;
    if (start < 0 || Number.isNaN(carried[start])) continue;
    const scale = 1 / carried[start];
    for (let j = 0; j < width; j++) values[row * width + j] = carried[start + (j + 1) * stocks] * scale - 1;
  }
  return { values, width };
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
