// Did a stock's correlations with the others change between two windows? The market is removed in each window, and
// blocks of days are permuted between them. Days that lie in both windows cancel, so only the rest are compared.
import { evenParts, range } from '../../common/arrays.ts';
import { dotProducts } from '../../features/neighbours.ts';
import { residualReturns, returnsOf, totalsOf } from '../../features/steady.ts';
import type { History } from '../../market/history.ts';
import { testMeanDifference } from './permutation.ts';

/** Windows must differ by this many days for a test. */
export const FEWEST_DAYS = 5;
/** A window is cut into at most this many blocks, which keep nearby days, and so their volatility, together. */
const BLOCKS = 20;
/**
 * Volatility clusters outlast a block, so permutations understate the noise, and its deviation is widened by this
 * factor. It was chosen on simulated markets in which each stock has its own GARCH process.
 */
const WIDENING = 1.3;

/** Two windows of `span` days' returns, which end on the days before `first` and `second`. */
export interface Windows {
  first: number;
  second: number;
  span: number;
}

export interface Shift {
  stock: number;
  /** The root mean square change in its correlations with the other stocks. */
  size: number;
  /** The size that noise makes on average. */
  noise: number;
  p: number;
  /** The size above which p is under a level. */
  critical(level: number): number;
}

/** The stocks that can be compared, with their residual returns in each window. NaN where there is none. */
export function compareWindows(history: History, { first, second, span }: Windows) {
  const apart = Math.min(span, second - first);
  const ends = [first, second];
  const hasHalf = (row: Float64Array) => totalsOf(row).count >= row.length / 2;
  // A window may end with the prices, and then the last day's members stand.
  const members = range(0, history.stocks).filter((stock) =>
    ends.every((day) => history.member(Math.min(day, history.days - 1) * history.stocks + stock)),
  );
  const [early, late] = [first - span, second - apart].map((from) => returnsOf(history, members, from, from + apart));
  const traded = members.filter((_, i) => hasHalf(early[i]) && hasHalf(late[i]));
  const rows = ends.map((day) => residualReturns(history, traded, day - span, day));
  const kept = (_: unknown, i: number) => hasHalf(rows[0][i]) && hasHalf(rows[1][i]);
  return { apart, stocks: traded.filter(kept), before: rows[0].filter(kept), after: rows[1].filter(kept) };
}

/** Tests those of the `wanted` stocks that were members on both days, and traded on half the days that are compared. */
export async function testShifts(history: History, windows: Windows, wanted?: number[]): Promise<Shift[]> {
  const { apart, stocks, before, after } = compareWindows(history, windows);
  const [n, days] = [stocks.length, 2 * apart];
  if (n < 2) return [];

  // [days, n], scaled so that the mean product of two columns over either half is their correlation.
  const values = new Float32Array(days * n);
  stocks.forEach((_, i) => {
    [before[i].subarray(0, apart), after[i].subarray(-apart)].forEach((part, half) => {
      const { count, squares } = totalsOf(part);
      const scale = apart / Math.sqrt(count * squares);
      for (let t = 0; t < apart; t++) values[(half * apart + t) * n + i] = part[t] * scale || 0;
    });
  });
  const dayProducts = await dotProducts(values, values, n);
  const half = evenParts(range(0, apart), Math.min(apart, BLOCKS)).map(([start]) => start);
  const edges = [...half, ...half.map((start) => start + apart), days];

  const toSize = (squared: number) => (Math.sqrt(squared / (n - 1)) * apart) / windows.span;
  const own = new Float64Array(days);
  return stocks.flatMap((stock, i) => {
    if (wanted && !wanted.includes(stock)) return [];
    for (let t = 0; t < days; t++) own[t] = values[t * n + i];
    const test = testMeanDifference(blockProducts(own, dayProducts, edges), edges.length - 1, WIDENING);
    const critical = (level: number) => toSize(test.critical(level));
    return { stock, size: toSize(test.observed), noise: toSize(test.expected), p: test.p, critical };
  });
}

/**
 * A block's vector holds, for every other stock j, the mean of own[t]·x[t, j] over its days. The dot products of these
 * vectors follow from those of the days, Σ_j x[t, j]·x[u, j], so the work for a stock does not grow with the market.
 */
function blockProducts(own: Float64Array, dayProducts: Float32Array, edges: number[]): Float64Array {
  const [days, blocks] = [own.length, edges.length - 1];
  const gram = new Float64Array(blocks * blocks);
  for (let a = 0; a < blocks; a++) {
    for (let b = 0; b <= a; b++) {
      const [from, to] = [edges[b], edges[b + 1]];
      let total = 0;
      for (let t = edges[a]; t < edges[a + 1]; t++) {
        for (let u = from; u < to; u++) {
          const product = own[t] * own[u];
          total += product * (dayProducts[t * days + u] - product);
        }
      }
      gram[a * blocks + b] = gram[b * blocks + a] = total / ((edges[a + 1] - edges[a]) * (to - from));
    }
  }
  return gram;
}
