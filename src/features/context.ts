// g[i] = Σ_j α[i,j]·z[j], with α[i,·] = softmax(−‖e[i] − e[j]‖²/τ) over the day's members. The term ‖e[i]‖² cancels
// in the softmax, which leaves attention with queries [2e/τ, 1], keys [e, −‖e‖²/τ] and values z.
import { take } from '../compute/kernels.ts';
import { attention, groupTable } from '../compute/ops/index.ts';
import * as tf from '../compute/tf.ts';
import type { Embeddings } from './embeddings.ts';
import type { Points } from './segments.ts';

const BLOCK_ROWS = 2 ** 15;

/** The context of each cell, from its vector z; both [T, N, width]. A stock that is no member keeps its own z. */
export async function globalContext(embeddings: Embeddings, z: Points, tau: number): Promise<Float32Array> {
  const { stocks, members } = embeddings;
  const context = z.values.slice();
  const blockCells = stocks * Math.ceil(BLOCK_ROWS / stocks);
  const size = 4 * Math.ceil(Math.max(embeddings.rank + 1, z.width) / 4);

  for (let from = 0; from < members.length; from += blockCells) {
    const cells: number[] = [];
    const daySizes = [];
    for (let start = from; start < Math.min(from + blockCells, members.length); start += stocks) {
      const before = cells.length;
      for (let cell = start; cell < start + stocks; cell++) if (members[cell]) cells.push(cell);
      if (cells.length > before) daySizes.push(cells.length - before);
    }
    if (!cells.length) continue;

    const table = groupTable(daySizes, cells.length);
    const mixed = await take(
      tf.tidy(() => {
        const qkv = tf.tensor(pack(embeddings, z, tau, cells, size), [cells.length, 3 * size]);
        return attention(qkv, { heads: 1, length: stocks, groups: tf.tensor(table, [cells.length, 2]), scale: 1 });
      }),
    );
    for (let row = 0; row < cells.length; row++) {
      for (let c = 0; c < z.width; c++) context[cells[row] * z.width + c] = mixed[row * size + c];
    }
  }
  return context;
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
