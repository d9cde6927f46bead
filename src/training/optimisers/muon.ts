// Muon (Jordan et al., 2024): a matrix moves along its momentum with all singular values brought near 1. The other
// weights stay on Adam, whose first moment also serves as that momentum.
import { flatten } from '../../compute/flat.ts';
import { kernels } from '../../compute/kernels.ts';
import { contract, pointwise } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import { Adam, BETA1, type AdamOptions } from './adam.ts';
import type { OptimiserState } from './optimiser.ts';

/** One Newton–Schulz step is X ← (a + b·G + c·G²)·X, where G = X·Xᵀ. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const STEPS = 3;

/** A matrix within the flat vector of weights. */
export interface Matrix {
  offset: number;
  rows: number;
  columns: number;
  /** Multiplies the learning rate. */
  rate: number;
}

export class Muon extends Adam {
  /** Zero outside the matrices. */
  private readonly update: tf.Tensor;
  /** a·I, for each matrix. */
  private readonly constant: tf.Tensor;
  private readonly matrixRates: tf.Tensor;
  private readonly side: number;

  /** The matrices must have the same shorter side, and Adam's `rates` must be 0 on them. */
  constructor(
    state: OptimiserState,
    options: AdamOptions,
    private readonly matrices: Matrix[],
  ) {
    super(state, options);
    const side = (this.side = Math.min(matrices[0].rows, matrices[0].columns));
    const constant = new Float32Array(matrices.length * side * side).map((_, i) =>
      (i % (side * side)) % (side + 1) ? 0 : A,
    );
    this.constant = tf.tensor(constant, [matrices.length, side * side]);
    this.matrixRates = tf.tensor(matrices.map(({ rate }) => rate));
    this.update = tf.zeros([state.weights.length]);
  }

  override step(gradient: tf.Tensor, learningRate: number): void {
    super.step(gradient, learningRate);
    const { copy, product, accumulate } = kernels();
    const { side, matrices, update } = this;
    const part = (from: tf.Tensor, offset: number, shape: number[]) => {
      const values = kernels().empty(shape);
      copy(from, offset, values, 0, values.size);
      return values;
    };
    tf.tidy(() => {
      // Nesterov's momentum, which looks one step ahead. Its scale does not matter.
      const ahead = flatten([this.first]);
      accumulate(ahead, part(gradient, 0, ahead.shape), 1 / BETA1 - 1);
      const grams = kernels().empty(this.constant.shape);
      const momenta = matrices.map(({ offset, rows, columns }, index) => {
        const [momentum, gram] = [part(ahead, offset, [rows, columns]), kernels().empty([side, side])];
        const tall = rows > side;
        product(momentum, momentum, gram, {
          m: side,
          n: side,
          k: tall ? rows : columns,
          transposeA: tall,
          transposeB: !tall,
        });
        copy(gram, 0, grams, index * gram.size, gram.size);
        return momentum;
      });
      const factors = this.orthogonalisers(grams);
      matrices.forEach(({ offset, rows, columns }, index) => {
        const [factor, direction] = [
          part(factors, index * side * side, [side, side]),
          kernels().empty([rows, columns]),
        ];
        const [left, right] = rows > side ? [momenta[index], factor] : [factor, momenta[index]];
        product(left, right, direction, { m: rows, n: columns, k: side });
        copy(direction, 0, update, offset, direction.size);
      });
    });
    accumulate(this.weights, update, -learningRate);
  }

  override dispose(): void {
    super.dispose();
    tf.dispose([this.update, this.constant, this.matrixRates]);
  }

  /**
   * For each X·Xᵀ, the symmetric matrix that the steps would multiply X by, times the matrix's rate.
   * Working on these small squares alone is cheaper than on X, and lets one call serve every matrix.
   */
  private orthogonalisers(grams: tf.Tensor): tf.Tensor {
    const { side } = this;
    const times = (a: tf.Tensor, b: tf.Tensor) => {
      const out = kernels().empty(a.shape);
      kernels().product(a, b, out, { m: side, n: side, k: side, batch: a.shape[0] });
      return out;
    };
    const scaled = (values: tf.Tensor, by: tf.Tensor) => contract('m i, m -> m i', values, by);
    // The norm of X·Xᵀ bounds the square of X's largest singular value, which must not exceed 1.
    const inverseNorm = pointwise('rsqrt', contract('m i, m i -> m', grams, grams));
    const inverseRoot = pointwise('rsqrt', pointwise('reciprocal', inverseNorm));
    let gram = scaled(grams, inverseNorm);
    let factor: tf.Tensor | undefined;
    for (let step = 0; step < STEPS; step++) {
      const polynomial = tf.reshape(flatten([this.constant]), grams.shape);
      kernels().accumulate(polynomial, gram, B);
      kernels().accumulate(polynomial, times(gram, gram), C);
      factor = factor ? times(polynomial, factor) : polynomial;
      if (step + 1 < STEPS) gram = times(times(polynomial, gram), polynomial);
    }
    return scaled(scaled(factor!, inverseRoot), this.matrixRates);
  }
}
