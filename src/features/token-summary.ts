// What a codebook keeps of the segments that it was fitted on.
import { range, sum } from '../common/arrays.ts';
import type { History } from '../market/history.ts';

export interface TokenSummary {
  /** The tokens that stand for at least one segment. */
  used: number;
  /** How many equally common tokens would carry as much information: the exponential of their entropy. */
  effective: number;
  /** For each of a segment's daily returns, oldest first: the share of its variance that the token explains. */
  kept: number[];
}

/** Over the segments that end in `cells`. `ids` holds each cell's token, out of `k`. */
export function summariseTokens(
  history: History,
  ids: Int32Array,
  cells: Int32Array,
  k: number,
  w: number,
): TokenSummary {
  const { carried, stocks } = history;
  const counts = new Float64Array(k);
  for (const cell of cells) counts[ids[cell]]++;
  const kept = range(0, w - 1).map((day) => {
    const [totals, back] = [new Float64Array(k), (w - 2 - day) * stocks];
    let squares = 0;
    for (let i = 0; i < cells.length; i++) {
      const change = carried[cells[i] - back] / carried[cells[i] - back - stocks] - 1;
      totals[ids[cells[i]]] += change;
      squares += change * change;
    }
    const ofMean = sum(totals) ** 2 / cells.length;
    const ofTokens = sum(totals.map((total, token) => total ** 2 / (counts[token] || 1)));
    return squares > ofMean ? (ofTokens - ofMean) / (squares - ofMean) : 0;
  });
  return { used: counts.filter(Boolean).length, effective: Math.exp(entropyOf(counts)), kept };
}

/** In nats. It is the cross-entropy loss of knowing only how common each class is. */
export function entropyOf(counts: Float64Array): number {
  const total = sum(counts);
  return sum(counts.map((count) => count && (count / total) * Math.log(total / count)));
}
