import type { Market } from '../../market/market.ts';

/** A stock's closes, with null for a gap in its line. */
export function closesOf({ dates, symbols, closes }: Market, stock: number): (number | null)[] {
  return dates.map((_, day) => closes[day * symbols.length + stock] || null);
}
