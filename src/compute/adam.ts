import { kernels } from './kernels.ts';
import * as tf from './tf.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;

/** Adam with clipping of the global norm, over one flat vector of weights, which it updates in place. */
export class Adam {
  readonly weights: tf.Tensor;
  private readonly first: tf.Tensor;
  private readonly second: tf.Tensor;
  private steps = 0;

  constructor(
    initial: Float32Array,
    private readonly maxNorm: number,
  ) {
    this.weights = tf.tensor(initial.slice());
    this.first = tf.zeros([initial.length]);
    this.second = tf.zeros([initial.length]);
  }

  step(gradient: tf.Tensor, learningRate: number): void {
    this.steps++;
    const root = Math.sqrt(1 - BETA2 ** this.steps);
    kernels().adam(gradient, this.weights, this.first, this.second, {
      maxNorm: this.maxNorm,
      beta1: BETA1,
      beta2: BETA2,
      rate: (learningRate * root) / (1 - BETA1 ** this.steps),
      epsilon: EPSILON * root,
    });
  }

  dispose(): void {
    tf.dispose([this.weights, this.first, this.second]);
  }
}
