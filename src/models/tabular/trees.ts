// Gradient-boosted trees on the log loss, grown leaf by leaf from histograms, as in LightGBM (Ke et al., 2017).
import { sum } from '../../common/arrays.ts';
import { BINS, MISSING_BIN, type BinnedSamples } from '../../compute/trees/samples.ts';
import type { Study } from '../study.ts';
import { binSamples } from './bins.ts';
import { baseRate, sigmoid, tableOf, trainingSamples, type Column, type Samples } from './table.ts';
import type { Boosting, TreeSettings } from './tabular.model.ts';

/** LightGBM's. */
const LEAST_HESSIAN = 1e-3;
/** A difference in gain below this counts as none. */
const ROUNDING = 1e-9;

/**
 * A forest is stored as one array of nodes with these fields. A leaf has the column −1, and its value in place of a
 * threshold. The right child follows the left, and a root also says where the next tree begins.
 */
const [COLUMN, THRESHOLD, MISSING_LEFT, LEFT, GAIN, NEXT_TREE, NODE_SIZE] = [0, 1, 2, 3, 4, 5, 6];

interface Leaf {
  node: number;
  /** Its range of the samples' `rows`. */
  from: number;
  to: number;
  gradient: number;
  hessian: number;
  histograms: Float64Array;
  best: { gain: number; column: number; lastBin: number; missingLeft: number };
}

export async function fit(study: Study<TreeSettings>) {
  const columns = await tableOf(study);
  const forest = await study.learn('trees', () => boost(columns, trainingSamples(study), study.settings));
  const gains = gainsOf(forest, columns.length);
  const features = columns.map(({ name }, c) => ({ name, value: gains[c] / (sum(gains) || 1) }));
  study.explanation = { kind: 'importances', features };
  return (cell: number) => predict(forest, columns, cell);
}

export function predict(forest: Float64Array, columns: Column[], row: number): number {
  let logit = 0;
  // Every link points forward, so that a damaged forest cannot keep this from ending.
  const after = (node: number, link: number) => (link > node ? link : Infinity);
  for (let root = 0; root < forest.length; root = after(root, forest[root + NEXT_TREE])) {
    let node = root;
    while (forest[node + COLUMN] >= 0) {
      const { values, width, offset } = columns[forest[node + COLUMN]];
      const value = values[row * width + offset];
      const goesLeft = Number.isNaN(value) ? forest[node + MISSING_LEFT] : value <= forest[node + THRESHOLD];
      node = after(node, forest[node + LEFT] + (goesLeft ? 0 : NODE_SIZE));
    }
    logit += forest[node + THRESHOLD];
  }
  return sigmoid(logit);
}

/** The total gain of each column's splits. */
export function gainsOf(forest: Float64Array, columns: number): Float64Array {
  const gains = new Float64Array(columns);
  for (let node = 0; node < forest.length; node += NODE_SIZE) {
    if (forest[node + COLUMN] >= 0) gains[forest[node + COLUMN]] += forest[node + GAIN];
  }
  return gains;
}

/** The first tree is one leaf, which holds the log odds of the base rate. */
export async function boost(columns: Column[], given: Samples, settings: Boosting): Promise<Float64Array> {
  const { samples, edges } = await binSamples(columns, given);
  const { rows, odds } = samples;
  const rate = baseRate(given);
  const forest = [-1, Math.log(rate / (1 - rate)), 0, 0, 0, NODE_SIZE];
  odds.fill(rate / (1 - rate));
  const histograms = Array.from({ length: settings.leaves }, () => new Float64Array(columns.length * BINS * 2));
  for (let tree = 0; tree < settings.trees; tree++) {
    const root = forest.length;
    for (let row = 0; row < rows.length; row++) rows[row] = row;
    const leaves = growTree(samples, edges, settings, histograms, forest);
    forest[root + NEXT_TREE] = forest.length;
    for (const { node, from, to, gradient, hessian } of leaves) {
      forest[node + THRESHOLD] = leaves.length > 1 ? (-settings.shrinkage * gradient) / hessian : 0;
      const factor = Math.exp(forest[node + THRESHOLD]);
      for (let i = from; i < to; i++) odds[rows[i]] *= factor;
    }
  }
  return Float64Array.from(forest);
}

