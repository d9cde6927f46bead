import type * as tf from '../../compute/tf.ts';

/** The weights, the running means of their gradients and of its squares, and the steps taken. */
export interface OptimiserState {
  weights: Float32Array;
  first: Float32Array;
  second: Float32Array;
  steps: number;
}

export interface Optimiser {
  /** One flat vector, which is updated in place. */
  readonly weights: tf.Tensor;
  /** Entries of the gradient past the last weight are ignored. */
  step(gradient: tf.Tensor, learningRate: number): void;
  state(): Promise<OptimiserState>;
  dispose(): void;
}
