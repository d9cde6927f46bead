// What MASTER and MATCC share. Letters: s samples, t days of the window, c a stock's features.
import { range, sum } from '../../common/arrays.ts';
import type { Dropout } from '../../compute/dropout.ts';
import type { Attention } from '../../compute/kernels.ts';
import {
  addNorm,
  attention,
  contract,
  drop,
  feedForward,
  groupTable,
  layerNorm,
  linear,
  project,
  rearrange,
} from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Batch } from '../contract.ts';
import { movementOf, table } from '../layers.ts';
import { dense, matrix, norm, type Weights } from '../parameters.ts';

export const STEPS = 8;
export const STOCK_FEATURES = 158;
export const MARKET_FEATURES = 63;

/** d */
export const WIDTHS = { light: 64, upstream: 256 };

const STOCK_HEADS = 2;
const LAST_STEP = table(1, STEPS, (_, step) => step === STEPS - 1);

export const widestOf = (d: number) => STEPS * Math.max(3 * d, STOCK_FEATURES + MARKET_FEATURES);

/** X, [S·8, 158], and m, [S·8, 63]. */
export function readWindows(windows: tf.Tensor) {
  return { stock: tf.slice(windows, [0, 0], [-1, STOCK_FEATURES]), market: tf.slice(windows, [0, STOCK_FEATURES]) };
}

export function blockParameters(d: number) {
  return { norm: norm(d), qkv: matrix(d, 3 * d), mixedNorm: norm(d), expand: dense(d, d), contract: dense(d, d) };
}

/** Attention with no output layer, then an FFN. Both residuals start from the normalised rows. */
export function block(
  weights: Weights<ReturnType<typeof blockParameters>>,
  x: tf.Tensor,
  among: Pick<Attention, 'heads' | 'length'> & Partial<Attention>,
  dropout: Dropout,
): tf.Tensor {
  const u = layerNorm(x, weights.norm);
  const z = addNorm(u, attention(project(u, weights.qkv), { ...among, mask: dropout() }), weights.mixedNorm);
  return tf.add(z, drop(feedForward(z, weights.expand, weights.contract, dropout()), dropout()));
}

export function endingParameters(d: number) {
  return { stocks: blockParameters(d), pool: matrix(d, d), head: dense(d, 1) };
}

/** From [S·8, d] to the movement: a block across the stocks of each day at each step, then pooling over the steps. */
export function ending(
  { stocks, pool, head }: Weights<ReturnType<typeof endingParameters>>,
  x: tf.Tensor,
  { size, daySizes, days }: Batch,
  dropout: Dropout,
): tf.Tensor {
  const sizes = [...daySizes, ...range(sum(daySizes), size).map(() => 1)];
  const everyStep = range(0, STEPS).flatMap(() => sizes);
  const groups = tf.tensor(groupTable(everyStep, STEPS * size), [STEPS * size, 2]);
  const stepByStep = rearrange('st d -> ts d', x, { t: STEPS });
  const z = block(stocks, stepByStep, { heads: STOCK_HEADS, groups, length: days.length }, dropout);

  // (zₜW)·(z_last W) = zₜ·(z_last W Wᵀ), so only the last step has to pass through W.
  const last = contract('o t, ts d -> so d', LAST_STEP(), z);
  const query = contract('s e, d e -> s d', project(last, pool), pool);
  const shares = tf.softmax(contract('ts d, s d -> s t', z, query));
  return movementOf(linear(contract('s t, ts d -> s d', shares, z), head));
}
