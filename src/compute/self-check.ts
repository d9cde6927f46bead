import { Random } from '../common/random.ts';
import { seededDropout } from './dropout.ts';
import { flatten } from './flat.ts';
import { kernels } from './kernels.ts';
import {
  addNorm,
  attention,
  contract,
  crossEntropy,
  feedForward,
  linear,
  markLargest,
  pointwise,
  recurrent,
} from './ops/index.ts';
import * as tf from './tf.ts';

const TOLERANCE = 1e-3;

export type Probe = Record<string, Float32Array | Int32Array>;

/** Runs every kernel once on the current backend, on small fixed inputs. */
export async function probe(): Promise<Probe> {
  const random = new Random(1);
  const noise = (...shape: number[]) =>
    tf.tensor(
      Float32Array.from({ length: tf.util.sizeFromShape(shape) }, () => random.normal() / 2),
      shape,
    );
  const [rows, d] = [135, 8];

  const results = tf.tidy(() => {
    const x = noise(rows, d);
    const labels = tf.tensor(Int32Array.from({ length: rows }, () => random.below(d + 1) - 1));
    const dropout = seededDropout(0.25, 1);
    const loss = (qkv: tf.Tensor, norm: tf.Tensor, expand: tf.Tensor, narrow: tf.Tensor) => {
      const mixed = attention(linear(x, qkv), { heads: 2, length: 5, causal: true, mask: dropout() });
      return crossEntropy(feedForward(addNorm(x, mixed, norm, dropout()), expand, narrow, dropout()), labels, 1);
    };
    const weights = [noise(d + 1, 3 * d), noise(2, d), noise(d + 1, 2 * d), noise(2 * d + 1, d)];
    const gradient = flatten(tf.grads(loss)(weights));
    const [step, first, second] = [0, 0, 0].map(() => tf.zeros([64]));
    const adam = { maxNorm: 1, maxEntry: 1, decay: 0, beta1: 0.9, beta2: 0.999, rate: 1, epsilon: 1e-8 };
    kernels().adam(noise(64), step, first, second, adam);

    const sequential = (lstm: tf.Tensor, gru: tf.Tensor, along: tf.Tensor) => {
      const lower = recurrent(linear(x, lstm), lstm, { cell: 'lstm', length: 5 });
      const upper = recurrent(linear(lower, gru), gru, { cell: 'gru', length: 5 });
      return crossEntropy(pointwise('gelu', contract('t u, su d -> st d', along, upper), dropout()), labels, 1);
    };
    const recurrence = flatten(tf.grads(sequential)([noise(d + 1, 4 * d), noise(d + 1, 3 * d), noise(5, 5)]));

    const nearest = kernels().empty([rows], 'int32');
    kernels().argMaxLinear(x, weights[0], nearest);
    const vectors = kernels().empty([1, d, 2]);
    kernels().rollingSvd(noise(12, d), tf.ones([1, d]), vectors, { span: 12, rank: 2, flat: 0 });
    return { gradient, recurrence, 'Adam step': step, ranking: markLargest(x, 3), codebook: nearest, SVD: vectors };
  });

  const values: Probe = {};
  for (const [name, tensor] of Object.entries(results)) values[name] = await kernels().read(tensor);
  values.SVD = values.SVD.map(Math.abs); // a singular vector's sign is arbitrary
  tf.dispose(results);
  return values;
}

/** The name of the first result on which two probes disagree, if any. */
export function disagreement(found: Probe, expected: Probe): string | undefined {
  return Object.keys(expected).find((name) => {
    const error = Math.hypot(...Array.from(expected[name], (value, index) => found[name][index] - value));
    return !(error <= TOLERANCE * Math.hypot(...expected[name]));
  });
}
