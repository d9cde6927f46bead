import { kernels } from '../../compute/kernels.ts';
import * as tf from '../../compute/tf.ts';
import type { Optimiser, OptimiserState } from './optimiser.ts';

export const BETA1 = 0.9;
const EPSILON = 1e-8;
const UNLIMITED = 1e30;

export interface AdamOptions {
  /** The limit on the gradient's global norm, or on each of its entries. */
  clip?: { norm?: number; entries?: number };
  /** This multiple of the weights is added to the clipped gradient. */
  decay?: number;
  /** How slowly the second moment forgets. 0.999 by default. */
  beta2?: number;
  /** Multiplies the learning rate, weight by weight. */
  rates?: Float32Array;
}

export class Adam implements Optimiser {
  readonly weights: tf.Tensor;
  protected readonly first: tf.Tensor;
  private readonly second: tf.Tensor;
  private readonly rates?: tf.Tensor;
  private steps: number;

  constructor(
    { weights, first, second, steps = 0 }: Pick<OptimiserState, 'weights'> & Partial<OptimiserState>,
    private readonly options: AdamOptions,
  ) {
    [this.weights, this.first, this.second] = [weights, first, second].map((values) =>
      tf.tensor(values?.slice() ?? new Float32Array(weights.length)),
    );
    this.rates = options.rates && tf.tensor(options.rates);
    this.steps = steps;
  }

  step(gradient: tf.Tensor, learningRate: number): void {
    const { beta2 = 0.999 } = this.options;
    this.steps++;
    const root = Math.sqrt(1 - beta2 ** this.steps);
    kernels().adam(
      gradient,
      this.weights,
      this.first,
      this.second,
      {
        maxNorm: this.options.clip?.norm ?? UNLIMITED,
        maxEntry: this.options.clip?.entries ?? UNLIMITED,
        decay: this.options.decay ?? 0,
        beta1: BETA1,
        beta2,
        rate: (learningRate * root) / (1 - BETA1 ** this.steps),
        epsilon: EPSILON * root,
      },
      this.rates,
    );
  }

  async state(): Promise<OptimiserState> {
    const [weights, first, second] = await Promise.all([this.weights, this.first, this.second].map(kernels().read));
    return { weights, first, second, steps: this.steps } as OptimiserState;
  }

  dispose(): void {
    tf.dispose([this.weights, this.first, this.second, this.rates]);
  }
}
