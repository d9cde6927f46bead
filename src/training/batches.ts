import { chunks, joinCells, range } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import type { Recipe } from '../models/contract.ts';
import { sizeOf, type Group } from './pieces.ts';

/** Samples that do not see one another still travel in groups, of at most this many. */
export const LOOSE_GROUP = 16;

/** Deals the training days into an epoch's batches. */
export class Dealer {
  readonly batches: number;
  /** The samples in the largest batch that can be dealt. */
  readonly largest: number;
  /** Samples in a batch, when they are drawn from all days. */
  private readonly loose?: number;

  constructor(
    private readonly days: Group[],
    private readonly batch: Recipe['batch'],
    crossStock = false,
    /** Caps a batch that is drawn from all days. */
    most = Infinity,
  ) {
    const samples = sizeOf(days);
    if ('days' in batch && crossStock) {
      this.batches = Math.ceil(days.length / batch.days);
      this.largest = sizeOf(days.toSorted((a, b) => b.length - a.length).slice(0, batch.days));
    } else {
      this.loose = Math.min(most, 'samples' in batch ? batch.samples : Math.ceil((batch.days * samples) / days.length));
      this.batches = Math.ceil(samples / this.loose);
      this.largest = Math.min(this.loose, samples);
    }
  }

  deal(seed: number, epoch: number): Group[][] {
    const random = new Random(seed, epoch);
    if (!this.loose) return chunks(random.shuffled(this.days), (this.batch as { days: number }).days);
    const cells = Int32Array.from(random.shuffled([...joinCells(this.days)]));
    return slices(cells, this.loose).map(loosen);
  }
}

export function loosen(cells: Int32Array): Group[] {
  return slices(cells, LOOSE_GROUP);
}

function slices(cells: Int32Array, size: number): Int32Array[] {
  return range(0, Math.ceil(cells.length / size)).map((index) => cells.subarray(index * size, (index + 1) * size));
}
