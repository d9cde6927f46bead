import { contract, lastSteps, linear, rearrange } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Network, Recipe } from '../contract.ts';
import { positions } from '../layers.ts';
import { dense, type Weights } from '../parameters.ts';
import {
  block,
  blockParameters,
  ending,
  endingParameters,
  MARKET_FEATURES,
  readWindows,
  STEPS,
  STOCK_FEATURES,
  widestOf,
} from './parts.ts';

/** β */
const GATE_TEMPERATURE = 5;
const TIME_HEADS = 4;

export const MASTER_RECIPE: Recipe = {
  epochs: 200,
  batch: { days: 1 },
  dropout: 0.5,
  learningRate: 1e-5,
  clip: { entries: 3 },
  patience: 20,
};

/** The stock's features, each weighted by what the last day's market makes of it. The weights average 1. */
function gated(gate: tf.Tensor, windows: tf.Tensor): tf.Tensor {
  const { stock, market } = readWindows(windows);
  const shares = tf.softmax(tf.mul(linear(lastSteps(market, STEPS), gate), 1 / GATE_TEMPERATURE));
  return contract('st c, s c -> st c', stock, tf.mul(shares, STOCK_FEATURES));
}

export function master(d: number) {
  const encoding = positions(STEPS, d);
  const parameters = {
    gate: dense(MARKET_FEATURES, STOCK_FEATURES),
    embed: dense(STOCK_FEATURES, d),
    time: blockParameters(d),
    ...endingParameters(d),
  };

  const network: Network<Weights<typeof parameters>> = {
    parameters,
    length: STEPS,
    widest: widestOf(d),
    crossStock: true,

    forward(weights, batch, { dropout }) {
      const embedded = linear(gated(weights.gate, batch.windows), weights.embed);
      const x = tf.add(embedded, rearrange('t d -> st d', encoding(), { s: batch.size }));
      const z = block(weights.time, x, { heads: TIME_HEADS, length: STEPS, scale: 1 }, dropout);
      return { movement: ending(weights, z, batch, dropout) };
    },
  };
  return network;
}
