// The one training loop. It keeps the epoch with the lowest validation loss, and never sees a test day.
import { InputError } from '../common/errors.ts';
import { deriveSeed } from '../common/random.ts';
import { Adam, type AdamState } from '../compute/adam.ts';
import { kernels } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';
import type { Recipe } from '../models/contract.ts';
import type { Dealer } from './batches.ts';
import type { Crew } from './crew.ts';
import { sizeOf, type Group } from './pieces.ts';

const SECONDS_BETWEEN_REPORTS = 0.25;

export interface Curves {
  stepsPerEpoch: number;
  /** Of each step so far. */
  losses: Float32Array;
  /** After each epoch. */
  validationLosses: number[];
}

/** The state after a whole epoch, from which training goes on exactly as if it had never stopped. */
export interface Checkpoint extends Curves {
  optimiser: AdamState;
  /** The weights of the epoch with the lowest validation loss. */
  best: Float32Array;
  /** Spent on steps alone. */
  seconds: number;
  samples: number;
}

export interface TrainingProgress extends Curves {
  epochs: number;
  seconds: number;
  secondsLeft: number;
}

export interface Training {
  crew: Crew;
  dealer: Dealer;
  validation: Group[];
  recipe: Recipe;
  seed: number;
  start: Float32Array | Checkpoint;
  /** Training waits for these, so a slow answer pauses it. */
  onProgress?(progress: TrainingProgress): unknown;
  onCheckpoint?(checkpoint: Checkpoint): unknown;
}

export async function train(training: Training): Promise<Checkpoint> {
  const { crew, dealer, recipe, seed, start } = training;
  let state = start instanceof Float32Array ? firstCheckpoint(start, dealer.batches) : start;
  const adam = new Adam(state.optimiser, recipe);
  // Each step's loss is copied here, so that no step has to read anything back from the device.
  const epochLosses = tf.zeros([dealer.batches]);
  const lossesUpTo = async (steps: number) => {
    const losses = new Float32Array(state.losses.length + steps);
    losses.set(state.losses);
    losses.set((await kernels().read(epochLosses)).subarray(0, steps), state.losses.length);
    return checked(losses, recipe);
  };

  try {
    while (!finished(state, recipe)) {
      const epoch = state.validationLosses.length;
      let { seconds, samples } = state;
      let since = now();
      for (const [step, batch] of dealer.deal(seed, epoch).entries()) {
        const gradient = await crew.gradient(adam.weights, batch, deriveSeed(seed, epoch, step), recipe.dropout);
        const done = epoch + (step + 0.5) / dealer.batches;
        adam.step(gradient, recipe.learningRate * (recipe.schedule?.(done, recipe.epochs) ?? 1));
        kernels().copy(gradient, adam.weights.size, epochLosses, step, 1);
        gradient.dispose();
        samples += sizeOf(batch);
        await kernels().pace();

        if (now() - since < SECONDS_BETWEEN_REPORTS && step + 1 < dealer.batches) continue;
        const losses = await lossesUpTo(step + 1);
        seconds += now() - since;
        const secondsLeft = seconds * ((recipe.epochs * dealer.batches) / losses.length - 1);
        const { stepsPerEpoch, validationLosses } = state;
        await training.onProgress?.({
          stepsPerEpoch,
          losses,
          validationLosses,
          epochs: recipe.epochs,
          seconds,
          secondsLeft,
        });
        since = now();
      }

      const { loss } = await crew.evaluate(adam.weights, training.validation);
      const optimiser = await adam.state();
      const best = loss < Math.min(...state.validationLosses) ? optimiser.weights : state.best;
      const validationLosses = checked([...state.validationLosses, loss], recipe);
      state = {
        ...state,
        optimiser,
        best,
        losses: await lossesUpTo(dealer.batches),
        validationLosses,
        seconds,
        samples,
      };
      await training.onCheckpoint?.(state);
    }
    return state;
  } finally {
    adam.dispose();
    epochLosses.dispose();
  }
}

/** Counts from 1. */
export function keptEpoch({ validationLosses }: Pick<Curves, 'validationLosses'>): number {
  return validationLosses.indexOf(Math.min(...validationLosses)) + 1;
}

function firstCheckpoint(weights: Float32Array, stepsPerEpoch: number): Checkpoint {
  const zeros = new Float32Array(weights.length);
  const optimiser = { weights, first: zeros, second: zeros, steps: 0 };
  return {
    optimiser,
    best: weights,
    stepsPerEpoch,
    losses: zeros.slice(0, 0),
    validationLosses: [],
    seconds: 0,
    samples: 0,
  };
}

function finished(curves: Curves, { epochs, patience = Infinity }: Recipe): boolean {
  const done = curves.validationLosses.length;
  return done >= epochs || done - keptEpoch(curves) >= patience;
}

function checked<Losses extends Float32Array | number[]>(losses: Losses, { learningRate }: Recipe): Losses {
  if (losses.every(Number.isFinite)) return losses;
  throw new InputError(
    `The loss turned NaN: training diverged at a learning rate of ${learningRate}. ` +
      'Lower the rate, and check the prices for unadjusted splits or typing errors.',
  );
}

const now = () => performance.now() / 1000;
