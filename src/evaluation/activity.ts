// What a backtest did, beyond its returns.
import { sum } from '../common/arrays.ts';
import type { TradingDay } from './backtest.ts';
import { totalReturn } from './performance.ts';

export function exposureOf({ weights }: TradingDay): { long: number; short: number } {
  return {
    long: sum(weights.map((weight) => Math.max(0, weight))),
    short: sum(weights.map((weight) => Math.min(0, weight))),
  };
}

/** Each day's change in weights: what would be traded if positions that stay were kept, and not unwound. */
export function turnover(days: TradingDay[]): number[] {
  return days.map(({ weights }, day) =>
    sum(weights.map((weight, stock) => Math.abs(weight - (days[day - 1]?.weights[stock] ?? 0)))),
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
