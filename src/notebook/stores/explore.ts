import type { Remote } from 'comlink';
import type { Explorer } from '../../services/explorer.ts';
import { Thread } from './thread.ts';

let thread: Thread<Explorer> | undefined;

/** Calls the worker that does the page's small computations, and starts a new one if the last has died. */
export function explore<Result>(request: (explorer: Remote<Explorer>) => Result): Promise<Awaited<Result>> {
  if (!thread?.alive) thread = new Thread('explorer');
  return thread.call(async (explorer): Promise<Awaited<Result>> => await request(explorer));
}
