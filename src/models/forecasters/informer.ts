import { Random } from '../../common/random.ts';
import { addNorm, contract, lastSteps, layerNorm, linear, pointwise } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Network } from '../contract.ts';
import { table } from '../layers.ts';
import { dense, norm, type Weights } from '../parameters.ts';
import { LOOK_BACK } from '../recurrent/returns.ts';
import { batchNorm, batchNormParameters } from './batch-norm.ts';
import { DECODED, embedding, LATEST, readWindows, taps } from './embedding.ts';
import {
  calibration,
  finishLayer,
  headsOf,
  mixer,
  movementFrom,
  plainLayer,
  sequenceOf,
  type Heads,
  type Sequence,
  type Size,
} from './parts.ts';
import { drawKeys, probSparse } from './prob-sparse.ts';

/** Two rows of padding a side lengthen the window, and pooling then halves it. */
const CONVOLVED = LOOK_BACK + 2;
const DISTILLED = CONVOLVED / 2;
const TAPS = taps(LOOK_BACK, 2);
const POOLED = [-1, 0, 1].map((offset) =>
  table(DISTILLED, CONVOLVED, (row, from) => from === Math.max(0, 2 * row + offset)),
);

const distilling = (d: number) => ({ convolve: dense(3 * d, d), norm: batchNormParameters(d) });

/** Conv3, BN, ELU and max-pooling, from [S·20, d] to [S·11, d]. */
function distil(weights: Weights<ReturnType<typeof distilling>>, x: tf.Tensor, training: boolean) {
  const unfolded = tf.reshape(contract('j u, su d -> sj d', TAPS(), x), [-1, 3 * x.shape[1]!]);
  const { normalised, running } = batchNorm(weights.norm, linear(unfolded, weights.convolve), training);
  const pooled = POOLED.map((rows) => contract('t u, su d -> st d', rows(), normalised)).reduce(larger);
  return { distilled: pointwise('elu', pooled), running }; // ELU only rises, so it may follow the pooling
}

const larger = (a: tf.Tensor, b: tf.Tensor) => tf.add(a, pointwise('relu', tf.sub(b, a)));

export function informer(size: Size) {
  const { d, heads, inner } = size;
  const [encoding, decoding] = [LOOK_BACK, DECODED].map((length) => embedding(length, d, { positional: true }));
  const parameters = {
    encoder: {
      embed: encoding.parameters,
      first: plainLayer(size),
      distil: distilling(d),
      second: plainLayer(size),
      norm: norm(d),
    },
    decoder: { embed: decoding.parameters, self: mixer(d), selfNorm: norm(d), cross: plainLayer(size), norm: norm(d) },
    head: dense(d, 1),
    logit: calibration(),
  };

  const network: Network<Weights<typeof parameters>> = {
    parameters,
    length: LOOK_BACK,
    widest: CONVOLVED * Math.max(3 * d, inner),
    batchStatistics: true,

    forward({ encoder, decoder, head, logit }, { windows }, { dropout, training, seed }) {
      const random = new Random(seed);
      const core = (inputs: Heads, length: number, causal = false) =>
        probSparse(inputs, drawKeys(random, length), { heads, length, causal });
      const encode = (layer: typeof encoder.first, x: Sequence, length: number) =>
        finishLayer(layer, x.rows, core(headsOf(layer.mixer, x), length), dropout);
      const { returns, calendar, decoderCalendar } = readWindows(windows);

      const x = encode(encoder.first, encoding.apply(encoder.embed, returns, calendar, dropout()), LOOK_BACK);
      const { distilled, running } = distil(encoder.distil, x, training);
      const memory = layerNorm(encode(encoder.second, sequenceOf(distilled), DISTILLED), encoder.norm);

      const latest = contract('s u, t u -> s t', returns, LATEST());
      const start = decoding.apply(decoder.embed, latest, decoderCalendar, dropout());
      const own = core(headsOf(decoder.self, start), DECODED, true);
      const y = addNorm(start.rows, linear(own, decoder.self.out), decoder.selfNorm, dropout());
      const recalled = core(headsOf(decoder.cross.mixer, sequenceOf(y), sequenceOf(memory)), DECODED);
      // From here on rows do not meet, and only the last is read.
      const last = finishLayer(decoder.cross, lastSteps(y, DECODED), lastSteps(recalled, DECODED), dropout);
      return { movement: movementFrom(linear(layerNorm(last, decoder.norm), head), logit), running };
    },
  };
  return network;
}
