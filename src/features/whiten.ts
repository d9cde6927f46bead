// Price ratios accumulate, so a segment's columns are nearly collinear, which slows training. Whitening them fully would
// blow up the directions that hold only noise, so this goes part of the way.
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { range } from '../common/arrays.ts';
import { take } from '../compute/kernels.ts';
import { linear } from '../compute/ops/index.ts';
import * as tf from '../compute/tf.ts';
import type { Points } from './segments.ts';
import { columnMoments } from './standardise.ts';

/** Each principal component is divided by this power of its variance. Full whitening has a half. */
const POWER = 1 / 8;
const LEAST_VARIANCE = 1e-6;
const MOST_ROWS = 20_000;
const BLOCK_ROWS = 2 ** 14;

/** A dense layer, [width + 1, width], that gives the rows' partly whitened principal components, of mean variance 1. */
export function fitWhitening(points: Points, allRows: Int32Array): Float32Array {
  const { values, width } = points;
  const count = Math.min(MOST_ROWS, allRows.length);
  const rows = new Int32Array(count).map((_, index) => allRows[Math.floor((index * allRows.length) / count)]);
  const moments = columnMoments(points, rows);
  const [standard, products] = [new Float64Array(width), new Float64Array(width * width)];
  for (const row of rows) {
    for (let i = 0; i < width; i++) {
      standard[i] = (values[row * width + i] - moments[i]) / moments[width + i];
      for (let j = 0; j <= i; j++) products[i * width + j] += standard[i] * standard[j];
    }
  }
  const columns = range(0, width);
  const correlations = columns.map((i) =>
    columns.map((j) => products[Math.max(i, j) * width + Math.min(i, j)] / count),
  );
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(new Matrix(correlations));
  const variances = realEigenvalues.map((variance) => Math.max(LEAST_VARIANCE, variance));
  const overall = Math.sqrt(width / variances.reduce((total, variance) => total + variance ** (1 - 2 * POWER), 0));

  const layer = new Float32Array((width + 1) * width);
  for (const i of columns) {
    for (const j of columns) {
      layer[i * width + j] = (eigenvectorMatrix.get(i, j) * overall * variances[j] ** -POWER) / moments[width + i];
      layer[width * width + j] -= moments[i] * layer[i * width + j];
    }
  }
  return layer;
}

/** In place. */
export async function whiten({ values, width }: Points, layer: Float32Array): Promise<void> {
  for (let from = 0; from < values.length; from += BLOCK_ROWS * width) {
    const block = values.slice(from, from + BLOCK_ROWS * width);
    const whitened = tf.tidy(() =>
      linear(tf.tensor(block, [block.length / width, width]), tf.tensor(layer, [width + 1, width])),
    );
    values.set(await take(whitened), from);
  }
}
