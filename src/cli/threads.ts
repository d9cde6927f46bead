import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { Worker } from 'node:worker_threads';
import { range } from '../common/arrays.ts';
import type { Helper, Helpers } from '../training/executors/helper.ts';

/** The built scripts lie side by side. A program's own Node flags, such as --eval's, are not meant for them. */
export function startWorker(script: 'helper' | 'runner'): Worker {
  return new Worker(new URL(/* @vite-ignore */ `./${script}.js`, import.meta.url), { execArgv: [] });
}

/** Runs some work with this many threads in all, this one included. */
export async function withThreads<Result>(
  threads: number,
  work: (helpers: Helpers) => Promise<Result>,
): Promise<Result> {
  const workers = range(1, threads).map(() => startWorker('helper'));
  const crashed = new Promise<never>((_, reject) => workers.forEach((worker) => worker.on('error', reject)));
  try {
    return await Promise.race([work(workers.map((worker) => wrap<Helper>(nodeEndpoint(worker)))), crashed]);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
