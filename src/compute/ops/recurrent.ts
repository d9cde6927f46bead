import { GATES, kernels, type Recurrent } from '../kernels.ts';
import * as tf from '../tf.ts';
import { differentiable } from './differentiable.ts';
import { affineGradient } from './linear.ts';

/**
 * The states [S·length, h] of a recurrent layer that starts from zeros. `projected` is Wx + b, [S·length, gates·h], and
 * `affine` is U with its own bias. The gates are i, f, g, o or ρ, z, n, and h is a multiple of 4.
 */
export function recurrent(projected: tf.Tensor, affine: tf.Tensor, spec: Recurrent): tf.Tensor {
  const { empty } = kernels();
  const [rows, wide] = projected.shape;
  const size = wide / GATES[spec.cell];
  tf.util.assert(
    size % 4 === 0 && tf.util.arraysEqual(affine.shape, [size + 1, wide]),
    () => `A recurrent layer [${affine.shape}] cannot take [${projected.shape}].`,
  );
  return differentiable(
    { projected, affine },
    () => {
      const [out, trace, previous] = [size, wide + size, size].map((width) => empty([rows, width]));
      kernels().recurrent(projected, { affine, trace, previous }, out, spec);
      return [out, affine, trace, previous];
    },
    (dOut, [affine, trace, previous]) => {
      const dProjected = empty([rows, wide]);
      const dRecurrent = spec.cell === 'lstm' ? dProjected : empty([rows, wide]);
      kernels().recurrentGradient({ affine, trace, previous }, dOut, { dProjected, dRecurrent }, spec);
      return { projected: () => dProjected, affine: () => affineGradient(previous, dRecurrent) };
    },
  );
}
