// What the competing networks have in common.
import * as v from 'valibot';
import { oneOf } from '../common/schemas.ts';
import type { Learner } from './contract.ts';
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
export function competingNetwork(label: string, about: string, light = 1, upstream = light) {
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

/** A network's part of the fast recipe. The first pattern that matches a parameter's name gives its factor. */
export interface Tuning {
  /** Multiplies the usual start values. */
  startFactors: [RegExp, number][];
  rateFactors: [RegExp, number][];
  /** The rate factor of a forecaster's `calibration`, which is two numbers at any size and so is never slowed. */
  logitRate?: number;
  /** Then sets other start values, in place. */
  start?(weights: Record<string, Float32Array>): void;
}

/** At its upstream width a Transformer learns nothing at the full rate. */
const UPSTREAM_RATE = 1 / 16;

export function tuned(tuning: Tuning): Pick<Learner<CompetitorSettings>, 'fastRecipe' | 'fastStart'> {
  return {
    fastRecipe(shared, { size }) {
      const share = size === 'upstream' ? UPSTREAM_RATE : 1;
      const { logitRate = 1, rateFactors } = tuning;
      return {
        ...shared,
        learningRate: share * shared.learningRate,
        rateFactors: [[/^logit/, logitRate / share], ...rateFactors],
      };
    },
    async fastStart(weights) {
      for (const [name, values] of Object.entries(weights)) {
        const factor = tuning.startFactors.find(([names]) => names.test(name))?.[1] ?? 1;
        values.forEach((value, index) => (values[index] = factor * value));
      }
      tuning.start?.(weights);
    },
  };
}
