// What a backtest did, beyond its returns.
import { sum } from '../common/arrays.ts';
import { splitLike, type SuspectedSplit } from '../market/stock-splits.ts';
import type { TradingDay } from './backtest.ts';
import type { Forecast } from './forecast.ts';
import { totalReturn } from './performance.ts';

export interface BookedSplit extends SuspectedSplit {
  /** Whether the strategy held the stock. If not, only the market did. */
  held: boolean;
}

/** The moves that look like unadjusted splits, and that went into the return of the strategy or of the market. */
export function bookedSplits({ symbols, returns, active }: Forecast, days: TradingDay[]): BookedSplit[] {
  const stocks = symbols.length;
  /** A halted stock stays in the market if it was active at its last price. */
  const inMarket = (cell: number): boolean => {
    while (!active[cell] && Number.isNaN(returns[cell - stocks])) cell -= stocks;
    return active[cell] === 1;
  };
  return days.flatMap(({ day, date, weights }) =>
    symbols.flatMap((symbol, stock) => {
      const cell = day * stocks + stock;
      const [change, held] = [returns[cell], weights[stock] !== 0];
      const ratio = splitLike(1 + change);
      return ratio && (held || inMarket(cell)) ? { symbol, date, change, ratio, held } : [];
    }),
  );
}

/** The cost, in basis points, at which the mean daily return is 0. Negative if it loses even for free. */
export function breakEvenCost(days: TradingDay[]): number | null {
  const charged = sum(days.map((day) => day.charged));
  return charged ? (10_000 * sum(days.map((day) => day.beforeCosts))) / charged : null;
}

export function monthlyReturns(days: TradingDay[]): { month: string; net: number; market: number }[] {
  return [...new Set(days.map(({ date }) => date.slice(0, 7)))].map((month) => {
    const within = days.filter(({ date }) => date.startsWith(month));
    return {
      month,
      net: totalReturn(within.map((day) => day.net)),
      market: totalReturn(within.map((day) => day.market)),
    };
  });
}
