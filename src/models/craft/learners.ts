import type { Learner } from '../contract.ts';
import type { CraftSettings } from './craft.model.ts';
import { craftFastRecipe, craftFastStart } from './fast.ts';
import { craftNetwork } from './network.ts';
import { craftInputs, type Variant } from './stages.ts';

const WHOLE: Variant = { tokens: true, tokenInputs: true, context: true, stockAttention: true };

export const VARIANTS = {
  craft: WHOLE,
  'craft-cc': { ...WHOLE, tokens: false, tokenInputs: false },
  'craft-gc': { ...WHOLE, context: false },
  'craft-sa': { ...WHOLE, stockAttention: false },
  'craft-raw': { ...WHOLE, tokenInputs: false },
};

const learner = (variant: Variant): Learner<CraftSettings> => ({
  inputs: (study) => craftInputs(study, variant),
  network: (settings) => craftNetwork(settings, variant),
  paperRecipe: () => ({ epochs: 200, batch: { days: 32 }, dropout: 0.1, learningRate: 1e-3, clip: { norm: 5 } }),
  fastRecipe: craftFastRecipe,
  fastStart: craftFastStart,
});

export const learners = Object.fromEntries(Object.entries(VARIANTS).map(([name, variant]) => [name, learner(variant)]));
