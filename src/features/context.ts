// g[i] = Σ_j α[i,j]·z[j], with α[i,·] = softmax(−‖e[i] − e[j]‖²/τ) over the day's members. The term ‖e[i]‖² cancels
// in the softmax, which leaves attention with queries [2e/τ, 1], keys [e, −‖e‖²/τ] and values z.
import { chunks, range, sum } from '../common/arrays.ts';
import { take } from '../compute/kernels.ts';
import { attention, groupTable } from '../compute/ops/index.ts';
import * as tf from '../compute/tf.ts';
import type { Embeddings } from './embeddings.ts';
import type { Points } from './segments.ts';
import { shareOut } from './threads.ts';

const BLOCK_ROWS = 2 ** 15;

/** Something that mixes a block of days: this thread, or another. */
export type Mixer = { mixBlock: typeof mixBlock };

/** The context of each cell, from its vector z; both [T, N, width]. A stock that is no member keeps its own z. */
export async function globalContext(
  embeddings: Embeddings,
  z: Points,
  tau: number,
  helpers: Mixer[] = [],
): Promise<Float32Array> {
  const { stocks, members } = embeddings;
  const context = z.values.slice();
  const size = 4 * Math.ceil(Math.max(embeddings.rank + 1, z.width) / 4);
  const blocks = chunks(range(0, members.length / stocks), Math.ceil(BLOCK_ROWS / stocks));

  await shareOut(blocks, [...helpers, { mixBlock }], async (days, thread) => {
    const cells: number[] = [];
    const daySizes = [];
    for (const day of days) {
      const before = cells.length;
      for (let cell = day * stocks; cell < (day + 1) * stocks; cell++) if (members[cell]) cells.push(cell);
      if (cells.length > before) daySizes.push(cells.length - before);
    }
    if (!cells.length) return;
    const mixed = await thread.mixBlock(pack(embeddings, z, tau, cells, size), daySizes, stocks);
    for (let row = 0; row < cells.length; row++) {
      for (let c = 0; c < z.width; c++) context[cells[row] * z.width + c] = mixed[row * size + c];
    }
  });
  return context;
}

/** Attention within each day, over rows of [query | key | value]. */
export function mixBlock(qkv: Float32Array, daySizes: number[], stocks: number) {
  const rows = sum(daySizes);
  return take(
    tf.tidy(() => {
      const groups = tf.tensor(groupTable(daySizes, rows), [rows, 2]);
      return attention(tf.tensor(qkv, [rows, qkv.length / rows]), { heads: 1, length: stocks, groups, scale: 1 });
    }),
  );
}

function pack({ rank, vectors }: Embeddings, z: Points, tau: number, cells: number[], size: number): Float32Array {
  const qkv = new Float32Array(cells.length * 3 * size);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    const query = 3 * row * size;
    let squares = 0;
    for (let c = 0; c < rank; c++) {
      const e = vectors[cell * rank + c];
      qkv[query + c] = (2 * e) / tau;
      qkv[query + size + c] = e;
      squares += e * e;
    }
    qkv[query + rank] = 1;
    qkv[query + size + rank] = -squares / tau;
    for (let c = 0; c < z.width; c++) qkv[query + 2 * size + c] = z.values[cell * z.width + c];
  }
  return qkv;
}
