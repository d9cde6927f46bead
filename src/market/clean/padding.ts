// Vendors fill the days on which a stock did not trade with its last close. Such a row is no price: it would be scored as
// a fall. Both rules here look only backward.
import type { Market } from '../market.ts';

/** A close that has been repeated this many times running is taken for padding from then on. */
export const LEAST_REPEATS = 5;

/** The cells that repeat the last close with a volume of 0, in a stock that has shown some other volume before. */
export function zeroVolumeRepeats({ symbols, closes, zeroVolume }: Market): number[] {
  if (!zeroVolume) return [];
  const last = new Float64Array(symbols.length).fill(NaN);
  const hasVolumes = new Uint8Array(symbols.length);
  const cells = [];
  for (let cell = 0; cell < closes.length; cell++) {
    if (Number.isNaN(closes[cell])) continue;
    const stock = cell % symbols.length;
    if (!zeroVolume[cell]) hasVolumes[stock] = 1;
    else if (hasVolumes[stock] && closes[cell] === last[stock]) cells.push(cell);
    last[stock] = closes[cell];
  }
  return cells;
}

export function longRepeats({ symbols, closes }: Market): number[] {
  const last = new Float64Array(symbols.length).fill(NaN);
  const repeats = new Int32Array(symbols.length);
  const cells = [];
  for (let start = 0; start < closes.length; start += symbols.length) {
    for (let stock = 0, cell = start; stock < symbols.length; stock++, cell++) {
      if (Number.isNaN(closes[cell])) continue;
      repeats[stock] = closes[cell] === last[stock] ? repeats[stock] + 1 : 0;
      if (repeats[stock] >= LEAST_REPEATS) cells.push(cell);
      last[stock] = closes[cell];
    }
  }
  return cells;
}
