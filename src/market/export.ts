import { csvPieces } from '../common/csv.ts';
import { zeroVolumeRepeats } from './clean/padding.ts';
import type { Market } from './market.ts';

/** What a simulated market's table has in a fourth column, `source`, so that it is still known when it is opened. */
export const SIMULATED = 'simulated';

/**
 * Every price as [date, symbol, close], by symbol and then date. A repeated close with zero volume is left out: it is
 * padding, and without the volumes it would pass for a price.
 */
export function* priceRows(market: Market): Generator<[string, string, number]> {
  const { dates, symbols, closes } = market;
  const padding = new Set(zeroVolumeRepeats(market));
  for (const [stock, symbol] of symbols.entries()) {
    for (let day = 0; day < dates.length; day++) {
      const cell = day * symbols.length + stock;
      if (!Number.isNaN(closes[cell]) && !padding.has(cell)) yield [dates[day], symbol, closes[cell]];
    }
  }
}

/** The clean `date,symbol,close` table, in pieces for a Blob or a stream: a large market outgrows one string. */
export function cleanTable(market: Market): Generator<string> {
  const header = ['date', 'symbol', 'close'];
  if (!market.simulated) return csvPieces(header, priceRows(market));
  return csvPieces(
    [...header, 'source'],
    Array.from(priceRows(market), (row) => [...row, SIMULATED]),
  );
}
