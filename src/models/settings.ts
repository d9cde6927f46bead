import * as v from 'valibot';

export function wholeNumber(least: number, most: number) {
  const message = `must be a whole number from ${least} to ${most}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(least, message), v.maxValue(most, message));
}

export function numberFrom(least: number, most: number) {
  const message = `must be a number from ${least} to ${most}`;
  return v.pipe(v.number(message), v.minValue(least, message), v.maxValue(most, message));
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]) {
  return v.picklist(choices, `must be one of ${choices.join(', ')}`);
}

/** What CRAFT and its ablations read. The defaults are the released code's. */
export const CRAFT_SETTINGS = {
  k: v.optional(wholeNumber(2, 1000), 200),
  w: v.optional(wholeNumber(2, 60), 10),
  length: v.optional(wholeNumber(1, 60), 10),
  d: v.optional(wholeNumber(4, 512), 64),
  layers: v.optional(wholeNumber(1, 8), 2),
  heads: v.optional(wholeNumber(1, 16), 2),
  lambda: v.optional(numberFrom(0.001, 100), 0.1),
  tau: v.optional(numberFrom(0.001, 1000), 1),
  window: v.optional(wholeNumber(5, 120), 60),
  rank: v.optional(wholeNumber(1, 32), 10),
};

/** What every learned model reads. Those without a default come from the recipe. */
export const TRAINING_SETTINGS = {
  recipe: v.optional(oneOf(['fast', 'paper']), 'fast'),
  seed: v.optional(wholeNumber(0, 2 ** 31 - 1), 0),
  /** The mean probability of this many networks, each from a seed of its own. */
  ensemble: v.optional(wholeNumber(1, 50), 1),
  epochs: v.optional(wholeNumber(1, 10_000)),
  learningRate: v.optional(numberFrom(1e-8, 1e30)),
  batchDays: v.optional(wholeNumber(1, 256)),
  dropout: v.optional(numberFrom(0, 0.9)),
};

/** What the competing networks read. */
export const COMPETITOR_SETTINGS = {
  size: v.optional(oneOf(['light', 'upstream']), 'light'),
  /** ALSTM's recurrent cell. */
  cell: v.optional(oneOf(['gru', 'lstm']), 'gru'),
};

export const MODEL_SETTINGS = { ...CRAFT_SETTINGS, ...TRAINING_SETTINGS, ...COMPETITOR_SETTINGS };
export type ModelSettings = v.InferOutput<v.ObjectSchema<typeof MODEL_SETTINGS, undefined>>;

/** The days of history that a stock needs before any model predicts it, so that all are scored on the same cells. */
export function warmUpDays({ window, length }: Pick<ModelSettings, 'window' | 'length'>): number {
  return window + length;
}
