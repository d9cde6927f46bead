import * as tf from '../tf.ts';
import { contract } from './contract.ts';
import { differentiable } from './differentiable.ts';

/** From sequences of `length` consecutive rows, [S·length, d], the last row of each: [S, d]. */
export function lastSteps(x: tf.Tensor, length: number): tf.Tensor {
  const d = x.shape[1]!;
  return differentiable(
    { x },
    () => [tf.slice(tf.reshape(x, [-1, length * d]), [0, (length - 1) * d], [-1, d])],
    (dOut) => ({ x: () => contract('t, s d -> st d', tf.tensor(new Float32Array(length).fill(1, -1)), dOut) }),
  );
}
