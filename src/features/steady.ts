// The steady method: stocks are near when their returns over the last year were correlated, with the market removed.
// Like the paper's embedding, day t's reads the returns up to day t − 1.
import { range } from '../common/arrays.ts';
import type { History } from '../market/history.ts';
import type { Embeddings } from './embeddings.ts';

/** The window is a trading year, or as much of one as there is. A stock needs returns on `fewest` of its days. */
export const STEADY_DAYS = { most: 250, fewest: 60 };
/** In standard deviations, so that no day of big news decides a correlation. */
const CLIP = 2;
/** With fewer stocks their mean is mostly their own moves, and it is not removed. */
const FEWEST_FOR_MARKET = 5;
/** Returns with at most this standard deviation count as constant. */
export const FLAT = 1e-8;

/** One day's embeddings. Each is a stock's residual returns at unit length, so the squared distance is 2 − 2ρ. */
export function embedSteady(history: History, day: number): Embeddings {
  const { stocks } = history;
  const from = Math.max(1, day - STEADY_DAYS.most);
  const rank = Math.max(1, day - from);
  const recent = range(Math.max(0, day - STEADY_DAYS.fewest), day);
  const listed = range(0, stocks).filter(
    (stock) => history.member(day * stocks + stock) && recent.some((each) => history.priced(each * stocks + stock)),
  );
  const [vectors, members] = [new Float32Array(stocks * rank), new Uint8Array(stocks)];
  residualReturns(history, listed, from, day).forEach((row, index) => {
    const { count, squares } = totalsOf(row);
    if (count < STEADY_DAYS.fewest) return;
    members[listed[index]] = 1;
    const [start, scale] = [listed[index] * rank, 1 / Math.sqrt(squares)];
    for (let t = 0; t < rank; t++) vectors[start + t] = row[t] * scale || 0;
  });
  return { stocks, rank, vectors, members };
}

/**
 * Each stock's returns on the days `from` up to `to`, less their regression on the market. Every day is then scaled to
 * the same size, so that calm and rough days count alike. NaN where a stock has no return, or if it never moves.
 */
export function residualReturns(history: History, stocks: number[], from: number, to: number): Float64Array[] {
  const rows = returnsOf(history, stocks, from, to).map(standardise);
  if (rows.length >= FEWEST_FOR_MARKET) {
    removeMarket(rows);
    const sizes = dayMeans(rows.map(standardise), true).map((square) => Math.sqrt(square) || 1);
    for (const row of rows) for (let t = 0; t < row.length; t++) row[t] /= sizes[t];
  }
  for (const row of rows.map(standardise)) {
    for (let t = 0; t < row.length; t++) if (Math.abs(row[t]) > CLIP) row[t] = Math.sign(row[t]) * CLIP;
  }
  return rows;
}

/** One row for each stock. NaN unless it has a price on the day and on the day before. */
export function returnsOf({ market, stocks: width }: History, stocks: number[], from: number, to: number) {
  const { closes } = market;
  const days = Math.max(0, to - from);
  const all = new Float64Array(stocks.length * days);
  return stocks.map((stock, index) => {
    const row = all.subarray(index * days, (index + 1) * days);
    for (let t = 0, cell = from * width + stock; t < days; t++, cell += width)
      row[t] = closes[cell] / closes[cell - width] - 1;
    return row;
  });
}

/** Takes from each centred row, in place, its regression on the mean of the rows. */
export function removeMarket(rows: Float64Array[]): void {
  const market = dayMeans(rows, false);
  for (const row of rows) {
    let [both, own] = [0, 0];
    for (let t = 0; t < row.length; t++) {
      if (Number.isNaN(row[t])) continue;
      both += row[t] * market[t];
      own += market[t] * market[t];
    }
    const beta = own ? both / own : 0;
    for (let t = 0; t < row.length; t++) row[t] -= beta * market[t];
  }
}

/** Over the values that are not NaN. */
export function totalsOf(row: Float64Array) {
  let count = 0;
  let total = 0;
  let squares = 0;
  for (let t = 0; t < row.length; t++) {
    if (Number.isNaN(row[t])) continue;
    count++;
    total += row[t];
    squares += row[t] * row[t];
  }
  return { count, total, squares };
}

/** In place, to mean 0 and variance 1. */
export function standardise(row: Float64Array): Float64Array {
  const { count, total, squares } = totalsOf(row);
  const centre = total / count;
  const deviation = Math.sqrt(squares / count - centre * centre);
  const scale = deviation > FLAT ? 1 / deviation : NaN;
  for (let t = 0; t < row.length; t++) row[t] = (row[t] - centre) * scale;
  return row;
}

/** Of two centred rows, over the days that both have. */
export function correlation(a: Float64Array, b: Float64Array): number {
  let ab = 0;
  let aa = 0;
  let bb = 0;
  for (let t = 0; t < a.length; t++) {
    if (Number.isNaN(a[t] * b[t])) continue;
    ab += a[t] * b[t];
    aa += a[t] * a[t];
    bb += b[t] * b[t];
  }
  return ab / Math.sqrt(aa * bb) || 0;
}

function dayMeans(rows: Float64Array[], squared: boolean): Float64Array {
  const days = rows[0]?.length ?? 0;
  const [totals, counts] = [new Float64Array(days), new Float64Array(days)];
  for (const row of rows) {
    for (let t = 0; t < days; t++) {
      if (Number.isNaN(row[t])) continue;
      totals[t] += squared ? row[t] * row[t] : row[t];
      counts[t]++;
    }
  }
  return totals.map((total, t) => total / counts[t]);
}
