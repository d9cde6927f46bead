import type { Learner, Network } from '../contract.ts';
import { slowerIfUpstream, type CompetitorSettings } from '../competitor.ts';
import { autoformer } from './autoformer.ts';
import { fedformer } from './fedformer.ts';
import { informer } from './informer.ts';
import { calendarInputs, returnInputs } from './inputs.ts';
import { forecasterRecipe, SIZES, type Size } from './parts.ts';
import { patchTst } from './patchtst.ts';

const learner = (network: (size: Size) => Network, inputs: Learner['inputs']): Learner<CompetitorSettings> => ({
  inputs,
  network: ({ size }) => network(SIZES[size]),
  paperRecipe: forecasterRecipe,
  fastRecipe: slowerIfUpstream,
});

export const learners = {
  patchtst: learner(patchTst, returnInputs),
  informer: learner(informer, calendarInputs),
  autoformer: learner(autoformer, calendarInputs),
  fedformer: learner(fedformer, calendarInputs),
};
