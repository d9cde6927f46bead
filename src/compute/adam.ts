import { kernels } from './kernels.ts';
import * as tf from './tf.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;
const UNLIMITED = 1e30;

export interface AdamState {
  weights: Float32Array;
  first: Float32Array;
  second: Float32Array;
  steps: number;
}

export interface AdamOptions {
  /** The limit on the gradient's global norm, or on each of its entries. */
  clip?: { norm?: number; entries?: number };
  /** This multiple of the weights is added to the clipped gradient. */
  decay?: number;
}

/** Adam over one flat vector of weights, which it updates in place. */
export class Adam {
  readonly weights: tf.Tensor;
  private readonly first: tf.Tensor;
  private readonly second: tf.Tensor;
  private steps: number;

  constructor(
    { weights, first, second, steps = 0 }: Pick<AdamState, 'weights'> & Partial<AdamState>,
    private readonly options: AdamOptions,
  ) {
    [this.weights, this.first, this.second] = [weights, first, second].map((values) =>
      tf.tensor(values?.slice() ?? new Float32Array(weights.length)),
    );
    this.steps = steps;
  }

  step(gradient: tf.Tensor, learningRate: number): void {
    this.steps++;
    const root = Math.sqrt(1 - BETA2 ** this.steps);
    kernels().adam(gradient, this.weights, this.first, this.second, {
      maxNorm: this.options.clip?.norm ?? UNLIMITED,
      maxEntry: this.options.clip?.entries ?? UNLIMITED,
      decay: this.options.decay ?? 0,
      beta1: BETA1,
      beta2: BETA2,
      rate: (learningRate * root) / (1 - BETA1 ** this.steps),
      epsilon: EPSILON * root,
    });
  }

  async state(): Promise<AdamState> {
    const [weights, first, second] = await Promise.all([this.weights, this.first, this.second].map(kernels().read));
    return { weights, first, second, steps: this.steps } as AdamState;
  }

  dispose(): void {
    tf.dispose([this.weights, this.first, this.second]);
  }
}
