import { wrap, type Remote } from 'comlink';
import type { Role } from '../../../workers/lab.ts';
import LabWorker from '../../../workers/lab.ts?worker';

/** A worker behind comlink, whose calls reject if it crashes or is stopped, where comlink's own would wait for ever. */
export class Thread<Api> {
  readonly remote: Remote<Api>;
  alive = true;
  private readonly worker: Worker;
  private readonly waiting = new Set<(error: Error) => void>();

  constructor(name: Role) {
    this.worker = new LabWorker({ name });
    this.remote = wrap<Api>(this.worker);
    this.worker.addEventListener('error', (event) => {
      this.stop(
        new Error(`A worker crashed (${event.message || 'its script did not load'}). Try again, or reload the page.`),
      );
    });
  }

  call<Result>(request: (remote: Remote<Api>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (!this.alive) return reject(new Error('The worker has stopped. Try again.'));
      this.waiting.add(reject);
      request(this.remote)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  stop(reason = new Error('Stopped.')): void {
    this.alive = false;
    this.worker.terminate();
    this.waiting.forEach((reject) => reject(reason));
  }
}
