import type { Learner, Recipe } from '../models/contract.ts';
import type { TrainingSettings } from '../models/settings.ts';

/** How much there is to train on. */
export interface Extent {
  days: number;
  samples: number;
}

const BATCH_DAYS = 4;
/** The shares of training over which the rate rises from 0, and falls back to it. */
const WARM_UP = 0.05;
const COOL_DOWN = 0.5;
/** Training reads about this many samples at most, unless one epoch has more. */
const SAMPLE_BUDGET = 600_000;
const MOST_EPOCHS = 20;

/** The named recipe, with whatever the settings override. */
export function recipeFor(model: Learner, settings: TrainingSettings, extent: Extent): Recipe {
  const recipe =
    settings.recipe === 'paper' ? model.paperRecipe(settings) : fastRecipe(extent, model.fastRateFactor?.(settings));
  const { epochs = recipe.epochs, learningRate = recipe.learningRate, dropout = recipe.dropout, batchDays } = settings;
  return { ...recipe, epochs, learningRate, dropout, batch: batchDays ? { days: batchDays } : recipe.batch };
}

/** The same budget of steps and samples for every model. The steps that help grow about as the root of the samples. */
export function fastRecipe({ days, samples }: Extent, rateFactor = 1): Recipe {
  const epochs = Math.min((3 * Math.sqrt(samples) * BATCH_DAYS) / days, SAMPLE_BUDGET / samples, MOST_EPOCHS);
  return {
    epochs: Math.max(1, Math.round(epochs)),
    batch: { days: BATCH_DAYS },
    dropout: 0,
    learningRate: 5e-3 * rateFactor,
    schedule: (done, epochs) => Math.min(done / epochs / WARM_UP, 1, (1 - done / epochs) / COOL_DOWN),
    clip: { norm: 5 },
  };
}
