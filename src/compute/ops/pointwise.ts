import { KEEP_ALL, type Mask } from '../dropout.ts';
import { kernels, type Pointwise } from '../kernels.ts';
import type * as tf from '../tf.ts';
import { differentiable } from './differentiable.ts';

/** Drop(f(x)), entry by entry. */
export function pointwise(name: Pointwise['name'], x: tf.Tensor, mask: Mask = KEEP_ALL): tf.Tensor {
  const run = (x: tf.Tensor, dOut?: tf.Tensor) => {
    const result = kernels().empty(x.shape);
    kernels().pointwise(x, dOut, result, { name, mask });
    return result;
  };
  return differentiable(
    { x },
    () => [run(x), x],
    (dOut, [x]) => ({ x: () => run(x, dOut) }),
  );
}

export function drop(x: tf.Tensor, mask: Mask): tf.Tensor {
  return mask.scale === 1 ? x : pointwise('identity', x, mask);
}

/** 1 at the `count` largest numbers of each row and 0 elsewhere. The earlier one wins a tie. No gradient passes. */
export function markLargest(x: tf.Tensor, count: number): tf.Tensor {
  const marks = kernels().empty(x.shape);
  kernels().markLargest(x, marks, count);
  return marks;
}
