import { availableParallelism } from 'node:os';
import * as v from 'valibot';
import { parseOrExplain } from '../experiment/settings.ts';
import { wholeNumber } from '../models/settings.ts';
import { numeric } from './options.ts';

const DEFAULT_THREADS = Math.min(8, availableParallelism());

export const threadsOption = () =>
  numeric('--threads <n>', 'on Wasm; the result does not depend on it', DEFAULT_THREADS);

export function threadsFrom(flags: { threads?: number }): number {
  return parseOrExplain(v.object({ threads: v.optional(wholeNumber(1, 64), DEFAULT_THREADS) }), flags).threads;
}
