// An executor runs a network's steps on a device. It cuts each batch into pieces that suit that device.
import { InputError } from '../../common/errors.ts';
import { MOST_FLOATS } from '../../compute/kernels.ts';
import type * as tf from '../../compute/tf.ts';
import type { Network } from '../../models/contract.ts';
import type { Optimiser } from '../optimisers/optimiser.ts';
import { sizeOf, type Group } from '../pieces.ts';
import { INDEPENDENT_GROUP } from '../samplers.ts';

export interface Step {
  batch: Group[];
  /** Seeds its dropout. */
  seed: number;
  dropout: number;
  learningRate: number;
}

export interface Loss {
  loss: number;
  /** The part of it that is the weighted movement loss. */
  movement: number;
}

export interface Evaluation extends Loss {
  /** P(up), for each cell in order. */
  probabilities: Float64Array;
}

export interface Executor {
  readonly threads: number;
  /** Rejects with a `GpuError` if a GPU computes this step wrongly. It changes only optimisers that it makes. */
  check?(makeOptimiser: () => Optimiser, step: Step): Promise<void>;
  /** Updates the optimiser's weights by the batch's gradient. */
  step(optimiser: Optimiser, step: Step): Promise<void>;
  /** The losses of the steps since the last call. It waits for the device to finish them. */
  takeLosses(): Promise<Loss[]>;
  /** It is quicker without the loss, which is then 0. */
  evaluate(weights: tf.Tensor, groups: Group[], withLoss: boolean): Promise<Evaluation>;
  /** Frees what it holds on the device. It can still be used, and then takes up that memory again. */
  dispose(): void;
}

/** Refuses a network that cannot take a whole day's stocks at once. Wasm keeps to a GPU's limit, so a run fits on either. */
export function checkWidth(network: Network, stocks: number): void {
  const together = network.crossStock ? stocks : INDEPENDENT_GROUP;
  const most = Math.floor(MOST_FLOATS / network.widest);
  if (together <= most) return;
  throw new InputError(
    `A network of this size takes up to ${most} stocks at once, and this run has ${together}. ` +
      'Keep fewer stocks, or choose a smaller network.',
    'over-limit',
    ['stocks'],
  );
}

/** Joins what `Objective.evaluate` gave for each piece. */
export function joinOutputs(pieces: Group[][], outputs: Float32Array[]): Evaluation {
  const probabilities = new Float64Array(sizeOf(pieces.flat()));
  let [loss, movement, done] = [0, 0, 0];
  outputs.forEach((logits, index) => {
    for (let row = 0, rows = sizeOf(pieces[index]); row < rows; row++) {
      probabilities[done++] = 1 / (1 + Math.exp(logits[2 * row] - logits[2 * row + 1]));
    }
    movement += logits.at(-2)!;
    loss += logits.at(-1)!;
  });
  return { loss, movement, probabilities };
}
