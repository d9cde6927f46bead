import type { Mask } from './dropout.ts';
import * as tf from './tf.ts';

/** WebGPU's default limit on a buffer that a shader reads. */
export const MOST_FLOATS = 2 ** 25;

/** out[m, n] = A[m, k]·B[k, n], with the extras that dense layers and their gradients need. */
export interface Product {
  m: number;
  n: number;
  k: number;
  /** `a` is stored as [k, m]. */
  transposeA?: boolean;
  /** `b` is stored as [n, k]. Rows past the nth are ignored. */
  transposeB?: boolean;
  /** This many products, whose operands and results lie one after another. Takes none of the extras below. */
  batch?: number;
  /** `b` has one more row, which is added to every row of the result. */
  bias?: boolean;
  /** `out` has one more row, which receives the column sums of B: the gradient of a bias. */
  columnSums?: boolean;
  /** Apply ReLU, then this dropout mask, to the result. */
  relu?: Mask;
  /** With `transposeB`: scale the result where `open` is not zero, and zero it elsewhere. The gradient of `relu`. */
  gate?: { open: tf.Tensor; scale: number };
  /** A hint that this operand is mostly zeros. 'b' goes with `transposeA`. */
  sparse?: 'a' | 'b';
}

/** Multi-head attention within groups of consecutive rows. Each row of the input is [Q | K | V]. */
export interface Attention {
  heads: number;
  /** The rows in each group; with `groups`, the most in any group. */
  length: number;
  /** int32 [rows, 2]: for each row, its group's first row and the row after its last. */
  groups?: tf.Tensor;
  /** A row sees only itself and earlier rows. */
  causal: boolean;
  /** Multiplies the scores; above zero. */
  scale: number;
  /** Drops weights. Key j of its group has, for a query row and head, index (row·heads + head)·8192 + j. */
  mask: Mask;
}

/** One loop of out ← Σ a·b: its count, and its steps through each tensor, which are 0 where it does not move. */
export type Loop = Record<'count' | 'a' | 'b' | 'out', number>;

/** GELU is the exact form, `clampedExp` first clamps its argument to [−60, 30], and `rsqrt` is 1/√(x + 1e−30). */
export const FUNCTIONS = [
  'identity',
  'relu',
  'elu',
  'gelu',
  'mish',
  'sigmoid',
  'tanh',
  'clampedExp',
  'reciprocal',
  'rsqrt',
] as const;

/** Drop(f(x)) */
export interface Pointwise {
  name: (typeof FUNCTIONS)[number];
  mask: Mask;
}

export const GATES = { lstm: 4, gru: 3 };

/** A recurrent layer over sequences of `length` consecutive rows. */
export interface Recurrent {
  cell: keyof typeof GATES;
  length: number;
}

/** U with its bias, and what a forward pass leaves for the gradient: [rows, (gates + 1)·h], and the states before. */
export type RecurrentTensors = Record<'affine' | 'trace' | 'previous', tf.Tensor>;

/** Of Wx + b and of Uh + b′. For an LSTM they are one tensor. */
export type RecurrentGradients = Record<'dProjected' | 'dRecurrent', tf.Tensor>;

/** w ← w − rate·m/(√v + ε), after the gradient is clipped and decay added. The caller folds in the bias corrections. */
export interface AdamStep {
  maxNorm: number;
  maxEntry: number;
  decay: number;
  beta1: number;
  beta2: number;
  rate: number;
  epsilon: number;
}

/** The rolling singular vectors of a correlation matrix. */
export interface RollingSvd {
  /** Rows in each window. */
  span: number;
  /** At most `span`. */
  rank: number;
  /** A series whose standard deviation is at most this is left out. */
  flat: number;
}

/**
 * What a backend adds to TensorFlow.js. Tensors are float32 matrices unless stated. The caller allocates results with
 * `empty`, so shapes are worked out once, above the backends.
 */
