// What a worker of the queue does. It starts helper threads of its own, which end with it.
import { wrap } from 'comlink';
import { range } from '../common/arrays.ts';
import { selectBackend, type BackendChoice } from '../compute/backend.ts';
import { measureStep, type StepShape } from '../analysis/step-speed.ts';
import { identifyPrices, identityOf } from '../experiment/key.ts';
import { METHOD } from '../experiment/method.ts';
import type { Run } from '../experiment/record.ts';
import { runExperiment, type Progress } from '../experiment/run.ts';
import type { Settings } from '../experiment/settings.ts';
import { MarketCache, withBars, type MarketSource } from '../experiment/market-source.ts';
import { modelOf, readsBars } from '../models/catalogue.ts';
import type { Helper, Helpers } from '../training/executors/helper.ts';
import { auditWith } from './audit.ts';
import { checkpoints } from './storage.ts';

export interface Work {
  source: MarketSource;
  settings: Settings;
  backend: BackendChoice;
  threads: number;
  /** The runs that go side by side, this one included. */
  parallelRuns?: number;
}

/** The page pauses a run by leaving the promise pending. */
export type Listener = (progress: Progress) => Promise<void>;

export class Trainer {
  private readonly markets = new MarketCache();
  private readonly helpers: Helpers = [];
  readonly audit = auditWith((work, listener) => this.prepare(work, listener));

  backend(choice: BackendChoice) {
    return selectBackend(choice);
  }

  /** Resumes from the job's checkpoint. If that is of another run, nothing is trained, and `outdated` says why. */
  async run(job: string, work: Work, listener: Listener): Promise<{ run?: Run; outdated?: string }> {
    const { settings } = work;
    const { market, options } = await this.prepare(work, listener);
    const prices = await identifyPrices(market, readsBars(settings));
    const saved = await checkpoints.get(job).catch(() => undefined);
    if (saved && identityOf(saved, settings, saved.method) !== identityOf(prices, settings)) {
      const cause = saved.hash === prices.hash && saved.method < METHOD ? 'by an earlier method' : 'from other prices';
      return { outdated: `This checkpoint was made ${cause}, so it cannot be resumed.` };
    }
    const run = await runExperiment(market, settings, {
      ...options,
      resume: saved?.checkpoint,
      // A full disk must not end the run. The page says so if the result cannot be saved either.
      onCheckpoint: (checkpoint) => checkpoints.set(job, { ...prices, method: METHOD, checkpoint }).catch(() => {}),
    });
    return { run };
  }

  async measure(shape: StepShape, backend: BackendChoice, seconds: number, threads: number) {
    return measureStep(shape, backend, seconds, await this.helpersFor(backend, threads));
  }

  private async prepare({ source, settings, backend, threads, parallelRuns }: Work, listener: Listener) {
    const { threaded } = modelOf(settings.model);
    const helpers = await this.helpersFor(backend, threaded ? threads : 1);
    const opened = await this.markets.open(readsBars(settings) ? withBars(source) : source);
    // Training waits on the previous progress report and not on this one, so that a busy page does not slow it.
    let unanswered: Promise<void> | undefined;
    const onProgress = (progress: Progress) => {
      const earlier = unanswered;
      unanswered = listener(progress);
      return earlier;
    };
    return { ...opened, options: { backend, helpers, parallelRuns, onProgress } };
  }

  private async helpersFor(backend: BackendChoice, threads: number): Promise<Helpers> {
    const wanted = (await selectBackend(backend)).name === 'wasm' ? threads - 1 : 0;
    this.helpers.push(...range(this.helpers.length, wanted).map(startHelper));
    return this.helpers.slice(0, wanted);
  }
}

function startHelper() {
  const worker = new Worker(self.location.href, { type: 'module', name: 'helper' });
  // The page hears of this as a crash of this worker, and replaces it.
  worker.onerror = (event) => reportError(new Error(event.message || 'a helper thread did not load'));
  return wrap<Helper>(worker);
}
