// From cells to the plain arrays that a network reads. Windows exist for one piece of one batch at a time.
import { joinCells, sum } from '../common/arrays.ts';
import type { History } from '../market/history.ts';
import type { Inputs } from '../models/contract.ts';

/** Cells that go through a network together: the active stocks of one day, or a few samples that do not see one another. */
export type Group = Int32Array;

export interface Piece {
  /** [S, L, C] */
  windows: Float32Array;
  /** [S]: 1 up, 0 down, −1 not trained on. */
  labels: Int32Array;
  /** [S, L]: the token of the day after each row, or −1. */
  nextTokens?: Int32Array;
  groupSizes: number[];
  /** Seeds its dropout. */
  seed: number;
}

/** What a network's samples are made from. */
export interface SampleData {
  history: History;
  /** [T, N] */
  labels: Int8Array;
  inputs: Inputs;
  length: number;
}

export const sizeOf = (groups: Group[]) => sum(groups.map((group) => group.length));

/** Rows after the groups' own, up to `padded`, are padding that no loss reads. */
export function gather(data: SampleData, groups: Group[], seed: number, padded = 0): Piece {
  const { history, inputs, length } = data;
  const size = Math.max(padded, sizeOf(groups));
  const { stocks } = history;
  const { perStock, perDay } = inputs;
  const channels = perStock.width + (perDay?.width ?? 0);
  const windows = new Float32Array(size * length * channels);

  joinCells(groups).forEach((last, sample) => {
    for (let step = 0; step < length; step++) {
      const row = sample * length + step;
      const cell = last - (length - 1 - step) * stocks;
      if (cell < 0) continue;
      copy(perStock.values, cell * perStock.width, windows, row * channels, perStock.width);
      if (perDay) {
        const day = Math.floor(cell / stocks);
        copy(perDay.values, day * perDay.width, windows, row * channels + perStock.width, perDay.width);
      }
    }
  });
  return { windows, ...gatherTargets(data, groups, size), seed };
}

/** A piece of `size` samples, without its windows. */
export function gatherTargets(data: SampleData, groups: Group[], size: number) {
  const { history, length } = data;
  const { tokens } = data.inputs;
  const labels = new Int32Array(size).fill(-1);
  const nextTokens = tokens && new Int32Array(size * length).fill(-1);
  joinCells(groups).forEach((last, sample) => {
    labels[sample] = data.labels[last];
    if (!nextTokens || labels[sample] < 0) return;
    for (let step = 0; step < length; step++) {
      const next = last - (length - 2 - step) * history.stocks;
      if (next >= history.stocks && history.priced(next)) nextTokens[sample * length + step] = tokens[next];
    }
  });
  return { labels, nextTokens, groupSizes: groups.map((group) => group.length) };
}

/** How many terms each of the two losses averages over. */
export interface Counts {
  tokens: number;
  labels: number;
}

export function countTargets({ history, labels, length }: SampleData, groups: Group[]): Counts {
  const counts = { tokens: 0, labels: 0 };
  for (const cell of joinCells(groups)) {
    if (labels[cell] < 0) continue;
    counts.labels++;
    for (let back = 0; back < length; back++) if (history.priced(cell - (back - 1) * history.stocks)) counts.tokens++;
  }
  return counts;
}

/** Faster than `set` and `subarray` for short rows. */
function copy(from: Float32Array, start: number, to: Float32Array, offset: number, count: number): void {
  for (let i = 0; i < count; i++) to[offset + i] = from[start + i];
}
