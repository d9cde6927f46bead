// A run that a section lacks, ready to be queued.
import { estimateWork } from '../../experiment/estimate.ts';
import type { Settings } from '../../experiment/settings.ts';
import { describeSettings } from '../../experiment/wording.ts';
import type { Described } from '../state/markets.svelte.ts';
import type { Order } from '../state/queue.svelte.ts';
import type { Purpose } from '../../experiment/bundle.ts';

export type Prices = Pick<Described, 'choice' | 'hash' | 'name' | 'dates' | 'symbols'>;

export interface Wanted {
  key: string;
  order: Order;
  /** Of its prices. */
  hash: string;
  /** In floating-point operations. */
  work: number;
}

export function keyOfOrder({ purpose, data, settings }: Order): string {
  return JSON.stringify([purpose, data, settings]);
}

/** Throws an InputError if the prices do not fit the period. */
export function wantedOn(prices: Prices, settings: Settings, purpose: Purpose = 'run'): Wanted {
  const order = { label: `${prices.name}: ${describeSettings(settings)}`, purpose, data: prices.choice, settings };
  return { key: keyOfOrder(order), order, hash: prices.hash, work: estimateWork(prices, settings) };
}
