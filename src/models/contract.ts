// Letters: T days, N stocks, S samples in a batch, L days in a sample's window, C channels. A sample is a cell.
import type { Dropout } from '../compute/dropout.ts';
import type * as tf from '../compute/tf.ts';
import type { Points } from '../features/segments.ts';
import type { Parameters } from './parameters.ts';
import type { Study } from './study.ts';

/** The code of a model that is a network. `Own` is the values of the settings that the model declares. */
export interface Learner<Own = unknown> {
  inputs(study: Study<Own>): Promise<Inputs>;
  /** Depends on the settings alone, since each thread builds its own. */
  network(settings: Own): Network;
  /** How its authors train it. */
  paperRecipe(settings: Own): Recipe;
  /** Adjusts the fast recipe that all networks share. */
  fastRecipe?(shared: Recipe, settings: Own): Recipe;
  /** Improves on the random start values under the fast recipe, in place. They are given by parameter name. */
  fastStart?(weights: Record<string, Float32Array>, study: Study<Own>): Promise<void>;
}

/** A row for each cell, made from that day and earlier ones. A sample's window is its stock's last L rows. */
export interface Inputs {
  /** [T, N, width] */
  perStock: Points;
  /** [T, width]: channels that all stocks share. They follow each stock's own. */
  perDay?: Points;
  /** [T, N]: a class to forecast from the day before, or −1. */
  tokens?: Int32Array;
}

/** `W` is `Weights<typeof parameters>`. */
export interface Network<W = unknown> {
  parameters: Parameters;
  /** L */
  length: number;
  /** Numbers for each sample in the widest tensor of a forward pass. Sizes the pieces that a batch is cut into. */
  widest: number;
  /** The stocks of a day see one another, so they always travel together. */
  crossStock?: boolean;
  /** In training, each sample depends on its whole batch, which is therefore never cut or padded. */
  batchStatistics?: boolean;
  /** λ in L_total = L_time + λ·L_stock. 1 by default. */
  movementWeight?: number;
  forward(weights: W, batch: Batch, mode: Mode): Output;
}

export interface Batch {
  /** S */
  size: number;
  /** [S·L, C], oldest day first. */
  windows: tf.Tensor;
  /** For `attention` across the stocks of each day, over S rows. */
  days: { groups: tf.Tensor; length: number };
  /** The stocks in each day. Any samples after them are padding, and stand alone. */
  daySizes: number[];
}

export interface Mode {
  training: boolean;
  dropout: Dropout;
  /** Differs from batch to batch in training, and is 0 when predicting. */
  seed: number;
  /** Only `movement` is wanted, so work for other outputs may be skipped. */
  movementOnly?: boolean;
  /** Shows an inner tensor to whoever is inspecting a prediction. */
  watch?(name: string, tensor: tf.Tensor): void;
}

export interface Output {
  /** [S, 2]: down, up. */
  movement: tf.Tensor;
  /** [S·L, k], for the next day's token. */
  tokens?: tf.Tensor;
  /** With `batchStatistics`: new values for weights that are running statistics, and which no loss depends on. */
  running?: Map<tf.Tensor, tf.Tensor>;
}

export interface Recipe {
  /** The most that run. */
  epochs: number;
  /** Whole days, so many of the stocks of each day, or samples drawn from all days. */
  batch: { days: number; stocks?: number } | { samples: number };
  /** An epoch draws at most about this many samples, unless its batches are whole days. */
  epochSamples?: number;
  dropout: number;
  learningRate: number;
  /** Multiplies the rate, given the epochs done so far, such as 2.5, and the most that run. Constant by default. */
  schedule?(done: number, epochs: number): number;
  /** The limit on the gradient's global norm, or on each of its entries. */
  clip?: { norm: number } | { entries: number };
  /** This multiple of the weights is added to the gradient. */
  decay?: number;
  /** How slowly Adam's second moment forgets. 0.999 by default. */
  beta2?: number;
  /** Multiplies the rate of the parameters whose names match. */
  rateFactors?: [RegExp, number][];
  /** The dense layers that Muon trains in place of Adam, which must have the same shorter side, and its rate over Adam's. */
  muon?: { layers: RegExp; rateFactor: number };
  /** Stop after this many epochs without a lower validation loss. */
  patience?: number;
}
