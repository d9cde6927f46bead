// Prices as Compare and Reproduce send them to their worker.
import type { DataChoice } from '../../services/data-choice.ts';
import type { Prices } from '../../services/missing-run.ts';
import { describe } from './markets.svelte.ts';

/**
 * `bars` also identifies the highs, lows and volumes. Training takes every day before validation, so a date preset
 * drops the prices from before its first day, `from`.
 */
export async function describePrices(asked: DataChoice, bars: boolean, from?: string): Promise<Prices> {
  const { choice, hash, barsHash, cleaned, name, simulated, dates, symbols } = await describe(asked, bars);
  if (from && dates[0] < from && from < dates.at(-1)!) return describePrices({ ...asked, from }, bars);
  return { choice, hash, barsHash, cleaned, name, simulated, dates, symbols };
}

export const WHY_PRESETS =
  "AAAI24 and CIKM24 are only date presets, applied to prices that you bring: the CSI 300's for the first, and the " +
  "S&P 500's for the second. Those benchmarks' own files are Python pickles of normalised features with five-day " +
  'labels. They hold no closes, so they can feed neither CRAFT nor a backtest, and the paper does not say where its ' +
  'prices for them came from. Both train from 2008 where the prices reach that far, and test from July 2020 to the ' +
  'end of 2022 or 2023.';
