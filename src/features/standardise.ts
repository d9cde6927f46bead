import type { Points } from './segments.ts';

/** Each column's mean over the given rows, then each column's standard deviation, with 1 in place of 0. */
export function columnMoments({ values, width }: Points, rows: Int32Array): Float64Array {
  const moments = new Float64Array(2 * width);
  for (const row of rows) for (let c = 0; c < width; c++) moments[c] += values[row * width + c];
  for (let c = 0; c < width; c++) moments[c] /= rows.length;
  for (const row of rows) {
    for (let c = 0; c < width; c++) {
      const gap = values[row * width + c] - moments[c];
      moments[width + c] += gap * gap;
    }
  }
  for (let c = width; c < 2 * width; c++) moments[c] = Math.sqrt(moments[c] / rows.length) || 1;
  return moments;
}

/** x ← (x − mean)/deviation, in place. */
export function standardise({ values, width }: Points, moments: Float64Array): void {
  for (let start = 0; start < values.length; start += width) {
    for (let c = 0; c < width; c++) values[start + c] = (values[start + c] - moments[c]) / moments[width + c];
  }
}
