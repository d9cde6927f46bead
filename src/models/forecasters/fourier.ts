// FEDformer's two cores. Letters: f and g bins, p and r the real or imaginary part, h heads, e and o a head's channels.
import { contract, pointwise } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import { table } from '../layers.ts';
import { Parameter } from '../parameters.ts';
import type { Size } from './parts.ts';

/** Sequences this short keep every bin below the highest. */
const binsOf = (n: number) => Math.floor(n / 2);

/** A part of iᵖ·e^(−2πi·bin·row/n). Multiplying by a complex number is a real 2×2 matrix of these. */
function wave(n: number, bin: number, row: number, part: number, p = 0): number {
  return (part ? Math.sin : Math.cos)((p * Math.PI) / 2 - (2 * Math.PI * bin * row) / n);
}

/** [p·r, q]: how part p of one number and part q of another add to part r of their product. */
const PRODUCT = table(4, 2, (pr, q) => [1, 0, 0, 1, 0, -1, 1, 0][2 * pr + q]);

/** W: [2, bins·heads·E, E], the real parts first. */
export function spectralWeights(n: number, { d, heads }: Size): Parameter {
  return new Parameter([2, binsOf(n) * d, d / heads], (random) => random.uniform() / d ** 2);
}

/** The DFT of sequences of n rows, and the way back through W. */
function spectrum(n: number, heads: number) {
  const bins = binsOf(n);
  const forward = table(2 * bins, n, (fp, row) => wave(n, fp >> 1, row, fp & 1));
  const inverse = table(2 * bins, n, (fp, row) => ((fp < 2 ? 1 : 2) / n) * wave(n, fp >> 1, row, fp & 1));
  return {
    /** [S·bins·2, d] */
    of: (x: tf.Tensor) => contract('j t, st d -> sj d', forward(), x),
    back(transformed: tf.Tensor, weights: tf.Tensor): tf.Tensor {
      const real = contract('j q, q c -> j c', PRODUCT(), tf.reshape(weights, [2, -1]));
      const sizes = { f: bins, p: 2, r: 2, h: heads, e: weights.shape[2]!, o: weights.shape[2]! };
      const mixed = contract('sfp he, pr fheo -> sfr ho', transformed, real, sizes);
      // As upstream, the result is laid out channel by channel and then read as if it were row by row.
      return tf.reshape(contract('sj d, j t -> sd t', mixed, inverse()), [-1, transformed.shape[1]!]);
    },
  };
}

/** The self core over n rows, which reads only the queries. */
export function fourierBlock(n: number, heads: number) {
  const { of, back } = spectrum(n, heads);
  return (query: tf.Tensor, weights: tf.Tensor) => back(of(query), weights);
}

/** The cross core, for n rows of queries and m rows of keys. */
export function fourierCross(n: number, m: number, heads: number) {
  const { of, back } = spectrum(n, heads);
  const sizes = { f: binsOf(n), p: 2, r: 2, j: 2 * binsOf(m), h: heads };
  // The keys' spectrum as real 2×2 matrices from p to r, once in the order p, g, r and once in the order r, g, p.
  const [toScores, toValues] = [false, true].map((swap) =>
    table(2 * sizes.j, m, (index, row) => {
      const [outer, inner] = [Math.floor(index / sizes.j), index & 1];
      return wave(m, (index % sizes.j) >> 1, row, swap ? outer : inner, swap ? inner : outer);
    }),
  );

  return (query: tf.Tensor, key: tf.Tensor, weights: tf.Tensor): tf.Tensor => {
    const keys = (order: () => tf.Tensor) => contract('j t, st d -> sj d', order(), key);
    const scores = pointwise('tanh', contract('sfp he, spj he -> shf j', of(query), keys(toScores), sizes));
    const recalled = contract('shf j, srj he -> sfr he', scores, keys(toValues), sizes);
    return back(recalled, tf.mul(weights, query.shape[1]! ** -2));
  };
}