export interface Kernels {
  empty(shape: number[], dtype?: 'float32' | 'int32'): tf.Tensor;
  copy(from: tf.Tensor, fromOffset: number, to: tf.Tensor, toOffset: number, count: number): void;
  /** Starts the work queued so far, and waits for that of a few calls ago, so that a loop cannot run far ahead. */
  pace(): Promise<void>;
  /** A tensor's values. Rejects with a `GpuError` if the device has failed. */
  read<Values extends Float32Array | Int32Array = Float32Array>(tensor: tf.Tensor): Promise<Values>;
  /** total ← total + scale·x, with a scale of 1 by default. */
  accumulate(total: tf.Tensor, x: tf.Tensor, scale?: number): void;
  product(a: tf.Tensor, b: tf.Tensor, out: tf.Tensor, spec: Product): void;
  /** Over tensors of any shape. The loops that move through `out` cover it once. */
  contract(a: tf.Tensor, b: tf.Tensor, out: tf.Tensor, loops: Loop[]): void;
  /** The function's values, or with `dOut` the gradient of x. */
  pointwise(x: tf.Tensor, dOut: tf.Tensor | undefined, result: tf.Tensor, spec: Pointwise): void;
  markLargest(x: tf.Tensor, marks: tf.Tensor, count: number): void;
  recurrent(projected: tf.Tensor, saved: RecurrentTensors, out: tf.Tensor, spec: Recurrent): void;
  recurrentGradient(saved: RecurrentTensors, dOut: tf.Tensor, gradients: RecurrentGradients, spec: Recurrent): void;
  attention(qkv: tf.Tensor, out: tf.Tensor, spec: Attention): void;
  attentionGradient(qkv: tf.Tensor, dOut: tf.Tensor, dQkv: tf.Tensor, spec: Attention): void;
  /** out = LN(x + Drop(update)), with ε = 1e−5. `affine` is [2, d]: gains, then biases. */
  addNorm(inputs: NormTensors, out: tf.Tensor, mask: Mask): void;
  addNormGradient(inputs: NormTensors, dOut: tf.Tensor, gradients: NormTensors, mask: Mask): void;
  /** Each row's loss times the scalar `weight`, and its gradient. A row whose int32 label is negative gets zeros. */
  crossEntropy(logits: tf.Tensor, labels: tf.Tensor, losses: tf.Tensor, gradient: tf.Tensor, weight: tf.Tensor): void;
  /**
   * Updates the weights and both moments in place. Entries of the gradient past the last weight are ignored. `rates`
   * multiplies the rate of each weight.
   */
  adam(
    gradient: tf.Tensor,
    weights: tf.Tensor,
    first: tf.Tensor,
    second: tf.Tensor,
    step: AdamStep,
    rates?: tf.Tensor,
  ): void;
  /** For each row of x·W + b, the first column in which it is largest, as int32. */
  argMaxLinear(x: tf.Tensor, affine: tf.Tensor, best: tf.Tensor): void;
  /**
   * For each step s, the leading unit singular vectors of the correlation matrix of rows s..s+span−1 of `values`
   * [steps + span − 1, series], as out[s] [series, rank]. `included` [steps, series] is 1 or 0. Series that are left
   * out, and vectors whose singular value is under 1e−5 of the largest, are zero.
   */
  rollingSvd(values: tf.Tensor, included: tf.Tensor, out: tf.Tensor, spec: RollingSvd): void;
}

/** Work that was prepared once. Each replay reads and writes the same tensors, whatever they then hold. */
export interface Recording {
  replay(): void;
  dispose(): void;
}

/** Each window is `length` rows of a table, `stride` apart. */
export interface Windows {
  length: number;
  stride: number;
  /** A table too large for one buffer comes in blocks, and this one starts at this row. */
  firstRow: number;
  /** Where the table's columns go among those of the result. */
  firstColumn: number;
}

export interface GpuKernels extends Kernels {
  /** Fills `out` with the windows that end at the int32 rows `ends`. Rows before the table's first are zeros. */
  gatherWindows(table: tf.Tensor, ends: tf.Tensor, out: tf.Tensor, spec: Windows): void;
  /** Replaces a tensor's values. */
  write(tensor: tf.Tensor, values: Float32Array | Int32Array): void;
  /**
   * Prepares the kernels that `work` calls, and runs none. It must leave its results in tensors made beforehand. Every
   * number that it passes to a kernel is fixed, except that a replay reads each dropout mask's seed again. A tensor that
   * it makes from values is a constant, and must not be changed in place.
   */
  record(work: () => void): Recording;
}

export type NormTensors = Record<'x' | 'update' | 'affine', tf.Tensor>;

const installed = new Map<string, Kernels>();

/** A tensor's values, after which it is disposed of. */
export function take<Values extends Float32Array | Int32Array = Float32Array>(tensor: tf.Tensor): Promise<Values> {
  return kernels()
    .read<Values>(tensor)
    .finally(() => tensor.dispose());
}

/** The kernels of the current backend. */
export function kernels(): Kernels {
  return installed.get(tf.getBackend())!;
}

export function installKernels(backendName: string, implementation: Kernels): void {
  installed.set(backendName, implementation);
}

/** Puts a kernel of ours in place of a stock one. */
export function replaceStockKernel(config: tf.KernelConfig): void {
  if (tf.getKernel(config.kernelName, config.backendName)) tf.unregisterKernel(config.kernelName, config.backendName);
  tf.registerKernel(config);
}
