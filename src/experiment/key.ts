// A run is identified by its prices, its settings and its method. Stored runs are found by these keys, so they are frozen.
import { sha256 } from 'hash-wasm';
import { cleanMarket } from '../market/clean/index.ts';
import { hashBars, hashCleaned, hashMarket } from '../market/hash.ts';
import type { Market } from '../market/market.ts';
import { readsBars } from '../models/catalogue.ts';
import { METHOD, methodMarks } from './method.ts';
import type { PricesId, Run } from './record.ts';
import { DEFAULT_SETTINGS, essential, type Settings } from './settings.ts';

/** Release 0.1.0's keys hold these even at their defaults. Any other setting enters a key only when it is changed. */
const ALWAYS_KEYED = new Set([
  ...['model', 'testFrom', 'testTo', 'validationMonths', 'recipe', 'seed', 'ensemble', 'size', 'cell'],
  ...['k', 'w', 'length', 'd', 'layers', 'heads', 'lambda', 'tau', 'window', 'rank'],
]);

/** `bars` is for models that read more than closes, and needs a market that was read with them. */
export async function identifyPrices(market: Market, bars = false): Promise<PricesId> {
  const clean = cleanMarket(market);
  return {
    hash: await hashMarket(market),
    ...(bars && { barsHash: await hashBars(market) }),
    ...(clean.cleaned && { cleaned: { from: clean.cleaned.from, hash: await hashCleaned(clean) } }),
  };
}

/** Equal for two runs exactly when they are the same experiment on the same prices, by the same method. */
export function identityOf(prices: PricesId, settings: Settings, method = METHOD): string {
  const hashes = prices.hash + ((readsBars(settings) && prices.barsHash) || '');
  const isKeyed = ([name, value]: [string, unknown]) =>
    value !== undefined && (ALWAYS_KEYED.has(name) || value !== DEFAULT_SETTINGS[name as keyof Settings]);
  const entries = Object.entries(essential(settings)).filter(isKeyed).sort();
  return JSON.stringify([hashes, entries, ...methodMarks(prices, settings, method)]);
}

/** A short name for a run, fit for a file or a link. */
export async function keyOf(prices: PricesId, settings: Settings, method = METHOD): Promise<string> {
  return (await sha256(identityOf(prices, settings, method))).slice(0, 16);
}

type Keyed = Pick<Run, 'data' | 'settings' | 'method'>;

export function keyOfRun({ data, settings, method }: Keyed): Promise<string> {
  return keyOf(data, settings, method);
}

const known = new WeakMap<Keyed, { own: string; anySeed: string }>();

/** A finished run's identity, and the one that it shares with its other seeds. Lists ask for these again and again. */
export function identitiesOf(run: Keyed) {
  const { data, settings, method } = run;
  if (!known.has(run)) {
    const [own, anySeed] = [settings, { ...settings, seed: 0 }].map((each) => identityOf(data, each, method));
    known.set(run, { own, anySeed });
  }
  return known.get(run)!;
}

/** Whether these are the prices that the run was made on, in everything that its model reads. */
export function isMadeOn(run: Run, prices: PricesId | undefined): boolean {
  return !!prices && identityOf(prices, run.settings, run.method) === identitiesOf(run).own;
}

export function askForPrices({ data: { name, stocks, from, to, hash } }: Run): string {
  return (
    `This needs the prices that the run was made on: ${name}, ${stocks} stocks from ${from} to ${to}, with a hash ` +
    `that begins ${hash.slice(0, 16)}.`
  );
}
