// Which samples make up each batch of an epoch.
import { chunks, evenParts, joinCells, range, sum } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import type { Network, Recipe } from '../models/contract.ts';
import { sizeOf, type Group } from './pieces.ts';

/** Samples that do not attend to one another are still handled in groups, of at most this many. */
export const INDEPENDENT_GROUP = 16;
/** A batch that cannot be cut holds some 30 of its widest tensors at once, and Wasm's heap ends at 4 GB. */
const MOST_UNCUT_FLOATS = 2e7;
const STRETCH_WINDOWS = 5;

export interface BatchSampler {
  /** In each epoch. */
  batches: number;
  /** The samples in the largest batch. */
  largest: number;
  epoch(seed: number, epoch: number): Group[][];
}

/** `days` holds each training day's samples, in a market of this many stocks. */
export function samplerFor(network: Network, recipe: Recipe, days: Group[], stocks: number): BatchSampler {
  const { batch, epochSamples = Infinity } = recipe;
  if ('days' in batch && network.crossStock) {
    if (!batch.stocks) return wholeDays(days, batch.days);
    return sampledStocks(days, stocks, network.length, { days: batch.days, stocks: batch.stocks }, epochSamples);
  }
  const sizeOfDays = (count: number, most = Infinity) =>
    Math.min(count * most, Math.ceil((count * sizeOf(days)) / days.length));
  const size = 'samples' in batch ? batch.samples : sizeOfDays(batch.days, batch.stocks);
  const most = network.batchStatistics ? Math.floor(MOST_UNCUT_FLOATS / network.widest) : Infinity;
  return independentSamples(joinCells(days), Math.min(size, most), epochSamples);
}

function wholeDays(days: Group[], size: number): BatchSampler {
  return {
    batches: Math.ceil(days.length / size),
    largest: sizeOf(days.toSorted((a, b) => b.length - a.length).slice(0, size)),
    epoch: (seed, epoch) => chunks(new Random(seed, epoch).shuffled(days), size),
  };
}

/**
 * Each day of a batch brings a few of its stocks. A stock's windows on neighbouring days overlap almost wholly, so an epoch
 * first takes every Lth day of each stock, then the days halfway between, and so on until it has its samples.
 */
function sampledStocks(
  days: Group[],
  stocks: number,
  length: number,
  batch: Record<'days' | 'stocks', number>,
  most: number,
): BatchSampler {
  const turns = spreadOut(length);
  const blocksIn = (day: Group) => Math.ceil(day.length / batch.stocks);
  const groups = Math.ceil(sum(days.map(blocksIn)) * Math.min(1, most / sizeOf(days)));
  return {
    batches: Math.ceil(groups / batch.days),
    largest: batch.days * Math.min(batch.stocks, Math.max(...days.map((day) => day.length))),
    epoch(seed, epoch) {
      const random = new Random(seed, epoch);
      const byTurn = turns.map((): (() => Group)[] => []);
      // Stocks keep their company, and their place among the turns, for a few windows' length.
      for (const stretch of chunks(days, STRETCH_WINDOWS * length)) {
        // Only those that are active take part, so that a later listing changes nothing.
        const present = new Set(joinCells(stretch).map((cell) => cell % stocks));
        const places = new Int32Array(stocks);
        random.shuffled([...present]).forEach((stock, place) => (places[stock] = place));
        const phase = random.below(length);
        stretch.forEach((day, index) => {
          let blocks: number[][] | undefined;
          const split = () =>
            evenParts(
              [...day].sort((a, b) => places[a % stocks] - places[b % stocks]),
              blocksIn(day),
            );
          for (let block = 0; block < blocksIn(day); block++) {
            byTurn[turns[(index + phase + block) % length]].push(() => Int32Array.from((blocks ??= split())[block]));
          }
        });
      }
      const drawn: Group[] = [];
      for (const turn of byTurn) {
        if (drawn.length < groups)
          for (const make of random.shuffled(turn).slice(0, groups - drawn.length)) drawn.push(make());
      }
      return chunks(drawn, batch.days);
    },
  };
}

/** For each of `count` places on a circle, its turn, such that each next place is as far as can be from those taken. */
function spreadOut(count: number): number[] {
  const taken = [0];
  const room = (place: number) =>
    Math.min(...taken.map((other) => Math.min(Math.abs(place - other), count - Math.abs(place - other))));
  while (taken.length < count)
    taken.push(range(0, count).reduce((best, place) => (room(place) > room(best) ? place : best)));
  return range(0, count).map((place) => taken.indexOf(place));
}

function independentSamples(cells: Int32Array, size: number, most: number): BatchSampler {
  const count = Math.min(most, cells.length);
  const draw = (random: Random) => Int32Array.from(random.shuffled([...cells]).slice(0, count));
  return {
    batches: Math.ceil(count / size),
    largest: Math.min(size, count),
    epoch: (seed, epoch) => slices(draw(new Random(seed, epoch)), size).map(inGroups),
  };
}

/** Groups for samples that do not attend to one another. */
export function inGroups(cells: Int32Array): Group[] {
  return slices(cells, INDEPENDENT_GROUP);
}

function slices(cells: Int32Array, size: number): Int32Array[] {
  return range(0, Math.ceil(cells.length / size)).map((index) => cells.subarray(index * size, (index + 1) * size));
}
