import { createSHA256 } from 'hash-wasm';
import type { Market } from './market.ts';

/** Identifies the prices, whatever file they came in. */
export async function hashMarket({ dates, symbols, closes, index }: Market): Promise<string> {
  const hash = (await createSHA256()).update(JSON.stringify([dates, symbols]));
  for (const values of [closes, index?.closes]) {
    // NaN has many bit patterns, so a missing value is hashed as 0.
    for (let from = 0; values && from < values.length; from += 1 << 16) {
      const block = values.slice(from, from + (1 << 16));
      for (let i = 0; i < block.length; i++) block[i] ||= 0;
      hash.update(new Uint8Array(block.buffer));
    }
  }
  return hash.digest();
}
