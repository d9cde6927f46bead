import { csvPieces } from '../common/csv.ts';
import type { Market } from './market.ts';

/** Every price as [date, symbol, close], by symbol and then date. */
export function* priceRows({ dates, symbols, closes }: Market): Generator<[string, string, number]> {
  for (const [stock, symbol] of symbols.entries()) {
    for (let day = 0; day < dates.length; day++) {
      const close = closes[day * symbols.length + stock];
      if (!Number.isNaN(close)) yield [dates[day], symbol, close];
    }
  }
}

/** The clean `date,symbol,close` table, in pieces for a Blob or a stream: a large market outgrows one string. */
export function cleanTable(market: Market): Generator<string> {
  return csvPieces(['date', 'symbol', 'close'], priceRows(market));
}
