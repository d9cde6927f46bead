import type { History } from '../market/history.ts';
import type { Split } from '../market/split.ts';
import { NearestSearch } from './nearest.ts';
import { segmentsAt, squaredDistance, type SegmentKind } from './segments.ts';

const BLOCK_CELLS = 2 ** 17;

export interface Tokens {
  /** [k, w − 1]. Price ratios are less 1. */
  centroids: Float32Array;
  /** Each cell's nearest centroid, [T, N]. −1 until its stock has w prices. */
  ids: Int32Array;
  /** From the training segments to their centroids. */
  meanSquaredDistance: number;
}

/** Snaps every segment to its centroid. */
export async function tokenise(
  history: History,
  centroids: Float32Array,
  w: number,
  split: Split,
  kind: SegmentKind,
): Promise<Tokens> {
  const { days, stocks, listed } = history;
  const ids = new Int32Array(days * stocks).fill(-1);
  let [error, trained] = [0, 0];
  for (let from = 0; from < ids.length; from += BLOCK_CELLS) {
    const cells = new Int32Array(Math.min(BLOCK_CELLS, ids.length - from)).map((_, row) => from + row);
    const segments = segmentsAt(history, cells, w, kind);
    const search = new NearestSearch(segments);
    const nearest = await search.among(centroids).finally(() => search.dispose());
    for (let row = 0, cell = from; row < cells.length; row++, cell++) {
      const day = Math.floor(cell / stocks);
      if (day - listed[cell % stocks] < w - 1) continue;
      ids[cell] = nearest[row];
      if (day < split.first || day >= split.validation || !history.priced(cell)) continue;
      error += squaredDistance(segments.values, row, centroids, nearest[row], w - 1);
      trained++;
    }
  }
  return { centroids, ids, meanSquaredDistance: error / trained };
}

/** Each cell's centroid, [T, N, w − 1]. Zeros where it has none. */
export function tokenVectors({ centroids, ids }: Tokens, w: number): Float32Array {
  const width = w - 1;
  const vectors = new Float32Array(ids.length * width);
  for (let cell = 0; cell < ids.length; cell++) {
    if (ids[cell] < 0) continue;
    for (let c = 0; c < width; c++) vectors[cell * width + c] = centroids[ids[cell] * width + c];
  }
  return vectors;
}
