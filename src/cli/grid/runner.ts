// Does one run after another, in a worker thread on Wasm and in the main thread on a GPU.
import type { BackendName } from '../../compute/backend.ts';
import { runExperiment, type RunOptions } from '../../experiment/run.ts';
import type { Settings } from '../../experiment/settings.ts';
import type { Market } from '../../market/market.ts';
import { modelOf } from '../../models/catalogue.ts';
import type { State } from '../checkpoint.ts';
import { withThreads } from '../threads.ts';

export interface Work {
  settings: Settings;
  backend: BackendName;
  threads: number;
  resume: State;
}

export class Runner {
  private market!: Market;

  /** Runs on one market share its cached stages. */
  open(market: Market): void {
    this.market = market;
  }

  run(
    { settings, threads, ...options }: Work,
    onProgress: RunOptions['onProgress'],
    onCheckpoint: RunOptions['onCheckpoint'],
  ) {
    return withThreads(modelOf(settings.model).threaded ? threads : 1, (helpers) =>
      runExperiment(this.market, settings, { ...options, helpers, onProgress, onCheckpoint }),
    );
  }
}
