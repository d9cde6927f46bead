// How a batch is cut into pieces. The cut never depends on the number of threads, so results do not either.
import { evenParts } from '../common/arrays.ts';
import { InputError } from '../common/errors.ts';
import * as tf from '../compute/tf.ts';
import type { Network } from '../models/contract.ts';
import { LOOSE_GROUP } from './batches.ts';
import { sizeOf, type Group } from './pieces.ts';

/** Numbers in a piece's widest tensor. On Wasm a piece then works within the processor's caches. */
const PIECE_FLOATS = { wasm: 160_000, webgpu: 2 ** 24 };
/** WebGPU's default limit on a buffer that a shader reads. */
const MOST_FLOATS = 2 ** 25;
/** A batch that cannot be cut holds some 30 tensors of that width at once, and Wasm's heap ends at 4 GB. */
const MOST_UNCUT_FLOATS = 2e7;

export interface PieceSizes {
  /** The most samples in a piece of more than one group. */
  capacity: number;
  /** On a GPU smaller pieces are padded to this size, so that its pool of buffers stops growing after the first step. */
  padded?: number;
}

/** For batches of up to `batch` samples, in a market of this many stocks. */
export function pieceSizes(network: Network, batch: number, stocks: number): PieceSizes {
  if (network.batchStatistics) return { capacity: Math.max(batch, LOOSE_GROUP) };
  const whole = network.crossStock ? stocks : LOOSE_GROUP;
  const most = Math.floor(MOST_FLOATS / network.widest);
  if (whole > most) {
    throw new InputError(
      `A network of this size takes up to ${most} stocks at once, and this run has ${whole}. ` +
        'Keep fewer stocks, or choose a smaller network.',
    );
  }
  if (tf.getBackend() === 'wasm') return { capacity: Math.floor(PIECE_FLOATS.wasm / network.widest) };
  const capacity = Math.min(batch, Math.floor(PIECE_FLOATS.webgpu / network.widest));
  return { capacity, padded: capacity };
}

/** The most samples that a network takes in one batch. */
export function largestBatch(network: Network): number {
  return network.batchStatistics ? Math.floor(MOST_UNCUT_FLOATS / network.widest) : Infinity;
}

/** Runs of whole groups: as few as fit on a GPU, and otherwise a power of two of them, which threads share evenly. */
export function cut(groups: Group[], { capacity, padded }: PieceSizes): Group[][] {
  if (padded) return pack(groups, capacity);
  for (let count = 1; ; count *= 2) {
    const parts = evenParts(groups, Math.min(count, groups.length));
    if (parts.every((part) => part.length === 1 || sizeOf(part) <= capacity)) return parts;
  }
}

function pack(groups: Group[], capacity: number): Group[][] {
  const parts: Group[][] = [];
  let room = 0;
  for (const group of groups) {
    if (group.length > room) [parts[parts.length], room] = [[], capacity];
    parts.at(-1)!.push(group);
    room -= group.length;
  }
  return parts;
}
