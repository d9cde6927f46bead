// Models that treat each stock as a series of its own. The series holds only the days on which the stock has a price:
// carrying one over a halt would add returns of exactly 0, and a variance fitted to those collapses.
import { count, someOf } from '../../common/words.ts';
import type { History } from '../../market/history.ts';
import type { Study } from '../study.ts';

const LEAST_TRAINING_DAYS = 60;

export interface Fitter<Fit extends number[]> {
  name: string;
  /** From one stock's training prices. Undefined if the fit fails. */
  fit(prices: Float64Array): Fit | undefined;
  /** What happens to a stock with no fit, to end a sentence. */
  otherwise: string;
}

/** A stock's prices from day `first` up to `end`. */
export function pricesOf(history: History, stock: number, first = 0, end = history.days): Float64Array {
  const prices = [];
  for (let cell = first * history.stocks + stock; cell < end * history.stocks; cell += history.stocks) {
    if (history.priced(cell)) prices.push(history.market.closes[cell]);
  }
  return Float64Array.from(prices);
}

/** [T, N], from a value for each of a stock's prices. Values are carried over gaps, and are NaN before a listing. */
export function mapStocks(history: History, map: (prices: Float64Array, stock: number) => Float64Array): Float64Array {
  const grid = new Float64Array(history.days * history.stocks);
  for (let stock = 0; stock < history.stocks; stock++) {
    const values = map(pricesOf(history, stock), stock);
    for (let cell = stock, next = 0, value = NaN; cell < grid.length; cell += history.stocks) {
      if (history.priced(cell)) value = values[next++];
      grid[cell] = value;
    }
  }
  return grid;
}

/** Each stock's fit, learned under its symbol. A note names the stocks that have none. */
export async function fitStocks<Fit extends number[]>(study: Study, fitter: Fitter<Fit>): Promise<(Fit | undefined)[]> {
  const { history, market, split } = study;
  const fitOne = (stock: number) => {
    const prices = pricesOf(history, stock, split.first, split.validation);
    const usable = prices.length >= LEAST_TRAINING_DAYS && prices.some((price) => price !== prices[0]);
    return Float64Array.from((usable && fitter.fit(prices)) || []);
  };
  const fitAll = () =>
    study.stage(`${fitter.name} fits`, [split.first, split.validation], () =>
      market.symbols.map((_, stock) => fitOne(stock)),
    );

  const fits: (Fit | undefined)[] = [];
  for (const [stock, symbol] of market.symbols.entries()) {
    const values = await study.learn(`${fitter.name} ${symbol}`, async () => (await fitAll())[stock]);
    fits.push(values.length ? (Array.from(values) as Fit) : undefined);
  }
  const unfitted = market.symbols.filter((_, stock) => !fits[stock]);
  if (unfitted.length) {
    study.notes.push(
      `${fitter.name} has no fit for ${count(unfitted.length, 'stock')} (${someOf(unfitted)}), for want of ` +
        `${LEAST_TRAINING_DAYS} training days, a price that moves or a finite likelihood, so ${fitter.otherwise}.`,
    );
  }
  return fits;
}

/** `change` of each price from the one before it: one value fewer than there are prices. */
export function changesOf(prices: Float64Array, change: (price: number, before: number) => number): Float64Array {
  return prices.subarray(1).map((price, t) => change(price, prices[t]));
}
