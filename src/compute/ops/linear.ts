// Dense layers. A layer's weights are one "affine" matrix [inputs + 1, outputs], whose last row is the bias.
import type { Mask } from '../dropout.ts';
import { kernels, type Product } from '../kernels.ts';
import * as tf from '../tf.ts';
import { differentiable } from './differentiable.ts';

/** x·W + b, for x [rows, inputs]. */
export function linear(x: tf.Tensor, affine: tf.Tensor): tf.Tensor {
  return differentiable(
    { x, affine },
    () => [apply(x, affine), x, affine],
    (dOut, [x, affine]) => ({ x: () => inputGradient(dOut, affine), affine: () => affineGradient(x, dOut) }),
  );
}

/** x·W, for W [inputs, outputs]: a layer with no bias. */
export function project(x: tf.Tensor, weights: tf.Tensor): tf.Tensor {
  const [[m, k], [rows, n]] = [x.shape, weights.shape];
  tf.util.assert(x.rank === 2 && rows === k, () => `A layer [${weights.shape}] cannot take [${x.shape}].`);
  return differentiable(
    { x, weights },
    () => [product(x, weights, { m, n, k }), x, weights],
    (dOut, [x, weights]) => ({
      x: () => product(dOut, weights, { m, n: k, k: n, transposeB: true }),
      weights: () => product(x, dOut, { m: k, n, k: m, transposeA: true }),
    }),
  );
}

/** linear(Drop(ReLU(linear(x, expand))), contract). Five of its six products may skip the zeros of the hidden layer. */
export function feedForward(x: tf.Tensor, expand: tf.Tensor, contract: tf.Tensor, mask: Mask): tf.Tensor {
  return differentiable(
    { x, expand, contract },
    () => {
      const hidden = apply(x, expand, { relu: mask });
      return [apply(hidden, contract, { sparse: 'a' }), x, expand, contract, hidden];
    },
    (dOut, [x, expand, contract, hidden]) => {
      const dHidden = inputGradient(dOut, contract, { gate: { open: hidden, scale: mask.scale } });
      return {
        x: () => inputGradient(dHidden, expand, { sparse: 'a' }),
        expand: () => affineGradient(x, dHidden, { sparse: 'b' }),
        contract: () => affineGradient(hidden, dOut, { sparse: 'a' }),
      };
    },
  );
}

/** The one layer that equals `first` followed by `second`. */
export function compose(first: tf.Tensor, second: tf.Tensor): tf.Tensor {
  const [rows] = first.shape;
  const passBias = tf.tensor(new Float32Array(rows).fill(1, -1), [rows, 1]);
  return tf.matMul(tf.concat([first, passBias], 1), second);
}

function apply(x: tf.Tensor, affine: tf.Tensor, extras?: Partial<Product>): tf.Tensor {
  const [m, k] = x.shape;
  const [rows, n] = affine.shape;
  tf.util.assert(x.rank === 2 && rows === k + 1, () => `A layer [${affine.shape}] cannot take [${x.shape}].`);
  return product(x, affine, { m, n, k, bias: true, ...extras });
}

function inputGradient(dOut: tf.Tensor, affine: tf.Tensor, extras?: Partial<Product>): tf.Tensor {
  const [m, k] = dOut.shape;
  return product(dOut, affine, { m, n: affine.shape[0] - 1, k, transposeB: true, ...extras });
}

export function affineGradient(x: tf.Tensor, dOut: tf.Tensor, extras?: Partial<Product>): tf.Tensor {
  const [k, m] = x.shape;
  return product(x, dOut, { m, n: dOut.shape[1]!, k, transposeA: true, columnSums: true, ...extras });
}

function product(a: tf.Tensor, b: tf.Tensor, spec: Product): tf.Tensor {
  const out = kernels().empty([spec.columnSums ? spec.m + 1 : spec.m, spec.n]);
  kernels().product(a, b, out, spec);
  return out;
}
