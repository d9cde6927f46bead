import type { Learner, Network } from '../contract.ts';
import { tuned, type CompetitorSettings, type Tuning } from '../competitor.ts';
import { autoformer } from './autoformer.ts';
import { AUTOFORMER, FEDFORMER, INFORMER, PATCHTST } from './fast.ts';
import { fedformer } from './fedformer.ts';
import { informer } from './informer.ts';
import { calendarInputs, returnInputs } from './inputs.ts';
import { forecasterRecipe, SIZES, type Size } from './parts.ts';
import { patchTst } from './patchtst.ts';

const learner = (
  network: (size: Size) => Network,
  inputs: Learner['inputs'],
  tuning: Tuning,
): Learner<CompetitorSettings> => ({
  inputs,
  network: ({ size }) => network(SIZES[size]),
  paperRecipe: forecasterRecipe,
  ...tuned(tuning),
});

export const learners = {
  patchtst: learner(patchTst, returnInputs, PATCHTST),
  informer: learner(informer, calendarInputs, INFORMER),
  autoformer: learner(autoformer, calendarInputs, AUTOFORMER),
  fedformer: learner(fedformer, calendarInputs, FEDFORMER),
};
