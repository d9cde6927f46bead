// Small parts that networks of several families share.
import { project } from '../compute/ops/index.ts';
import * as tf from '../compute/tf.ts';

/** A fixed matrix, worked out when it is first needed. Each call gives it as a tensor of the current backend. */
export function table(rows: number, columns: number, entry: (row: number, column: number) => number | boolean) {
  let values: Float32Array | undefined;
  return (): tf.Tensor => {
    values ??= new Float32Array(rows * columns).map((_, i) => Number(entry(Math.floor(i / columns), i % columns)));
    return tf.tensor(values, [rows, columns]);
  };
}

/** The sinusoidal encoding of positions, [length, d]. */
export function positions(length: number, d: number) {
  return table(length, d, (row, c) => (c % 2 ? Math.cos : Math.sin)(row / 10_000 ** ((c - (c % 2)) / d)));
}

/** The share of row `from` in the centred mean at row `row`, where a sequence's end rows repeat beyond its ends. */
export function movingMean(length: number, width: number) {
  return (row: number, from: number): number => {
    let count = 0;
    for (let near = row - (width - 1) / 2; near < row + width / 2; near++) {
      if (Math.max(0, Math.min(length - 1, near)) === from) count++;
    }
    return count / width;
  };
}

const UP = table(1, 2, (_, column) => column);

/** From logits [S, 1] to [0, z], whose cross-entropy is the binary one. */
export function movementOf(logits: tf.Tensor): tf.Tensor {
  return project(logits, UP());
}
