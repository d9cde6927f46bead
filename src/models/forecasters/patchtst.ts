import { attention, contract, drop, linear, project, rearrange } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Network } from '../contract.ts';
import { positions, table } from '../layers.ts';
import { dense, matrix, type Weights } from '../parameters.ts';
import { LOOK_BACK } from '../recurrent/returns.ts';
import { batchNorm, batchNormParameters } from './batch-norm.ts';
import { calibration, finishLayer, headsOf, movementFrom, plainLayer, sequenceOf, type Size } from './parts.ts';

const PATCH = 16;
const STRIDE = 8;
const PATCHES = Math.floor((LOOK_BACK - PATCH) / STRIDE) + 2;

/** Picks each entry of each patch. Past the window's end, its last value repeats. */
const CUT = table(
  PATCHES * PATCH,
  LOOK_BACK,
  (entry, from) => from === Math.min(Math.floor(entry / PATCH) * STRIDE + (entry % PATCH), LOOK_BACK - 1),
);

/** The patches [S·n, 16] of windows [S, L], each standardised by its own mean and deviation, [S, 1]. */
function patchesOf(returns: tf.Tensor) {
  const { mean, variance } = tf.moments(returns, 1, true);
  const deviation = tf.sqrt(tf.add(variance, 1e-5));
  const cut = contract('s u, j u -> s j', tf.div(tf.sub(returns, mean), deviation), CUT());
  return { patches: tf.reshape(cut, [-1, PATCH]), mean, deviation };
}

export function patchTst(size: Size) {
  const { d, heads, inner } = size;
  const encoding = positions(PATCHES, d);
  const parameters = {
    embed: matrix(PATCH, d),
    layers: [plainLayer(size), plainLayer(size)],
    norm: batchNormParameters(d),
    head: dense(d * PATCHES, 1),
    logit: calibration(),
  };

  const network: Network<Weights<typeof parameters>> = {
    parameters,
    length: LOOK_BACK,
    widest: PATCHES * Math.max(3 * d, inner),
    batchStatistics: true,

    forward({ embed, layers, norm, head, logit }, { windows, size: s }, { dropout, training }) {
      const { patches, mean, deviation } = patchesOf(tf.reshape(windows, [s, LOOK_BACK]));
      let x = drop(tf.add(project(patches, embed), rearrange('p d -> sp d', encoding(), { s })), dropout());
      for (const layer of layers) {
        const core = attention(tf.concat(headsOf(layer.mixer, sequenceOf(x)), 1), {
          heads,
          length: PATCHES,
          mask: dropout(),
        });
        x = finishLayer(layer, x, core, dropout);
      }
      const { normalised, running } = batchNorm(norm, x, training);
      const forecast = drop(linear(rearrange('sp d -> s dp', normalised, { s }), head), dropout());
      return { movement: movementFrom(tf.add(tf.mul(forecast, deviation), mean), logit), running };
    },
  };
  return network;
}
