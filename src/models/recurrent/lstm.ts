import { lastSteps, linear } from '../../compute/ops/index.ts';
import type { Learner, Network } from '../contract.ts';
import { movementOf } from '../layers.ts';
import { dense, type Weights } from '../parameters.ts';
import type { Study } from '../study.ts';
import { LOOK_BACK, standardReturns } from './returns.ts';
import { HIDDEN, QLIB_RECIPE, recurrentStack } from './stack.ts';

/** The LSTM, on the returns of any prices [T, N] that are NaN before a stock is listed. */
export function lstmOn(prices: (study: Study) => Promise<Float64Array>): Learner {
  return {
    inputs: async (study) => ({ perStock: await standardReturns(study, await prices(study)) }),
    network: lstmNetwork,
    paperRecipe: () => QLIB_RECIPE,
  };
}

function lstmNetwork() {
  const stack = recurrentStack('lstm', 1);
  const parameters = { layers: stack.parameters, head: dense(HIDDEN, 1) };
  const network: Network<Weights<typeof parameters>> = {
    parameters,
    length: LOOK_BACK,
    widest: stack.widest,
    forward: ({ layers, head }, { windows }, { dropout }) => ({
      movement: movementOf(linear(lastSteps(stack.states(layers, windows, dropout), LOOK_BACK), head)),
    }),
  };
  return network;
}
