// A network's weights travel, and are optimised, as one flat vector. These convert to and from separate tensors.
import { sum } from '../common/arrays.ts';
import { kernels } from './kernels.ts';
import type * as tf from './tf.ts';

export function unflatten(flat: tf.Tensor, shapes: number[][]): tf.Tensor[] {
  let offset = 0;
  return shapes.map((shape) => {
    const part = kernels().empty(shape);
    kernels().copy(flat, offset, part, 0, part.size);
    offset += part.size;
    return part;
  });
}

export function flatten(parts: tf.Tensor[]): tf.Tensor {
  const flat = kernels().empty([sum(parts.map((part) => part.size))]);
  let offset = 0;
  for (const part of parts) {
    kernels().copy(part, 0, flat, offset, part.size);
    offset += part.size;
  }
  return flat;
}
