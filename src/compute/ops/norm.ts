import { KEEP_ALL, type Mask } from '../dropout.ts';
import { kernels } from '../kernels.ts';
import type * as tf from '../tf.ts';
import { differentiable, untracked } from './differentiable.ts';

/** LN(x + Drop(update)), for [rows, d]. `affine` is [2, d]: gains, then biases. */
export function addNorm(x: tf.Tensor, update: tf.Tensor, affine: tf.Tensor, mask: Mask = KEEP_ALL): tf.Tensor {
  const { empty } = kernels();
  return differentiable(
    { x, update, affine },
    () => {
      const out = empty(x.shape);
      kernels().addNorm({ x, update, affine }, out, mask);
      return [out, x, update, affine];
    },
    (dOut, [x, update, affine]) => {
      const gradients = { x: empty(x.shape), update: empty(x.shape), affine: empty(affine.shape) };
      kernels().addNormGradient({ x, update, affine }, dOut, gradients, mask);
      return { x: () => gradients.x, update: () => gradients.update, affine: () => gradients.affine };
    },
  );
}

const DROP_ALL: Mask = { ...KEEP_ALL, scale: 0 };

/** LN(x) */
export function layerNorm(x: tf.Tensor, affine: tf.Tensor): tf.Tensor {
  return addNorm(x, untracked(x), affine, DROP_ALL);
}
