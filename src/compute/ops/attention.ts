import { KEEP_ALL } from '../dropout.ts';
import { kernels, type Attention } from '../kernels.ts';
import type * as tf from '../tf.ts';
import { differentiable } from './differentiable.ts';

/** Per head and group, Drop(softmax(scale·QKᵀ))·V, from qkv [rows, 3d] to [rows, d]. The scale defaults to 1/√(d/heads). */
export function attention(
  qkv: tf.Tensor,
  options: Pick<Attention, 'heads' | 'length'> & Partial<Attention>,
): tf.Tensor {
  const [rows, columns] = qkv.shape;
  const spec = { causal: false, mask: KEEP_ALL, scale: (columns / 3 / options.heads) ** -0.5, ...options };
  return differentiable(
    { qkv },
    () => {
      const out = kernels().empty([rows, columns / 3]);
      kernels().attention(qkv, out, spec);
      return spec.groups ? [out, qkv, spec.groups] : [out, qkv];
    },
    (dOut, [qkv, groups]) => ({
      qkv: () => {
        const dQkv = kernels().empty(qkv.shape);
        kernels().attentionGradient(qkv, dOut, dQkv, { ...spec, groups });
        return dQkv;
      },
    }),
  );
}

/** The `groups` table for consecutive groups of these sizes. Any rows left over stand alone. */
export function groupTable(sizes: number[], rows: number): Int32Array {
  const table = new Int32Array(2 * rows);
  for (let group = 0, first = 0; first < rows; group++) {
    const end = first + (sizes[group] ?? 1);
    for (let row = first; row < end; row++) {
      table[2 * row] = first;
      table[2 * row + 1] = end;
    }
    first = end;
  }
  return table;
}
