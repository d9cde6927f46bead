import { kernels } from '../kernels.ts';
import * as tf from '../tf.ts';
import { differentiable } from './differentiable.ts';

/** weight · Σ −ln softmax(logits)[label] over the rows whose int32 label is not negative. A scalar. */
export function crossEntropy(logits: tf.Tensor, labels: tf.Tensor, weight: number | tf.Tensor): tf.Tensor {
  return differentiable(
    { logits },
    () => {
      const losses = kernels().empty([logits.shape[0]]);
      const gradient = kernels().empty(logits.shape);
      kernels().crossEntropy(logits, labels, losses, gradient, typeof weight === 'number' ? tf.scalar(weight) : weight);
      return [tf.sum(losses), gradient];
    },
    (dOut, [gradient]) => ({ logits: () => tf.mul(gradient, dOut) }),
  );
}
