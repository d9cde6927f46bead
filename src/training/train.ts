// The training loop. It keeps the epoch with the lowest validation loss, and never sees a test day.
import { InputError } from '../common/errors.ts';
import { deriveSeed } from '../common/random.ts';
import type { Recipe } from '../models/contract.ts';
import type { Parameters } from '../models/parameters.ts';
import type { Executor } from './executors/executor.ts';
import type { NoSkill } from './no-skill.ts';
import { optimiserFor } from './optimisers/index.ts';
import type { OptimiserState } from './optimisers/optimiser.ts';
import { sizeOf, type Group } from './pieces.ts';
import type { BatchSampler } from './samplers.ts';

const SECONDS_BETWEEN_REPORTS = 0.25;

export interface Curves {
  stepsPerEpoch: number;
  /** Of each step so far. */
  losses: Float32Array;
  /** After each epoch. */
  validationLosses: number[];
  /** The part of each of those that is the weighted movement loss. Release 0.1.0 did not keep it. */
  movement?: { losses: Float32Array; validationLosses: number[] };
}

/** The state after a whole epoch, from which training goes on exactly as if it had never stopped. */
export interface Checkpoint extends Curves {
  optimiser: OptimiserState;
  /** The weights of the epoch with the lowest validation loss. */
  best: Float32Array;
  /** Spent on steps alone. */
  seconds: number;
  samples: number;
}

/** The curves, with what it takes to read their two parts. */
export interface LossRecord extends Curves {
  /** What the movement loss was multiplied by. */
  movementWeight?: number;
  noSkill?: NoSkill;
}

export interface TrainingProgress extends LossRecord {
  epochs: number;
  seconds: number;
  secondsLeft: number;
}

export interface Training {
  parameters: Parameters;
  executor: Executor;
  sampler: BatchSampler;
  validation: Group[];
  recipe: Recipe;
  seed: number;
  start: Float32Array | Checkpoint;
  /** Training waits for these, so a slow answer pauses it. */
  onProgress?(progress: TrainingProgress): unknown;
  onCheckpoint?(checkpoint: Checkpoint): unknown;
  /** Hears the validation probabilities of each epoch that is the best so far. */
  onBest?(probabilities: Float64Array): void;
}

export async function train(training: Training): Promise<Checkpoint> {
  const { executor, sampler, recipe, seed, start } = training;
  const { epochs, dropout } = recipe;
  let state = start instanceof Float32Array ? firstCheckpoint(start, sampler.batches) : start;
  const makeOptimiser = () => optimiserFor(training.parameters, recipe, state.optimiser);
  await executor.check?.(makeOptimiser, { ...recipe, batch: sampler.epoch(seed, 0)[0], seed });
  const optimiser = makeOptimiser();

  try {
    while (!finished(state, recipe)) {
      const { stepsPerEpoch, validationLosses } = state;
      const epoch = validationLosses.length;
      let { losses, movement, seconds, samples } = state;
      let since = now();
      for (const [step, batch] of sampler.epoch(seed, epoch).entries()) {
        const learningRate =
          recipe.learningRate * (recipe.schedule?.(epoch + (step + 0.5) / stepsPerEpoch, epochs) ?? 1);
        await executor.step(optimiser, { batch, seed: deriveSeed(seed, epoch, step), dropout, learningRate });
        samples += sizeOf(batch);

        if (now() - since < SECONDS_BETWEEN_REPORTS && step + 1 < stepsPerEpoch) continue;
        const latest = await executor.takeLosses();
        const [totals, parts] = [latest.map((each) => each.loss), latest.map((each) => each.movement)];
        losses = Float32Array.from([...losses, ...checked(totals, recipe)]);
        movement &&= { ...movement, losses: Float32Array.from([...movement.losses, ...parts]) };
        seconds += now() - since;
        const secondsLeft = seconds * ((epochs * stepsPerEpoch) / losses.length - 1);
        await training.onProgress?.({
          stepsPerEpoch,
          losses,
          validationLosses,
          movement,
          epochs,
          seconds,
          secondsLeft,
        });
        since = now();
      }

      const evaluation = await executor.evaluate(optimiser.weights, training.validation, true);
      const { loss, probabilities } = evaluation;
      const reached = await optimiser.state();
      const isBest = loss < Math.min(...validationLosses);
      if (isBest) training.onBest?.(probabilities);
      state = {
        ...{ stepsPerEpoch, losses, seconds, samples },
        validationLosses: checked([...validationLosses, loss], recipe),
        movement: movement && { ...movement, validationLosses: [...movement.validationLosses, evaluation.movement] },
        optimiser: reached,
        best: isBest ? reached.weights : state.best,
      };
      await training.onCheckpoint?.(state);
    }
    return state;
  } finally {
    optimiser.dispose();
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
    movement: { losses: zeros.slice(0, 0), validationLosses: [] },
    seconds: 0,
    samples: 0,
  };
}

function finished(curves: Curves, { epochs, patience = Infinity }: Recipe): boolean {
  const done = curves.validationLosses.length;
  return done >= epochs || done - keptEpoch(curves) >= patience;
}

function checked(losses: number[], { learningRate }: Recipe): number[] {
  if (losses.every(Number.isFinite)) return losses;
  throw new InputError(
    `The loss turned NaN: training diverged at a learning rate of ${learningRate}. ` +
      'Lower the rate, and check the prices for unadjusted splits or typing errors.',
    'bad-setting',
    ['learningRate'],
  );
}

const now = () => performance.now() / 1000;
