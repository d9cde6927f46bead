import type { Learner, Recipe } from '../models/contract.ts';
import type { ModelSettings } from '../models/settings.ts';

/** How much there is to train on. */
export interface Extent {
  days: number;
  samples: number;
}

const WARM_UP = 0.05;

/** The named recipe, with whatever the settings override. */
export function recipeFor(model: Learner, settings: ModelSettings, extent: Extent): Recipe {
  const recipe =
    settings.recipe === 'paper' ? model.paperRecipe(settings) : fastRecipe(extent, model.fastRateFactor?.(settings));
  const { epochs = recipe.epochs, learningRate = recipe.learningRate, dropout = recipe.dropout, batchDays } = settings;
  return { ...recipe, epochs, learningRate, dropout, batch: batchDays ? { days: batchDays } : recipe.batch };
}

/** The same budget of steps and samples for every model. */
export function fastRecipe({ samples }: Extent, rateFactor = 1): Recipe {
  return {
    epochs: Math.max(1, Math.min(12, Math.round(3 * Math.sqrt(60_000 / samples)))),
    batch: { days: 4 },
    dropout: 0,
    learningRate: 5e-3 * rateFactor,
    schedule: (done, epochs) => Math.min(done / epochs / WARM_UP, 1) * 0.5 * (1 + Math.cos((Math.PI * done) / epochs)),
    clip: { norm: 5 },
  };
}
