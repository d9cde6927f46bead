import { availableParallelism } from 'node:os';
import * as v from 'valibot';
import { parseOrExplain } from '../experiment/settings.ts';
import { wholeNumber } from '../common/schemas.ts';
import { numeric } from './options.ts';

const MOST_THREADS = 64;
export const CORES = Math.min(MOST_THREADS, availableParallelism());
/** For a single run. */
const DEFAULT_THREADS = Math.min(8, CORES);

export const threadsOption = (fallback = DEFAULT_THREADS) =>
  numeric('--threads <n>', 'on Wasm; the result does not depend on it', fallback);

export function threadsFrom(flags: { threads?: number }, fallback = DEFAULT_THREADS): number {
  return parseOrExplain(v.object({ threads: v.optional(wholeNumber(1, MOST_THREADS), fallback) }), flags).threads;
}
