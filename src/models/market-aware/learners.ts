import type { Learner, Network, Recipe } from '../contract.ts';
import { tuned, type CompetitorSettings, type Tuning } from '../competitor.ts';
import { MASTER_TUNING, MATCC_TUNING } from './fast.ts';
import { alphaInputs } from './inputs.ts';
import { master, MASTER_RECIPE } from './master.ts';
import { matcc, MATCC_RECIPE } from './matcc.ts';
import { WIDTHS } from './parts.ts';

const learner = (network: (d: number) => Network, recipe: Recipe, tuning: Tuning): Learner<CompetitorSettings> => ({
  inputs: alphaInputs,
  network: ({ size }) => network(WIDTHS[size]),
  paperRecipe: () => recipe,
  ...tuned(tuning),
});

export const learners = {
  master: learner(master, MASTER_RECIPE, MASTER_TUNING),
  matcc: learner(matcc, MATCC_RECIPE, MATCC_TUNING),
};