/** Adds a tree's nodes to the forest, always splitting the leaf that gains most. `buffers` has room for every leaf. */
function growTree(
  samples: BinnedSamples,
  edges: Float64Array[],
  { leafSamples }: Boosting,
  buffers: Float64Array[],
  forest: number[],
): Leaf[] {
  const fill = (buffer: Float64Array, from: number, to: number) => {
    buffer.set(samples.histograms(from, to).subarray(0, buffer.length));
    return buffer;
  };
  const ofRoot = fill(buffers[0], 0, samples.count);
  const hasMissing = edges.map((_, column) => ofRoot[2 * (column * BINS + MISSING_BIN) + 1] > 0);
  const addLeaf = (from: number, to: number, histograms: Float64Array): Leaf => {
    const node = forest.push(-1, 0, 0, 0, 0, 0) - NODE_SIZE;
    return { node, from, to, histograms, ...searchSplits(histograms, to - from, leafSamples, hasMissing) };
  };

  const leaves = [addLeaf(0, samples.count, ofRoot)];
  while (leaves.length < buffers.length) {
    const parent = leaves.reduce((most, leaf) => (leaf.best.gain > most.best.gain ? leaf : most));
    const { node, from, to, histograms: larger, best } = parent;
    if (!best.gain) break;
    const middle = samples.partition(from, to, best.column, best.lastBin, best.missingLeft);
    best.gain *= Number(from < middle && middle < to); // only rounding can leave a side empty
    if (!best.gain) continue;
    forest.splice(
      node,
      NEXT_TREE,
      best.column,
      edges[best.column][best.lastBin],
      best.missingLeft,
      forest.length,
      best.gain,
    );

    // The larger side's histograms are the parent's less the smaller side's.
    const leftIsSmaller = middle - from < to - middle;
    const smaller = fill(buffers[leaves.length], leftIsSmaller ? from : middle, leftIsSmaller ? middle : to);
    for (let i = 0; i < larger.length; i++) larger[i] -= smaller[i];
    leaves[leaves.indexOf(parent)] = addLeaf(from, middle, leftIsSmaller ? smaller : larger);
    leaves.push(addLeaf(middle, to, leftIsSmaller ? larger : smaller));
  }
  return leaves;
}

/** A leaf's sums, and its best split. As in LightGBM, a bin's samples are counted by its share of the hessian. */
function searchSplits(sums: Float64Array, count: number, leafSamples: number, hasMissing: boolean[]) {
  let gradient = 0;
  let hessian = 0;
  for (let bin = 0; bin < BINS; bin++) {
    gradient += sums[2 * bin];
    hessian += sums[2 * bin + 1];
  }
  const [unsplit, toSamples] = [(gradient * gradient) / hessian, count / hessian];
  const best = { gain: 0, column: 0, lastBin: 0, missingLeft: 0 };
  let toBeat = unsplit + ROUNDING;
  for (let column = 0, start = 0; start < sums.length; column++, start += 2 * BINS) {
    const anyMissing = hasMissing[column];
    // One side grows bin by bin, first downwards and then upwards. Missing values stay on the other side.
    for (let step = -1; step <= (anyMissing ? 1 : -1); step += 2) {
      const end = step < 0 ? 0 : MISSING_BIN;
      for (let bin = step < 0 ? MISSING_BIN - 1 : 0, g = 0, h = 0, n = 0; bin !== end; bin += step) {
        const added = sums[start + 2 * bin + 1];
        g += sums[start + 2 * bin];
        h += added;
        n += (added * toSamples + 0.5) | 0;
        if (n < leafSamples || h < LEAST_HESSIAN) continue;
        const otherG = gradient - g;
        const otherH = hessian - h;
        if (count - n < leafSamples || otherH < LEAST_HESSIAN) break;
        if (g * g * otherH + otherG * otherG * h <= toBeat * h * otherH) continue;
        best.gain = (g * g) / h + (otherG * otherG) / otherH - unsplit;
        best.column = column;
        best.lastBin = step < 0 ? bin - 1 : bin;
        // If no sample lacks a value, one that is missing later goes to the larger side.
        best.missingLeft = Number(anyMissing ? step < 0 : otherH > h);
        toBeat = unsplit + best.gain + ROUNDING;
      }
    }
  }
  return { gradient, hessian, best };
}
