import { chunks, range } from '../common/arrays.ts';
import { kernels, take } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';
import type { Embeddings } from './embeddings.ts';
import { squaredDistance } from './segments.ts';

/** The most distances that are held at once. */
const BLOCK_FLOATS = 2 ** 22;

export interface Neighbour {
  stock: number;
  /** Euclidean. */
  distance: number;
}

/** The members of a day, which counts from the embeddings' first. */
export function membersOn({ stocks, members }: Embeddings, day: number): number[] {
  return range(0, stocks).filter((stock) => members[day * stocks + stock]);
}

/** The other members of a day, nearest first. None if the stock is no member. */
export function neighboursOf(embeddings: Embeddings, day: number, stock: number): Neighbour[] {
  const { stocks, rank, vectors, members } = embeddings;
  const start = day * stocks;
  if (!members[start + stock]) return [];
  const distanceTo = (other: number) =>
    Math.sqrt(squaredDistance(vectors, start + stock, vectors, start + other, rank));
  return membersOn(embeddings, day)
    .filter((other) => other !== stock)
    .map((other) => ({ stock: other, distance: distanceTo(other) }))
    .sort((a, b) => a.distance - b.distance);
}

/** For each stock, its `count` nearest in one day's embeddings, nearest first. None for a stock that is no member. */
export async function nearestOfAll(embeddings: Embeddings, count: number): Promise<Neighbour[][]> {
  const { stocks, rank, vectors, members } = embeddings;
  const origin = new Float32Array(rank);
  const squares = Float64Array.from(members, (member, stock) =>
    member ? squaredDistance(vectors, stock, origin, 0, rank) : Infinity,
  );
  const lists: Neighbour[][] = [];
  for (const block of chunks(range(0, stocks), Math.ceil(BLOCK_FLOATS / stocks))) {
    const dots = await dotProducts(vectors.subarray(block[0] * rank, (block.at(-1)! + 1) * rank), vectors, rank);
    block.forEach((stock, row) => {
      const nearest: Neighbour[] = [];
      for (let other = 0, limit = Infinity; other < stocks; other++) {
        const distance = squares[stock] + squares[other] - 2 * dots[row * stocks + other];
        if (distance >= limit || other === stock) continue;
        let place = Math.min(nearest.length, count - 1);
        for (; place > 0 && nearest[place - 1].distance > distance; place--) nearest[place] = nearest[place - 1];
        nearest[place] = { stock: other, distance };
        if (nearest.length === count) limit = nearest[count - 1].distance;
      }
      lists.push(nearest.map((near) => ({ stock: near.stock, distance: Math.sqrt(Math.max(0, near.distance)) })));
    });
  }
  return lists;
}

/** Of every row of `a` with every row of `b`, [rows of a, rows of b]. */
export function dotProducts(a: Float32Array, b: Float32Array, width: number): Promise<Float32Array> {
  const [m, n] = [a.length / width, b.length / width];
  return take(
    tf.tidy(() => {
      const out = kernels().empty([m, n]);
      kernels().product(tf.tensor(a, [m, width]), tf.tensor(b, [n, width]), out, { m, n, k: width, transposeB: true });
      return out;
    }),
  );
}
