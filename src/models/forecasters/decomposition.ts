// The skeleton of Autoformer and FEDformer, which splits trend from season after every step. They differ in their mixers.
import { contract, drop, layerNorm, linear, pointwise, project } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Mode, Network } from '../contract.ts';
import { movingMean, table } from '../layers.ts';
import { dense, matrix, norm, type Parameters, type Weights } from '../parameters.ts';
import { LOOK_BACK } from '../recurrent/returns.ts';
import { DECODED, embedding, encoderRow, readWindows } from './embedding.ts';
import { calibration, movementFrom, sequenceOf, type Sequence, type Size } from './parts.ts';

const TREND_WIDTH = 25;

const [encoderTrend, decoderTrend] = [LOOK_BACK, DECODED].map((length) => movingMean(length, TREND_WIDTH));
const encoderSeason = (row: number, from: number) => Number(row === from) - encoderTrend(row, from);

// Each of these multiplies a sequence's rows from the left.
const ENCODER_SEASON = table(LOOK_BACK, LOOK_BACK, encoderSeason);
const DECODER_SEASON = table(DECODED, DECODED, (row, from) => Number(row === from) - decoderTrend(row, from));
const CENTRED = table(LOOK_BACK, LOOK_BACK, (row, from) => Number(row === from) - 1 / LOOK_BACK);
const START = table(DECODED, LOOK_BACK, (row, from) => row < DECODED - 1 && encoderSeason(encoderRow(row), from));
// Only the last row of the output is read. A convolution there sees the last two rows and, wrapping round, the first.
const LAST_CENTRED = table(1, DECODED, (_, from) => Number(from === DECODED - 1) - 1 / DECODED);
const LAST_TREND_TAPS = table(3, DECODED, (tap, from) => decoderTrend((DECODED - 2 + tap) % DECODED, from));
const MEAN = table(LOOK_BACK, 1, () => 1 / LOOK_BACK);

const along = (rows: () => tf.Tensor, x: tf.Tensor) => contract('t u, su d -> st d', rows(), x);

/** The three places of a mixer. Each maps [S·rows, d] to the same shape. */
export interface Mixers {
  encoder(x: Sequence, layer: number): tf.Tensor;
  decoder(y: Sequence): tf.Tensor;
  cross(y: tf.Tensor, memory: tf.Tensor): tf.Tensor;
}

export interface Mixing<P> {
  parameters: P;
  positional: boolean;
  batchStatistics?: boolean;
  mixers(weights: Weights<P>, mode: Mode): Mixers;
}

export function decompositionNetwork<P>({ d, inner }: Size, mixing: Mixing<P>): Network {
  const [encoding, decoding] = [LOOK_BACK, DECODED].map((length) => embedding(length, d, mixing));
  const ffn = () => ({ expand: matrix(d, inner), contract: matrix(inner, d) });
  const skeleton = {
    encoder: { embed: encoding.parameters, layers: [ffn(), ffn()], norm: norm(d) },
    decoder: { embed: decoding.parameters, ffn: ffn(), trend: matrix(3 * d, 1), norm: norm(d) },
    head: dense(d, 1),
    logit: calibration(),
  };

  const network: Network<Weights<typeof skeleton> & { mixers: Weights<P> }> = {
    parameters: { ...skeleton, mixers: mixing.parameters as Parameters },
    length: LOOK_BACK,
    widest: LOOK_BACK * inner,
    batchStatistics: mixing.batchStatistics,

    forward({ encoder, decoder, head, logit, mixers }, { windows }, mode) {
      const { dropout } = mode;
      const mix = mixing.mixers(mixers, mode);
      const plus = (x: tf.Tensor, update: tf.Tensor) => tf.add(x, drop(update, dropout()));
      const fed = (x: tf.Tensor, weights: typeof decoder.ffn) =>
        plus(x, project(pointwise('gelu', project(x, weights.expand), dropout()), weights.contract));
      const { returns, calendar, decoderCalendar } = readWindows(windows);

      let x = encoding.apply(encoder.embed, returns, calendar, dropout());
      encoder.layers.forEach((weights, layer) => {
        const mixed = along(ENCODER_SEASON, plus(x.rows, mix.encoder(x, layer)));
        x = sequenceOf(along(ENCODER_SEASON, fed(mixed, weights)));
      });
      const memory = along(CENTRED, layerNorm(x.rows, encoder.norm));

      const latest = contract('s u, t u -> s t', returns, START());
      const start = decoding.apply(decoder.embed, latest, decoderCalendar, dropout());
      const trends: tf.Tensor[] = [];
      const season = (whole: tf.Tensor) => {
        trends.push(along(LAST_TREND_TAPS, whole));
        return along(DECODER_SEASON, whole);
      };
      let y = season(plus(start.rows, mix.decoder(start)));
      y = season(plus(y, mix.cross(y, memory)));
      y = season(fed(y, decoder.ffn));

      const seasonal = linear(along(LAST_CENTRED, layerNorm(y, decoder.norm)), head);
      const gathered = project(tf.reshape(tf.addN(trends), [-1, 3 * d]), decoder.trend);
      return { movement: movementFrom(tf.addN([seasonal, project(returns, MEAN()), gathered]), logit) };
    },
  };
  return network;
}
