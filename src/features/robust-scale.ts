// z = (x − median)/(1.4826·MAD), clipped to ±3, with 0 for whatever is missing.
import { medianInPlace } from '../common/median.ts';
import type { Points } from './segments.ts';

const MAD_TO_DEVIATION = 1.4826;
const CLIP = 3;
/** Columns gathered in one pass over the rows: a cache line of them. */
const STRIP = 16;

/** Each column's median over the given rows, then each column's 1/(1.4826·MAD). Both are 0 for an empty column. */
export function fitRobustScale({ values, width }: Points, rows: Int32Array): Float64Array {
  const scale = new Float64Array(2 * width);
  const strip = new Float32Array(STRIP * rows.length);
  const scratch = new Float64Array(rows.length);
  for (let first = 0; first < width; first += STRIP) {
    const counts = new Int32Array(Math.min(STRIP, width - first));
    for (let i = 0; i < rows.length; i++) {
      for (let c = 0, from = rows[i] * width + first; c < counts.length; c++) {
        if (Number.isFinite(values[from + c])) strip[c * rows.length + counts[c]++] = values[from + c];
      }
    }
    counts.forEach((count, c) => {
      if (!count) return;
      const column = scratch.subarray(0, count);
      column.set(strip.subarray(c * rows.length, c * rows.length + count));
      const median = medianInPlace(column);
      for (let i = 0; i < count; i++) column[i] = Math.abs(column[i] - median);
      scale[first + c] = median;
      scale[width + first + c] = 1 / (MAD_TO_DEVIATION * (medianInPlace(column) + 1e-12));
    });
  }
  return scale;
}

/** In place. */
export function applyRobustScale({ values, width }: Points, scale: Float64Array): void {
  for (let start = 0; start < values.length; start += width) {
    for (let c = 0; c < width; c++) {
      const z = (values[start + c] - scale[c]) * scale[width + c];
      values[start + c] = !Number.isFinite(z) ? 0 : z > CLIP ? CLIP : z < -CLIP ? -CLIP : z;
    }
  }
}
