import { sha256 } from 'hash-wasm';
import { hashBars, hashMarket } from '../market/hash.ts';
import type { Market } from '../market/market.ts';
import { entryOf } from '../models/catalogue.ts';
import type { Run } from './record.ts';
import { essential, type Settings } from './settings.ts';

/** Equal for two runs exactly when they are the same experiment on the same closes. */
export function identityOf(dataHash: string, settings: Settings): string {
  return JSON.stringify([dataHash, Object.entries(essential(settings)).sort()]);
}

export type Hashes = Pick<Run['data'], 'hash' | 'barsHash'>;

/** Of all that the model reads. */
export async function hashesOf(market: Market, { model }: Settings): Promise<Hashes> {
  return { hash: await hashMarket(market), ...(entryOf(model).bars && { barsHash: await hashBars(market) }) };
}

/** A short name for a run, fit for a file or a link. Other volumes under the same closes make another run. */
export async function keyOf({ hash, barsHash = '' }: Hashes, settings: Settings): Promise<string> {
  return (await sha256(identityOf(hash + barsHash, settings))).slice(0, 16);
}

const known = new WeakMap<Run, { own: string; anySeed: string }>();

/** A finished run's identity, and the one that it shares with its other seeds. Lists ask for these again and again. */
export function identitiesOf(run: Run) {
  const { data, settings } = run;
  if (!known.has(run))
    known.set(run, { own: identityOf(data.hash, settings), anySeed: identityOf(data.hash, { ...settings, seed: 0 }) });
  return known.get(run)!;
}
