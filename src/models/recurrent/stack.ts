// What Qlib's LSTM and ALSTM share: two recurrent layers, of one size in both presets, and how they are trained.
import type { Dropout } from '../../compute/dropout.ts';
import { GATES, type Recurrent } from '../../compute/kernels.ts';
import { drop, linear, recurrent } from '../../compute/ops/index.ts';
import type * as tf from '../../compute/tf.ts';
import type { Recipe } from '../contract.ts';
import { dense, type Weights } from '../parameters.ts';
import { LOOK_BACK } from './returns.ts';

export const HIDDEN = 64;

export const QLIB_RECIPE: Recipe = {
  epochs: 200,
  batch: { samples: 800 },
  dropout: 0,
  learningRate: 1e-3,
  clip: { entries: 3 },
  patience: 20,
};

export function recurrentStack(cell: Recurrent['cell'], inputs: number) {
  const gates = (from: number) => dense(from, GATES[cell] * HIDDEN, HIDDEN ** -0.5);
  const parameters = [inputs, HIDDEN].map((from) => ({ input: gates(from), state: gates(HIDDEN) }));
  return {
    parameters,
    widest: LOOK_BACK * (GATES[cell] + 1) * HIDDEN,
    /** The top layer's states. Dropout, if any, comes between the layers. */
    states: (layers: Weights<typeof parameters>, x: tf.Tensor, dropout: Dropout) =>
      layers.reduce(
        (below, { input, state }, index) =>
          recurrent(linear(index ? drop(below, dropout()) : below, input), state, { cell, length: LOOK_BACK }),
        x,
      ),
  };
}
