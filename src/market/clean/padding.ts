// Vendors fill the days on which a stock did not trade with its last close. Such a row is no price: it would be scored as
// a fall. Both rules here look only backward.
import type { Market } from '../market.ts';

/** A close that has been repeated this many times running is taken for padding from then on. */
const LEAST_REPEATS = 5;
/** A cheap stock moves by few ticks, and so really does close unchanged for days. It is allowed more. */
const STICKY = { repeats: 20, share: 0.15, memory: 100 };

/** The cells that repeat the last close with a volume of 0, in a stock that has shown some other volume before. */
export function zeroVolumeRepeats({ symbols, closes, volumes }: Market): number[] {
  if (!volumes) return [];
  const last = new Float64Array(symbols.length).fill(NaN);
  const hasVolumes = new Uint8Array(symbols.length);
  const cells = [];
  for (let start = 0; start < closes.length; start += symbols.length) {
    for (let stock = 0, cell = start; stock < symbols.length; stock++, cell++) {
      if (Number.isNaN(closes[cell])) continue;
      if (volumes[cell] > 0) hasVolumes[stock] = 1;
      else if (volumes[cell] === 0 && hasVolumes[stock] && closes[cell] === last[stock]) cells.push(cell);
      last[stock] = closes[cell];
    }
  }
  return cells;
}

/** The cells late in a long run of one close, unless a new volume shows that the stock traded. */
export function longRepeats({ symbols, closes, volumes }: Market): number[] {
  const stocks = symbols.length;
  const last = new Float64Array(stocks).fill(NaN);
  const repeats = new Int32Array(stocks);
  /** The recent share of a stock's moves that came after an unchanged close. */
  const stickiness = new Float64Array(stocks);
  const cells = [];
  for (let start = 0; start < closes.length; start += stocks) {
    for (let stock = 0, cell = start; stock < stocks; stock++, cell++) {
      if (Number.isNaN(closes[cell])) continue;
      if (closes[cell] !== last[stock]) {
        stickiness[stock] += (Math.sign(repeats[stock]) - stickiness[stock]) / STICKY.memory;
        last[stock] = closes[cell];
        repeats[stock] = 0;
      } else if (!(volumes && volumes[cell] > 0 && volumes[cell] !== volumes[cell - stocks])) {
        if (++repeats[stock] >= (stickiness[stock] > STICKY.share ? STICKY.repeats : LEAST_REPEATS)) cells.push(cell);
      }
    }
  }
  return cells;
}
