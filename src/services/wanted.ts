// A run that a section lacks, ready to be queued.
import { estimateWork } from '../experiment/estimate.ts';
import type { PricesId } from '../experiment/record.ts';
import type { Settings } from '../experiment/settings.ts';
import { describeSettings } from '../reporting/wording.ts';
import type { MarketSource } from '../experiment/market-source.ts';
import type { DataChoice } from './data-choice.ts';
import type { Order } from './storage.ts';
import type { Purpose } from '../experiment/bundle.ts';

export interface Described extends PricesId {
  choice: DataChoice;
  source: MarketSource;
  name: string;
  simulated: boolean;
  dates: string[];
  symbols: string[];
}

export type Prices = Pick<Described, 'choice' | keyof PricesId | 'name' | 'dates' | 'symbols'>;

export interface Wanted {
  key: string;
  order: Order;
  prices: PricesId;
  /** In floating-point operations. */
  work: number;
}

export function keyOfOrder({ purpose, data, settings }: Order): string {
  return JSON.stringify([purpose, data, settings]);
}

/** Throws an InputError if the prices do not fit the period. */
export function wantedOn(prices: Prices, settings: Settings, purpose: Purpose = 'run'): Wanted {
  const order = { label: `${prices.name}: ${describeSettings(settings)}`, purpose, data: prices.choice, settings };
  const { hash, barsHash, cleaned } = prices;
  return { key: keyOfOrder(order), order, prices: { hash, barsHash, cleaned }, work: estimateWork(prices, settings) };
}
