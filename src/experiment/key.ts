import { sha256 } from 'hash-wasm';
import { essential, type Settings } from './settings.ts';

/** Equal for two runs exactly when they are the same experiment on the same prices. */
export function identityOf(dataHash: string, settings: Settings): string {
  return JSON.stringify([dataHash, Object.entries(essential(settings)).sort()]);
}

/** A short name for that identity, fit for a file or a link. */
export async function keyOf(dataHash: string, settings: Settings): Promise<string> {
  return (await sha256(identityOf(dataHash, settings))).slice(0, 16);
}
