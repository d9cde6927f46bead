// Runs that are waiting or under way. A lone run gets every core, and queued runs get one each. Jobs are stored until
// they finish, so after a reload they can go on from their last checkpoint.
import { proxy } from 'comlink';
import { hasCode, messageOf } from '../../common/errors.ts';
import type { BackendChoice } from '../../compute/backend.ts';
import type { Progress } from '../../experiment/run.ts';
import { essential } from '../../experiment/settings.ts';
import { library } from '../stores/library.svelte.ts';
import { notify } from '../stores/notices.svelte.ts';
import { CORES, pool } from './pool.svelte.ts';
import { runs } from '../stores/runs.svelte.ts';
import { checkpoints, savedJobs, type Order, type SavedJob } from '../../services/storage.ts';
import { view } from '../stores/view.svelte.ts';

export class Job {
  /** 'interrupted' is left over from an earlier visit, or under way in another tab. */
  status = $state<'waiting' | 'running' | 'failed' | 'interrupted'>('waiting');
  progress = $state.raw<Progress>();
  problem = $state<string>();
  threads = 0;
  /** Called with the run's id once it is saved. */
  onDone?: (id: string) => void;
  stop?: () => void;

  constructor(readonly saved: SavedJob) {}
}

const ignore = () => {};

class Queue {
  jobs = $state.raw<Job[]>([]);
  paused = $state(false);
  readonly active = $derived(this.jobs.filter(({ status }) => status === 'waiting' || status === 'running'));
  private held: (() => void)[] = [];

  constructor() {
    savedJobs.all().then(({ values }) => {
      const left = values
        .filter(({ id }) => !this.jobs.some((job) => job.saved.id === id))
        .sort((a, b) => a.created - b.created);
      this.jobs = [
        ...left.map((saved) => Object.assign(new Job(saved), { status: 'interrupted' as const })),
        ...this.jobs,
      ];
    }, ignore);
  }

  /** An order that is already in the queue is not added twice. */
  add(orders: Order[]): Job[] {
    const jobs = orders.map((order, index) => {
      const { data, settings, purpose } = $state.snapshot(order);
      const id = JSON.stringify([purpose, data, essential(settings)]);
      const known = this.jobs.find((job) => job.saved.id === id);
      if (known) return known;
      const job = new Job({ id, label: order.label, purpose, data, settings, created: Date.now() + index / 1000 });
      this.jobs = [...this.jobs, job];
      savedJobs.set(id, job.saved).catch(ignore); // it then runs all the same, but would not survive a reload
      return job;
    });
    navigator.storage?.persist(); // otherwise a browser that is short of space may drop saved runs
    this.retry(jobs);
    return jobs;
  }

  retry(jobs: Job[]): void {
    for (const job of jobs) if (job.status !== 'running') [job.status, job.problem] = ['waiting', undefined];
    this.setPaused(false);
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    if (paused) return;
    this.held.splice(0).forEach((release) => release());
    this.fill();
  }

  remove(jobs: Job[]): void {
    this.jobs = this.jobs.filter((job) => !jobs.includes(job));
    for (const job of jobs) {
      job.stop?.();
      savedJobs.delete(job.saved.id).catch(ignore);
      checkpoints.delete(job.saved.id).catch(ignore);
    }
    if (!this.active.length) this.paused = false;
    this.fill();
  }

  private fill(): void {
    const waiting = this.jobs.filter(({ status }) => status === 'waiting');
    const busy = this.jobs.reduce((total, job) => total + (job.status === 'running' ? job.threads : 0), 0);
    if (!this.active.length) pool.shrink();
    if (this.paused || busy >= CORES) return;
    // One GPU serves one run at a time.
    const threads = pool.backend?.name === 'webgpu' ? CORES : Math.max(1, Math.floor((CORES - busy) / waiting.length));
    for (const job of waiting.slice(0, Math.floor((CORES - busy) / threads))) {
      Object.assign(job, { status: 'running', threads, progress: undefined });
      this.finish(job).then(
        () => this.fill(),
        (error) => {
          Object.assign(job, { status: 'failed', problem: messageOf(error) });
          this.fill();
        },
      );
    }
  }

  private async finish(job: Job): Promise<void> {
    const { label: name, purpose, data } = job.saved;
    const run = await this.compute(job, view.page.backend).catch((error) => {
      if (!hasCode(error, 'gpu-failed') || !this.jobs.includes(job)) throw error;
      notify(`The GPU failed during ${name}, so that run went on from its last checkpoint, on Wasm.`);
      return this.compute(job, 'wasm');
    });
    pool.learnFrom(run);
    const id = await runs.add(run, { name, purpose, data });
    job.onDone?.(id);
    this.remove([job]);
  }

  private async compute(job: Job, backend: BackendChoice) {
    const { id, data, settings } = job.saved;
    await library.ready;
    const work = { source: await library.sourceOf(data), settings, backend, threads: job.threads };
    const listen = async (progress: Progress) => {
      job.progress = progress;
      if (this.paused) await new Promise<void>((release) => this.held.push(release));
    };
    return pool.borrow((thread) => {
      job.stop = () => thread.stop();
      if (!this.jobs.includes(job)) job.stop();
      return thread.call((trainer) => trainer.run(id, work, proxy(listen))).finally(() => (job.stop = undefined));
    });
  }
}

export const queue = new Queue();
