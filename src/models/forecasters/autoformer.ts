import { compose, contract, markLargest, rearrange } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Network } from '../contract.ts';
import { table } from '../layers.ts';
import { LOOK_BACK } from '../recurrent/returns.ts';
import { decompositionNetwork } from './decomposition.ts';
import { DECODED } from './embedding.ts';
import { headsOf, mixer, sequenceOf, type Heads, type Mixer, type Sequence, type Size } from './parts.ts';

/** Added to the lags that are not chosen, so that a softmax gives them nothing. */
const EXCLUDED = -1e30;

const FIRST_ROWS = table(DECODED, LOOK_BACK, (row, from) => row === from);

/** The auto-correlation core over sequences of n rows. It does not tell heads apart. */
export function autoCorrelation(n: number) {
  // For each pair of rows i, j: whether i lies this lag after j, going round.
  const lags = table(n, n * n, (lag, pair) => Math.floor(pair / n) === (pair + lag) % n);

  return ([query, key, value]: Heads, training: boolean): tf.Tensor => {
    const [pairs, sizes] = [lags(), { i: n, j: n }];
    const products = contract('si d, sj d -> s ij', query, key, sizes);
    const correlation = tf.mul(contract('s p, l p -> s l', products, pairs), 1 / query.shape[1]!);
    const [samples] = correlation.shape;
    const ranked = training ? rearrange('s l -> r l', correlation, { r: 1 }, 1 / samples) : correlation;
    const chosen = markLargest(ranked, Math.floor(Math.log(n)));
    const shares = tf.softmax(tf.add(correlation, tf.mul(tf.sub(1, chosen), EXCLUDED)));
    return contract('s ij, si d -> sj d', contract('s l, l p -> s p', shares, pairs), value, sizes);
  };
}

export function autoformer(size: Size): Network {
  const { d } = size;
  const [long, short] = [LOOK_BACK, DECODED].map(autoCorrelation);
  return decompositionNetwork(size, {
    parameters: { encoder: [mixer(d), mixer(d)], decoder: mixer(d), cross: mixer(d) },
    positional: false,
    batchStatistics: true,
    mixers({ encoder, decoder, cross }, { training }) {
      // The core takes weighted means of whole rows, so the output layer may come before it, joined to the values'.
      const heads = (weights: Mixer, x: Sequence, memory?: Sequence) =>
        headsOf({ ...weights, value: compose(weights.value, weights.out) }, x, memory);
      const firstRows = (memory: tf.Tensor) => sequenceOf(contract('t u, su d -> st d', FIRST_ROWS(), memory));
      return {
        encoder: (x, layer) => long(heads(encoder[layer], x), training),
        decoder: (y) => short(heads(decoder, y), training),
        cross: (y, memory) => short(heads(cross, sequenceOf(y), firstRows(memory)), training),
      };
    },
  });
}
