import type { Learner, Network, Recipe } from '../contract.ts';
import { tuned, type CompetitorSettings } from '../competitor.ts';
import { alphaInputs } from './inputs.ts';
import { master, MASTER_RECIPE } from './master.ts';
import { matcc, MATCC_RECIPE } from './matcc.ts';
import { WIDTHS } from './parts.ts';

const learner = (network: (d: number) => Network, recipe: Recipe): Learner<CompetitorSettings> => ({
  inputs: alphaInputs,
  network: ({ size }) => network(WIDTHS[size]),
  paperRecipe: () => recipe,
  ...tuned({ startFactors: [], rateFactors: [] }),
});

export const learners = { master: learner(master, MASTER_RECIPE), matcc: learner(matcc, MATCC_RECIPE) };
