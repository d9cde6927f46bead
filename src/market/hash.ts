import { createSHA256 } from 'hash-wasm';
import type { Market } from './market.ts';

/** Identifies the closes, whatever file they came in. */
export function hashMarket({ dates, symbols, closes, index }: Market): Promise<string> {
  return digest([dates, symbols], [closes, index?.closes]);
}

/** Identifies the rest of the bars, which only some models read. */
export function hashBars({ bars = {}, index }: Market): Promise<string> {
  const fields = Object.entries(bars).sort(([a], [b]) => (a < b ? -1 : 1));
  return digest(
    fields.map(([name]) => name),
    [...fields.map(([, values]) => values), index?.traded],
  );
}

async function digest(labels: unknown, grids: (Float64Array | undefined)[]): Promise<string> {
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
