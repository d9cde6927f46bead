// What the four forecasters of the Time-Series Library share.
import type { Dropout } from '../../compute/dropout.ts';
import { addNorm, linear, pointwise } from '../../compute/ops/index.ts';
import type * as tf from '../../compute/tf.ts';
import type { Recipe } from '../contract.ts';
import { movementOf } from '../layers.ts';
import { dense, norm, Parameter, type Weights } from '../parameters.ts';
import type { CompetitorSettings } from '../competitor.ts';

export const SIZES = {
  light: { d: 64, heads: 4, inner: 128, batch: 256 },
  upstream: { d: 512, heads: 8, inner: 2048, batch: 32 },
};
export type Size = (typeof SIZES)['light'];

export function forecasterRecipe({ size }: CompetitorSettings): Recipe {
  return {
    epochs: 200,
    batch: { samples: SIZES[size].batch },
    dropout: 0.1,
    learningRate: 1e-4,
    schedule: (done) => 0.5 ** Math.max(0, Math.floor(done) - 1),
    patience: 3,
  };
}

/** A mixer's layers. Its model's own core comes between the first three and the last. */
export function mixer(d: number) {
  return { query: dense(d, d), key: dense(d, d), value: dense(d, d), out: dense(d, d) };
}
export type Mixer = Weights<ReturnType<typeof mixer>>;

export type Heads = [query: tf.Tensor, key: tf.Tensor, value: tf.Tensor];

/** Rows [S·length, d], and the quickest way to put them through a dense layer. */
export interface Sequence {
  rows: tf.Tensor;
  through(layer: tf.Tensor): tf.Tensor;
}

export function sequenceOf(rows: tf.Tensor): Sequence {
  return { rows, through: (layer) => linear(rows, layer) };
}

export function headsOf(weights: Omit<Mixer, 'out'>, x: Sequence, memory = x): Heads {
  return [x.through(weights.query), memory.through(weights.key), memory.through(weights.value)];
}

/** A mixer and an FFN, each with its residual and layer norm. */
export function plainLayer({ d, inner }: Size) {
  return { mixer: mixer(d), norm: norm(d), expand: dense(d, inner), contract: dense(inner, d), finalNorm: norm(d) };
}
type PlainLayer = Weights<ReturnType<typeof plainLayer>>;

/** The layer from its core's result on. It treats each row alone. */
export function finishLayer(weights: PlainLayer, x: tf.Tensor, core: tf.Tensor, dropout: Dropout): tf.Tensor {
  const mixed = addNorm(x, linear(core, weights.mixer.out), weights.norm, dropout());
  const hidden = pointwise('gelu', linear(mixed, weights.expand), dropout());
  return addNorm(mixed, linear(hidden, weights.contract), weights.finalNorm, dropout());
}

/** w and b of logit = w·ŷ + b. */
export const calibration = () => new Parameter([2, 1], (_, index) => Number(index === 0));

export function movementFrom(forecast: tf.Tensor, calibration: tf.Tensor): tf.Tensor {
  return movementOf(linear(forecast, calibration));
}
