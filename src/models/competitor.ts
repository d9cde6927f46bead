// What the competing networks have in common.
import * as v from 'valibot';
import { oneOf } from '../common/schemas.ts';
import type { Recipe } from './contract.ts';
import { craftCost, DEFAULT_CRAFT } from './craft/craft.model.ts';
import type { Model } from './model.ts';
import { setting, TRAINING_SETTINGS, type ValuesOf, type WarmUpSettings } from './settings.ts';

export const COMPETITOR_SETTINGS = {
  ...TRAINING_SETTINGS,
  size: setting("Competitors' size", 'of a competing network', v.optional(oneOf(['light', 'upstream']), 'light')),
};
export type CompetitorSettings = WarmUpSettings & ValuesOf<typeof COMPETITOR_SETTINGS>;

/** MASTER's 8 days of features, each over 60 days of changes. */
const LONGEST_LOOK_BACK = 70;

/** `light` and `upstream` are its rough times for an epoch on Wasm, as multiples of the default CRAFT's. */
export function competingNetwork(label: string, about: string, light = 1.2, upstream = light) {
  return {
    label,
    about,
    role: 'competitor',
    settings: COMPETITOR_SETTINGS,
    seeded: true,
    threaded: true,
    lookBack: () => LONGEST_LOOK_BACK,
    cost: ({ size }: CompetitorSettings, stocks: number) =>
      ({ light, upstream })[size] * craftCost(DEFAULT_CRAFT, stocks),
    departures: ({ size }: CompetitorSettings) => [
      'The competing networks are our own builds: the authors released CRAFT alone.',
      ...(size === 'light' ? ['Competing networks are at the light size, not upstream.'] : []),
    ],
  } satisfies Model;
}

/** At its upstream width a Transformer learns nothing at the fast recipe's full rate. */
export function slowerIfUpstream(recipe: Recipe, { size }: CompetitorSettings): Recipe {
  return size === 'upstream' ? { ...recipe, learningRate: recipe.learningRate / 16 } : recipe;
}
