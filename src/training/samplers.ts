// Which samples make up each batch of an epoch.
import { chunks, joinCells, range } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import type { Network, Recipe } from '../models/contract.ts';
import { sizeOf, type Group } from './pieces.ts';

/** Samples that do not attend to one another are still handled in groups, of at most this many. */
export const INDEPENDENT_GROUP = 16;
/** A batch that cannot be cut holds some 30 of its widest tensors at once, and Wasm's heap ends at 4 GB. */
const MOST_UNCUT_FLOATS = 2e7;

export interface BatchSampler {
  /** In each epoch. */
  batches: number;
  /** The samples in the largest batch. */
  largest: number;
  epoch(seed: number, epoch: number): Group[][];
}

/** `days` holds each training day's samples. */
export function samplerFor(network: Network, days: Group[], batch: Recipe['batch']): BatchSampler {
  if ('days' in batch && network.crossStock) return wholeDays(days, batch.days);
  const size = 'samples' in batch ? batch.samples : Math.ceil((batch.days * sizeOf(days)) / days.length);
  const most = network.batchStatistics ? Math.floor(MOST_UNCUT_FLOATS / network.widest) : Infinity;
  return independentSamples(joinCells(days), Math.min(size, most));
}

function wholeDays(days: Group[], size: number): BatchSampler {
  return {
    batches: Math.ceil(days.length / size),
    largest: sizeOf(days.toSorted((a, b) => b.length - a.length).slice(0, size)),
    epoch: (seed, epoch) => chunks(new Random(seed, epoch).shuffled(days), size),
  };
}

function independentSamples(cells: Int32Array, size: number): BatchSampler {
  return {
    batches: Math.ceil(cells.length / size),
    largest: Math.min(size, cells.length),
    epoch: (seed, epoch) => slices(Int32Array.from(new Random(seed, epoch).shuffled([...cells])), size).map(inGroups),
  };
}

/** Groups for samples that do not attend to one another. */
export function inGroups(cells: Int32Array): Group[] {
  return slices(cells, INDEPENDENT_GROUP);
}

function slices(cells: Int32Array, size: number): Int32Array[] {
  return range(0, Math.ceil(cells.length / size)).map((index) => cells.subarray(index * size, (index + 1) * size));
}
