// MATCC's RWKV layer. Letters: s samples, t and u steps, j the distance between them, h heads, e a head's channels.
import { range } from '../../common/arrays.ts';
import type { Random } from '../../common/random.ts';
import { contract, layerNorm, linear, multiply, pointwise } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import { table } from '../layers.ts';
import { dense, norm, Parameter, type Weights } from '../parameters.ts';
import { STEPS } from './parts.ts';

const HEADS = 4;
/** The steps that upstream makes room for, which set how fast each head forgets at the start. */
const CONTEXT = 300;

/** [2·t, u]: the first half of the channels comes from the step before, and the second from the same step. */
const SHIFT = table(2 * STEPS, STEPS, (row, from) => from === (row < STEPS ? row - 1 : row - STEPS));
const SO_FAR = table(STEPS, STEPS, (row, from) => from <= row);
/** [j, t·u] */
const DISTANCE = table(STEPS, STEPS * STEPS, (j, pair) => Math.floor(pair / STEPS) - (pair % STEPS) === j);

export function rwkvParameters(d: number) {
  const inner = Math.floor((5 * d) / 2);
  const zeros = (inputs: number) => dense(inputs, d, 0);
  const ones = (...shape: number[]) => new Parameter(shape, () => 1);
  const rate = (head: number) => (head < HEADS - 1 ? CONTEXT ** (-(head + 1) / (HEADS - 1)) : 0);
  return {
    time: {
      norm: norm(d),
      key: zeros(d),
      value: orthogonal(d, d),
      receptance: zeros(d),
      out: zeros(d),
      decay: new Parameter([HEADS, STEPS], (_, i) => Math.exp(-(i % STEPS) * rate(Math.floor(i / STEPS)))),
      alpha: ones(HEADS, STEPS),
      beta: ones(HEADS, STEPS),
      gamma: ones(STEPS),
    },
    channel: {
      norm: norm(d),
      key: orthogonal(d, inner),
      value: orthogonal(d, inner),
      receptance: zeros(d),
      out: zeros(inner),
    },
  };
}
type Rwkv = Weights<ReturnType<typeof rwkvParameters>>;

export function rwkv({ time, channel }: Rwkv, x: tf.Tensor): tf.Tensor {
  const mixed = tf.add(x, timeMix(time, shift(layerNorm(x, time.norm))));
  return tf.add(mixed, channelMix(channel, shift(layerNorm(mixed, channel.norm))));
}

function shift(x: tf.Tensor): tf.Tensor {
  return contract('gt u, su gc -> st gc', SHIFT(), x, { g: 2 });
}

function timeMix(weights: Rwkv['time'], x: tf.Tensor): tf.Tensor {
  const key = pointwise('clampedExp', linear(x, weights.key));
  const decayed = contract('h j, j tu -> h t u', weights.decay, DISTANCE(), { t: STEPS });
  const reach = contract('h t u, h t -> h t u', contract('h t u, h u -> h t u', decayed, weights.alpha), weights.beta);
  const recalled = contract('h t u, su he -> st he', reach, multiply(key, linear(x, weights.value)));
  const y = multiply(recalled, pointwise('reciprocal', contract('t u, su d -> st d', SO_FAR(), key)));
  const out = linear(multiply(pointwise('sigmoid', linear(x, weights.receptance)), y), weights.out);
  return contract('t, st d -> st d', weights.gamma, out);
}

function channelMix({ key, value, receptance, out }: Rwkv['channel'], x: tf.Tensor): tf.Tensor {
  const hidden = multiply(pointwise('mish', linear(x, key)), linear(x, value));
  return multiply(pointwise('sigmoid', linear(x, receptance)), linear(hidden, out));
}

/** A layer with zero biases whose rows are orthogonal, each of length √(outputs/inputs). */
function orthogonal(inputs: number, outputs: number): Parameter {
  let rows: Float64Array[];
  return new Parameter([inputs + 1, outputs], (random, index) => {
    if (index === 0) rows = orthonormalRows(random, inputs, outputs);
    return Math.sqrt(outputs / inputs) * (rows[Math.floor(index / outputs)]?.[index % outputs] ?? 0);
  });
}

/** Gram–Schmidt on normal draws. */
function orthonormalRows(random: Random, count: number, width: number): Float64Array[] {
  const rows = range(0, count).map(() => Float64Array.from({ length: width }, () => random.normal()));
  rows.forEach((row, index) => {
    for (const earlier of rows.slice(0, index)) {
      let overlap = 0;
      for (let c = 0; c < width; c++) overlap += row[c] * earlier[c];
      for (let c = 0; c < width; c++) row[c] -= overlap * earlier[c];
    }
    const length = Math.hypot(...row);
    for (let c = 0; c < width; c++) row[c] /= length;
  });
  return rows;
}
