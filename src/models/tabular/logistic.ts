// Logistic regression. It minimises Σ log loss + penalty·‖w‖²/2, as scikit-learn does with C = 1/penalty.
import { Matrix, solve } from 'ml-matrix';
import { mean } from '../../common/arrays.ts';
import { kernels, take } from '../../compute/kernels.ts';
import * as tf from '../../compute/tf.ts';
import type { Study } from '../study.ts';
import { baseRate, sigmoid, sortedValues, tableOf, trainingSamples, type Column, type Samples } from './table.ts';
import type { LogisticSettings } from './tabular.model.ts';

/** The share of values that is clipped at each end of a column. */
const TAIL = 0.005;
const BLOCK_ROWS = 512;
const MOST_STEPS = 100;
/** Stop when a step promises to lower the whole loss by less than this. */
const SETTLED = 1e-7;

export async function fit(study: Study<LogisticSettings>) {
  return regress(study, await tableOf(study), study.settings.penalty);
}

export async function regress(study: Study, columns: Column[], penalty: number) {
  const scale = await study.learn('scale', () => fitScale(columns, trainingSamples(study).rows));
  const weights = await study.learn('coefficients', () => fitWeights(columns, scale, trainingSamples(study), penalty));
  const features = [...columns, { name: 'intercept' }].map(({ name }, c) => ({ name, value: weights[c] }));
  study.explanation = { kind: 'coefficients', features };
  const x = new Float32Array(weights.length);
  return (cell: number) => {
    readScaled(columns, scale, Int32Array.of(cell), x);
    return sigmoid(dot(x, 0, weights));
  };
}

/** For each column: the two values at which it is clipped, then the mean and 1/deviation of what is left. */
export function fitScale(columns: Column[], rows: Int32Array): Float64Array {
  const scales = sortedValues(columns, rows).flatMap((sorted) => {
    if (sorted.length < 2) return [0, 0, 0, 0];
    const ends = (tail: number) => [sorted[tail], sorted[sorted.length - 1 - tail]];
    const inner = ends(Math.floor(TAIL * sorted.length));
    const [low, high] = inner[0] < inner[1] ? inner : ends(0);
    const clipped = new Float64Array(sorted).map((value) => Math.min(Math.max(value, low), high));
    const centre = mean(clipped);
    return [low, high, centre, mean(clipped.map((value) => (value - centre) ** 2)) ** -0.5];
  });
  return Float64Array.from(scales);
}

/** Writes the rows, each followed by a 1 for the intercept. A missing value counts as the mean. */
function readScaled(columns: Column[], scale: Float64Array, rows: Int32Array, x: Float32Array): void {
  const size = columns.length + 1;
  columns.forEach(({ values, width, offset }, c) => {
    const low = scale[4 * c];
    const high = scale[4 * c + 1];
    const centre = scale[4 * c + 2];
    const factor = scale[4 * c + 3];
    for (let i = 0; i < rows.length; i++) {
      const value = values[rows[i] * width + offset];
      x[i * size + c] = Number.isNaN(value) ? 0 : ((value < low ? low : value > high ? high : value) - centre) * factor;
    }
  });
  for (let i = 1; i <= rows.length; i++) x[i * size - 1] = 1;
}

function dot(x: Float32Array, start: number, weights: Float64Array): number {
  let total = 0;
  for (let c = 0; c < weights.length; c++) total += x[start + c] * weights[c];
  return total;
}

/** By Newton's method, with the intercept last. The Hessian is the costly part, so it is kept while it serves. */
export async function fitWeights(columns: Column[], scale: Float64Array, samples: Samples, penalty: number) {
  const rate = baseRate(samples);
  let weights = Float64Array.of(...columns.map(() => 0), Math.log(rate / (1 - rate)));
  let last = { weights, loss: Infinity, promised: Infinity };
  let hessian: Matrix | undefined;
  for (let steps = 0, renew = true; steps < MOST_STEPS; steps++) {
    const here = await derivatives(columns, scale, samples, penalty, weights, renew);
    if (here.loss > last.loss + SETTLED) {
      [weights, renew] = [weights.map((weight, c) => (weight + last.weights[c]) / 2), true];
      continue;
    }
    if (renew) hessian = here.hessian;
    const step = solve(hessian!, Matrix.columnVector(here.gradient)).to1DArray();
    const promised = step.reduce((total, each, c) => total + each * here.gradient[c], 0) / 2;
    renew = promised > 0.02 * last.promised;
    last = { weights, loss: here.loss, promised };
    weights = weights.map((weight, c) => weight - step[c]);
    if (Math.abs(promised) < SETTLED) return weights;
  }
  return last.weights;
}

async function derivatives(
  columns: Column[],
  scale: Float64Array,
  { rows, labels }: Samples,
  penalty: number,
  weights: Float64Array,
  withHessian: boolean,
) {
  const size = weights.length;
  const [gradient, hessian] = [new Float64Array(size), new Float64Array(size * size)];
  const x = new Float32Array(BLOCK_ROWS * size);
  let loss = 0;
  for (let from = 0; from < rows.length; from += BLOCK_ROWS) {
    const block = rows.subarray(from, from + BLOCK_ROWS);
    readScaled(columns, scale, block, x);
    loss += addGradient(x, labels.subarray(from, from + BLOCK_ROWS), weights, gradient, withHessian);
    if (withHessian) await addSquare(x, block.length, size, hessian);
  }
  for (let c = 0; c < columns.length; c++) {
    loss += (penalty * weights[c] ** 2) / 2;
    gradient[c] += penalty * weights[c];
    hessian[c * size + c] += penalty;
  }
  return { loss, gradient, hessian: Matrix.from1DArray(size, size, hessian) };
}

/** Returns the rows' loss. With `weigh` it multiplies each row by √(p(1 − p)), so that xᵀx is their Hessian. */
function addGradient(x: Float32Array, labels: Uint8Array, weights: Float64Array, out: Float64Array, weigh: boolean) {
  let loss = 0;
  for (let i = 0, start = 0; i < labels.length; i++, start += weights.length) {
    const p = sigmoid(dot(x, start, weights));
    const error = p - labels[i];
    const root = Math.sqrt(p * (1 - p));
    loss -= Math.log(1 - Math.abs(error));
    for (let c = 0; c < weights.length; c++) out[c] += error * x[start + c];
    if (weigh) for (let c = 0; c < weights.length; c++) x[start + c] *= root;
  }
  return loss;
}

/** total ← total + xᵀx */
async function addSquare(x: Float32Array, rows: number, size: number, total: Float64Array): Promise<void> {
  const [block, out] = [tf.tensor(x.subarray(0, rows * size), [rows, size]), kernels().empty([size, size])];
  kernels().product(block, block, out, { m: size, n: size, k: rows, transposeA: true });
  const square = await take(out).finally(() => block.dispose());
  for (let i = 0; i < total.length; i++) total[i] += square[i];
}
