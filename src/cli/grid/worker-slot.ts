import { proxy, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import type { Run } from '../../experiment/record.ts';
import type { Progress } from '../../experiment/run.ts';
import type { Market } from '../../market/market.ts';
import type { State } from '../checkpoint.ts';
import { startWorker } from '../threads.ts';
import type { Runner, Work } from './runner.ts';

/** A place for one run at a time. */
export class WorkerSlot {
  private worker?: Worker;
  private started?: ReturnType<WorkerSlot['start']>;
  private market?: Market;

  async run(
    market: Market,
    work: Work,
    onProgress: (progress: Progress) => void,
    onCheckpoint: (state: State) => Promise<void>,
  ): Promise<Run> {
    const { runner } = await (this.started ??= this.start(work));
    const done = new AbortController();
    const crashes = this.worker ? [crashOf(this.worker, done.signal)] : [];
    const finish = async () => {
      if (this.market !== market) await runner.open((this.market = market));
      return runner.run(work, proxy(onProgress), proxy(onCheckpoint));
    };
    try {
      return await Promise.race([finish(), ...crashes]);
    } catch (error) {
      await this.close(); // its heap may be broken
      throw error;
    } finally {
      done.abort();
    }
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
    this.worker = this.started = this.market = undefined;
  }

  private async start({ backend }: Work) {
    if (backend === 'webgpu') return { runner: new (await import('./runner.ts')).Runner() };
    return { runner: wrap<Runner>(nodeEndpoint((this.worker = startWorker('runner')))) };
  }
}

async function crashOf(worker: Worker, signal: AbortSignal): Promise<never> {
  const [code] = await once(worker, 'exit', { signal });
  throw new Error(`Its thread stopped with code ${code}.`);
}
