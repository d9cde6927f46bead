// Checks the kernels that run before training. Each network's own are checked on its first step.
import { Random } from '../common/random.ts';
import { kernels, take } from './kernels.ts';
import * as tf from './tf.ts';

type Values = Float32Array | Int32Array;
export type Probe = Record<string, Values>;

/** Runs them on the current backend, on small fixed inputs. */
export async function probe(): Promise<Probe> {
  const random = new Random(1);
  const noise = (rows: number, columns: number) =>
    tf.tensor(
      new Float32Array(rows * columns).map(() => random.normal()),
      [rows, columns],
    );
  const [rows, d, span] = [135, 8, 12];
  const [nearest, vectors] = [kernels().empty([rows], 'int32'), kernels().empty([1, d, 2])];
  tf.tidy(() => {
    kernels().argMaxLinear(noise(rows, d), noise(d + 1, 3 * d), nearest);
    kernels().rollingSvd(noise(span, d), tf.ones([1, d]), vectors, { span, rank: 2, flat: 0 });
  });
  const [codebook, signed] = await Promise.all([take<Int32Array>(nearest), take(vectors)]);
  return { codebook, SVD: signed.map(Math.abs) }; // a singular vector's sign is arbitrary
}

/** Whether the error's length exceeds this share of the expected vector's, plus `floor`. NaN always does. */
export function differs(found: Values, expected: Values, tolerance = 1e-3, floor = 0): boolean {
  let [error, length] = [0, 0];
  expected.forEach((value, index) => {
    error += (found[index] - value) ** 2;
    length += value ** 2;
  });
  return !(Math.sqrt(error) <= tolerance * Math.sqrt(length) + floor);
}
