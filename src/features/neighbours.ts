import { range } from '../common/arrays.ts';
import type { Embeddings } from './embeddings.ts';
import { squaredDistance } from './segments.ts';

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
