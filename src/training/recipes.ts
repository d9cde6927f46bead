import type { Learner, Recipe } from '../models/contract.ts';
import type { TrainingSettings } from '../models/settings.ts';

/** A batch has many days and few stocks of each, since the stocks of one day share most of their move. */
const BATCH = { leastDays: 4, mostDays: 16, stocks: 8 };
/** Little data gets smaller batches, so as to take about this many steps. */
const LEAST_STEPS = 150;
/** The shares of training over which the rate rises from 0, and falls back to it. */
const WARM_UP = 0.05;
const COOL_DOWN = 0.8;
/** Windows overlap, so this share of them already shows each day many times, and more would overfit. */
const MOST_SHARE = 0.7;
/** The budget stops growing here, and grows again as this share of a long history. */
const USUAL_MOST = { samples: 60_000, share: 0.15 };
/** With more stocks than this, the stages and the predictions take as long as training, so it gets fewer samples. */
const WIDE = { stocks: 300, samples: 38_000 };

/** How much there is to train on. */
export interface TrainingSize {
  days: number;
  samples: number;
}

/** The named recipe, with whatever the settings override. */
export function recipeFor(learner: Learner, settings: TrainingSettings, size: TrainingSize): Recipe {
  const shared = fastRecipe(size);
  const recipe =
    settings.recipe === 'paper' ? learner.paperRecipe(settings) : (learner.fastRecipe?.(shared, settings) ?? shared);
  const { epochs = recipe.epochs, learningRate = recipe.learningRate, dropout = recipe.dropout, batchDays } = settings;
  const stocks = 'days' in recipe.batch ? recipe.batch.stocks : undefined;
  return { ...recipe, epochs, learningRate, dropout, batch: batchDays ? { days: batchDays, stocks } : recipe.batch };
}

/** Every network gets the same budget. The samples that help grow about as the root of those that there are. */
export function fastRecipe({ days: trainingDays, samples }: TrainingSize): Recipe & { epochSamples: number } {
  const most =
    samples / trainingDays > WIDE.stocks ? WIDE.samples : Math.max(USUAL_MOST.samples, USUAL_MOST.share * samples);
  const epochSamples = Math.ceil(Math.min(130 * Math.sqrt(samples), MOST_SHARE * samples, most));
  const days = Math.max(
    BATCH.leastDays,
    Math.min(Math.round(epochSamples / LEAST_STEPS / BATCH.stocks), BATCH.mostDays),
  );
  return {
    epochs: 1,
    epochSamples,
    batch: { days, stocks: BATCH.stocks },
    dropout: 0,
    learningRate: 5e-3 * Math.sqrt(days / BATCH.mostDays),
    schedule: (done, epochs) => Math.min(done / epochs / WARM_UP, 1, (1 - done / epochs) / COOL_DOWN),
    clip: { norm: 5 },
  };
}
