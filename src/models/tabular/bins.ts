// Each column cut into at most 255 bins with about as many samples in each, and one more for missing values.
import { BinnedSamples, BINS, MISSING_BIN, STRIP } from '../../compute/trees/samples.ts';
import { sortedValues, type Column, type Samples } from './table.ts';

const BLOCK_ROWS = 512;

/** A value is in the first bin whose edge is not below it. */
export async function binSamples(columns: Column[], { rows, labels }: Samples) {
  const edges = sortedValues(columns, rows).map(edgesOf);
  const samples = await BinnedSamples.allocate(rows.length, columns.length);
  samples.labels.set(labels);
  for (let from = 0; from < rows.length; from += BLOCK_ROWS) {
    const block = rows.subarray(from, from + BLOCK_ROWS);
    columns.forEach((column, c) => writeBins(column, block, edges[c], samples.bins, samples.startOf(c) + STRIP * from));
  }
  return { samples, edges };
}

/** Edges lie halfway between two values. A value that alone would fill a bin gets its own. */
function edgesOf(sorted: Float32Array): Float64Array {
  const starts = [];
  for (let i = 0; i < sorted.length; i++) if (sorted[i] !== sorted[i - 1]) starts.push(i);
  const edges = new Float64Array(BINS).fill(Infinity);
  for (let value = 1, bin = 0, first = 0; value < starts.length && bin < MISSING_BIN - 1; value++) {
    const [start, end, binsLeft] = [starts[value], starts[value + 1] ?? sorted.length, MISSING_BIN - bin];
    const isFull = Math.max(start - first, end - start) >= (sorted.length - first) / binsLeft;
    if (!isFull && starts.length - value >= binsLeft) continue;
    edges[bin++] = (sorted[start - 1] + sorted[start]) / 2;
    first = start;
  }
  return edges;
}

function writeBins(column: Column, rows: Int32Array, edges: Float64Array, bins: Uint8Array, at: number): void {
  const { values, width, offset } = column;
  for (let i = 0; i < rows.length; i++, at += STRIP) {
    const value = values[rows[i] * width + offset];
    let bin = 0;
    for (let step = BINS / 2; step; step >>= 1) bin += step & -Number(edges[bin + step - 1] < value);
    bins[at] = Number.isNaN(value) ? MISSING_BIN : bin;
  }
}
