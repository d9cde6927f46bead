import { contract, rearrange } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Output } from '../contract.ts';
import { Parameter, type Weights } from '../parameters.ts';

const EPSILON = 1e-5;
const MOMENTUM = 0.1;

export function batchNormParameters(d: number) {
  const filled = (value: number) => new Parameter([d], () => value);
  return { gain: filled(1), bias: filled(0), runningMean: filled(0), runningVariance: filled(1) };
}

/** Normalises each column of [rows, d]: by its own statistics in training, and by the running ones otherwise. */
export function batchNorm(
  { gain, bias, runningMean, runningVariance }: Weights<ReturnType<typeof batchNormParameters>>,
  x: tf.Tensor,
  training: boolean,
): { normalised: tf.Tensor } & Pick<Output, 'running'> {
  const [rows] = x.shape;
  const shifted = (x: tf.Tensor, by: tf.Tensor, sign = 1) => tf.add(x, rearrange('d -> r d', by, { r: rows }, sign));
  const mean = training ? rearrange('r d -> d', x, {}, 1 / rows) : runningMean;
  const centred = shifted(x, mean, -1);
  const variance = training ? tf.mul(contract('r d, r d -> d', centred, centred), 1 / rows) : runningVariance;
  const scale = tf.mul(gain, tf.rsqrt(tf.add(variance, EPSILON)));
  const normalised = shifted(contract('r d, d -> r d', centred, scale), bias);
  if (!training) return { normalised };

  const moved = (from: tf.Tensor, towards: tf.Tensor) => tf.add(tf.mul(from, 1 - MOMENTUM), tf.mul(towards, MOMENTUM));
  const unbiased = tf.mul(variance, rows / (rows - 1));
  const running = new Map([
    [runningMean, moved(runningMean, mean)],
    [runningVariance, moved(runningVariance, unbiased)],
  ]);
  return { normalised, running };
}
