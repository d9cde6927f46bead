// The workers that do long work, and the backend that they use.
import { messageOf } from '../../common/errors.ts';
import type { Backend, BackendChoice } from '../../compute/backend.ts';
import type { Run } from '../../experiment/record.ts';
import { modelOf } from '../../models/catalogue.ts';
import { Thread } from '../stores/thread.ts';
import type { Trainer } from '../../services/trainer.ts';

export const CORES = Math.min(8, navigator.hardwareConcurrency || 2);
/** What a core gives when all are busy, beside what it gives alone. */
const SHARED = 0.9;

class Pool {
  backend = $state.raw<Backend>();
  problem = $state<string>();
  /** Of one core, or of the GPU, on the default network. Known once `calibrate` has run. */
  gflops = $state<number>();
  private idle: Thread<Trainer>[] = [];
  private choice?: BackendChoice;
  private calibrating = false;

  /** Lends a worker. One that failed may hold a broken heap or device, so it is not used again. */
  async borrow<Result>(work: (thread: Thread<Trainer>) => Promise<Result>): Promise<Result> {
    this.idle = this.idle.filter((thread) => thread.alive);
    const thread = this.idle.pop() ?? new Thread<Trainer>('trainer');
    try {
      const result = await work(thread);
      this.idle.push(thread);
      return result;
    } catch (error) {
      thread.stop();
      throw error;
    }
  }

  /** Frees the memory of all workers but one. */
  shrink(): void {
    this.idle.splice(0, this.idle.length - 1).forEach((thread) => thread.stop());
  }

  /** Finds out what a choice gives, which for a GPU includes its self-check. */
  async choose(choice: BackendChoice): Promise<void> {
    this.choice = choice;
    this.backend = this.problem = this.gflops = undefined;
    const [backend, problem] = await this.borrow((thread) => thread.call((trainer) => trainer.backend(choice))).then(
      (backend) => [backend, undefined] as const,
      (error) => [undefined, messageOf(error)] as const,
    );
    if (this.choice === choice) [this.backend, this.problem] = [backend, problem];
  }

  /** From the newest telling run among these, or else from a moment's timing. */
  async calibrate(trainedOnThisDevice: Run[]): Promise<void> {
    const { backend } = this;
    for (const run of trainedOnThisDevice) if (!this.gflops) this.learnFrom(run);
    if (!backend || this.gflops || this.calibrating) return;
    this.calibrating = true;
    const speed = await this.borrow((thread) =>
      thread.call((trainer) => trainer.measure({ stocks: 32, days: 4 }, backend.name, 0.3, 1)),
    ).catch(() => undefined);
    this.calibrating = false;
    if (this.backend === backend) this.gflops = speed?.gflops;
  }

  /** A finished run is a better guide than a moment's timing. */
  learnFrom({ settings, training, data, backend, seconds }: Run): void {
    if (!training || backend.name !== this.backend?.name || seconds.train < 2) return;
    this.gflops =
      (training.stockDaysPerSecond * modelOf(settings.model).cost!(settings, data.stocks)) /
      1e9 /
      Math.max(1, SHARED * training.threads);
  }

  /** For this much work in all. Undefined until the device has been timed. */
  secondsFor(flops: number): number | undefined {
    return this.gflops && flops / (1e9 * this.gflops * (this.backend?.name === 'wasm' ? SHARED * CORES : 1));
  }
}

export const pool = new Pool();
