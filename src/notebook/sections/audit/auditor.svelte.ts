// One audit at a time, with its progress.
import { proxy } from 'comlink';
import type { Audit, AuditPass } from '../../../analysis/audit.ts';
import type { Progress } from '../../../experiment/run.ts';
import type { Settings } from '../../../experiment/settings.ts';
import type { MarketSource } from '../../../experiment/market-source.ts';
import { stageLabel } from '../../../reporting/wording.ts';
import { CORES, pool } from '../../jobs/pool.svelte.ts';
import { queue } from '../../jobs/queue.svelte.ts';
import { Failure } from '../../stores/failure.ts';
import { view } from '../../stores/view.svelte.ts';

export interface Asked {
  settings: Settings;
  date: string;
  leaky: boolean;
}

const PASSES: Record<AuditPass, string> = {
  original: 'the prices as they are',
  bent: 'the bent prices',
  honest: 'the same model without its leak',
};

export const passesOf = (leaky: boolean) => (leaky ? 3 : 2);

export class Auditor {
  /** Present while it runs. `done` is from 0 to 1. */
  progress = $state.raw<{ done: number; text: string }>();
  result = $state.raw<{ audit: Audit; asked: Asked }>();
  problem = $state.raw<Failure>();
  stop = () => {};

  async start(source: MarketSource, asked: Asked): Promise<void> {
    const { settings, date, leaky } = asked;
    const work = { source, settings, backend: view.page.backend, threads: queue.active.length ? 1 : CORES };
    let [stopped, ended] = [false, false];
    const listen = async (progress: Progress, pass: AuditPass) => {
      if (!ended) this.progress = describe(progress, pass, passesOf(leaky));
    };
    [this.progress, this.problem] = [{ done: 0, text: 'Starting…' }, undefined];
    try {
      const audit = await pool.borrow((thread) => {
        this.stop = () => {
          stopped = true;
          thread.stop();
        };
        return thread.call((trainer) => trainer.audit(work, { date, leaky }, proxy(listen)));
      });
      this.result = { audit, asked };
    } catch (error) {
      if (!stopped) this.problem = new Failure(error);
    }
    [ended, this.progress, this.stop] = [true, undefined, () => {}];
  }
}

function describe(progress: Progress, pass: AuditPass, passes: number) {
  const before = Object.keys(PASSES).indexOf(pass);
  const within = 'losses' in progress ? progress.losses.length / (progress.stepsPerEpoch * progress.epochs) : 0;
  return {
    done: (before + within) / passes,
    text: `Run ${before + 1} of ${passes}, on ${PASSES[pass]}. ${stageLabel(progress.stage)}…`,
  };
}
