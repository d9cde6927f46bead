import { sha256 } from 'hash-wasm';
import type { Run } from './record.ts';
import { essential, type Settings } from './settings.ts';

/** Equal for two runs exactly when they are the same experiment on the same prices. */
export function identityOf(dataHash: string, settings: Settings): string {
  return JSON.stringify([dataHash, Object.entries(essential(settings)).sort()]);
}

/** A short name for that identity, fit for a file or a link. */
export async function keyOf(dataHash: string, settings: Settings): Promise<string> {
  return (await sha256(identityOf(dataHash, settings))).slice(0, 16);
}

const known = new WeakMap<Run, { own: string; anySeed: string }>();

/** A finished run's identity, and the one that it shares with its other seeds. Lists ask for these again and again. */
export function identitiesOf(run: Run) {
  const { data, settings } = run;
  if (!known.has(run))
    known.set(run, { own: identityOf(data.hash, settings), anySeed: identityOf(data.hash, { ...settings, seed: 0 }) });
  return known.get(run)!;
}
