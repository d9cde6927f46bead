import { createSHA256 } from 'hash-wasm';
import { marketAsRead } from './clean/index.ts';
import type { Market } from './market.ts';

/** Identifies the closes as they were read, whatever file they came in. */
export function hashMarket(market: Market): Promise<string> {
  const { dates, symbols, closes, index } = marketAsRead(market);
  return digest([dates, symbols], [closes, index?.closes]);
}

/** Identifies what cleaning made of them, which also depends on volumes and membership. */
export function hashCleaned({ dates, closes, outcomes, members }: Market): Promise<string> {
  return digest(dates, [closes, outcomes, members]);
}

/** Identifies the rest of the bars, which only some models read. */
export function hashBars(market: Market): Promise<string> {
  const { bars = {}, index } = marketAsRead(market);
  const fields = Object.entries(bars).sort(([a], [b]) => (a < b ? -1 : 1));
  return digest(
    fields.map(([name]) => name),
    [...fields.map(([, values]) => values), index?.traded],
  );
}

async function digest(labels: unknown, grids: (Float64Array | Uint8Array | undefined)[]): Promise<string> {
  const hash = (await createSHA256()).update(JSON.stringify(labels));
  for (const values of grids) {
    // NaN has many bit patterns, so a missing value is hashed as 0.
    for (let from = 0; values && from < values.length; from += 1 << 16) {
      const block = values.slice(from, from + (1 << 16));
      for (let i = 0; i < block.length; i++) block[i] ||= 0;
      hash.update(new Uint8Array(block.buffer));
    }
  }
  return hash.digest();
}
