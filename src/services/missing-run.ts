// A run that a section lacks, ready to be queued.
import type { Purpose } from '../experiment/bundle.ts';
import { estimateWork } from '../experiment/estimate.ts';
import { identityOf } from '../experiment/key.ts';
import type { PricesId } from '../experiment/record.ts';
import type { Settings } from '../experiment/settings.ts';
import { describeSettings } from '../reporting/wording.ts';
import type { DataChoice } from './data-choice.ts';
import type { RunRequest } from './storage.ts';

/** Prices as the page knows them: their identity, how to open them, and their size. */
export interface Prices extends PricesId {
  choice: DataChoice;
  name: string;
  simulated: boolean;
  dates: string[];
  symbols: string[];
}

export interface MissingRun {
  key: string;
  order: RunRequest;
  prices: PricesId;
  /** In floating-point operations. */
  work: number;
}

export function keyOfOrder({ purpose, data, settings }: RunRequest): string {
  return JSON.stringify([purpose, data, settings]);
}

/** `swept` holds the identities of the sweeps' runs, which take no work. Throws if the prices do not fit the period. */
export function missingRun(prices: Prices, settings: Settings, purpose: Purpose, swept: Set<string>): MissingRun {
  const order = { label: `${prices.name}: ${describeSettings(settings)}`, purpose, data: prices.choice, settings };
  const { hash, barsHash, cleaned } = prices;
  const work = swept.has(identityOf(prices, settings)) ? 0 : estimateWork(prices, settings);
  return { key: keyOfOrder(order), order, prices: { hash, barsHash, cleaned }, work };
}
