// Qlib's ALSTM, which attends over time only.
import type { Recurrent } from '../../compute/kernels.ts';
import { contract, drop, lastSteps, linear, pointwise, project } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Learner, Network } from '../contract.ts';
import { movementOf } from '../layers.ts';
import { dense, matrix, type Weights } from '../parameters.ts';
import { LOOK_BACK, standardReturns } from './returns.ts';
import { HIDDEN, QLIB_RECIPE, recurrentStack } from './stack.ts';

export const alstm: Learner<Pick<Recurrent, 'cell'>> = {
  inputs: async (study) => ({ perStock: await standardReturns(study, study.history.carried) }),
  network: alstmNetwork,
  paperRecipe: () => QLIB_RECIPE,
};

function alstmNetwork({ cell }: Pick<Recurrent, 'cell'>) {
  const stack = recurrentStack(cell, HIDDEN);
  const parameters = {
    embed: dense(1, HIDDEN),
    layers: stack.parameters,
    attend: dense(HIDDEN, HIDDEN / 2),
    score: matrix(HIDDEN / 2, 1),
    head: dense(2 * HIDDEN, 1),
  };
  const network: Network<Weights<typeof parameters>> = {
    parameters,
    length: LOOK_BACK,
    widest: stack.widest,
    forward({ embed, layers, attend, score, head }, { windows }, { dropout }) {
      const states = stack.states(layers, pointwise('tanh', linear(windows, embed)), dropout);
      const scores = project(pointwise('tanh', drop(linear(states, attend), dropout())), score);
      const attended = contract('s t, st d -> s d', tf.softmax(tf.reshape(scores, [-1, LOOK_BACK])), states);
      return { movement: movementOf(linear(tf.concat([lastSteps(states, LOOK_BACK), attended], 1), head)) };
    },
  };
  return network;
}
