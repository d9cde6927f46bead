import type { Market } from '../../market/market.ts';
import { FEATURED } from '../../market/simulate.ts';

/** The stock that a control shows: the one asked for, or else the first or second of the market's featured pair. */
export function pickStock(
  { symbols, simulated }: Pick<Market, 'symbols' | 'simulated'>,
  asked: string | undefined,
  which: 0 | 1 = 0,
): number {
  const featured = (simulated ? [FEATURED.mover, FEATURED.stayer] : ['TSLA', 'BAC'])[which];
  return (
    [asked, featured].map((symbol) => symbols.indexOf(symbol!)).find((stock) => stock >= 0) ??
    Math.min(which, symbols.length - 1)
  );
}

/** The last day on or before a date, kept within the days from `least` on. */
export function pickDay(dates: string[], date: string, least = 0): number {
  return Math.min(
    dates.length - 1,
    Math.max(
      least,
      dates.findLastIndex((each) => each <= date),
    ),
  );
}
