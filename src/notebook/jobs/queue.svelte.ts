// Runs that are waiting or under way. A lone run gets every core, and queued runs get one each. A job and its checkpoint
// are stored until it finishes or is discarded, so it can be resumed after Stop, a crash or a reload.
import { proxy } from 'comlink';
import { hasCode, messageOf } from '../../common/errors.ts';
import type { BackendChoice } from '../../compute/backend.ts';
import type { Progress } from '../../experiment/run.ts';
import { essential } from '../../experiment/settings.ts';
import { checkpoints, savedJobs, type RunRequest, type SavedJob } from '../../services/storage.ts';
import { library } from '../stores/library.svelte.ts';
import { notify } from '../stores/notices.svelte.ts';
import { runs } from '../stores/runs.svelte.ts';
import { view } from '../stores/view.svelte.ts';
import { currentLocks, tryLock, whenUnlocked } from './locks.ts';
import { CORES, pool } from './pool.svelte.ts';

/** An 'unfinished' job is left from another visit or tab. An 'outdated' one has a checkpoint that cannot be resumed. */
type Status = 'waiting' | 'running' | 'stopped' | 'failed' | 'unfinished' | 'in-other-tab' | 'outdated';

export class Job {
  status = $state<Status>('unfinished');
  progress = $state.raw<Progress>();
  problem = $state<string>();
  /** Called with the run's id once it is saved. */
  onDone = $state.raw<(id: string) => void>();
  threads = 0;
  attempt?: AbortController;
  /** Held from the time that this tab takes the job until the job leaves the queue. */
  lock?: ReturnType<typeof tryLock>;
  readonly requestKey: string;

  constructor(readonly saved: SavedJob) {
    this.requestKey = keyOfRequest(saved);
    if (saved.outdated) [this.status, this.problem] = ['outdated', saved.outdated];
  }

  get active(): boolean {
    return this.status === 'waiting' || this.status === 'running';
  }

  get resumable(): boolean {
    return this.status === 'stopped' || this.status === 'failed' || this.status === 'unfinished';
  }
}

const keyOfRequest = ({ purpose, data, settings }: RunRequest) => JSON.stringify([purpose, data, essential(settings)]);

/** A job that cannot be stored still runs, though it would not survive a reload. */
const ignore = () => {};

class Queue {
  jobs = $state.raw<Job[]>([]);
  paused = $state(false);
  readonly active = $derived(this.jobs.filter((job) => job.active));
  private onUnpause: (() => void)[] = [];

  constructor() {
    Promise.all([savedJobs.all(), currentLocks()]).then(([{ values }, isLocked]) => {
      const stored = values
        .filter(({ id }) => !this.jobs.some((job) => job.saved.id === id))
        .sort((a, b) => a.created - b.created)
        .map((saved) => new Job(saved));
      this.jobs = [...stored, ...this.jobs];
      for (const job of stored) if (isLocked(job.saved.id)) this.leaveToOtherTab(job);
    }, ignore);
  }

  /** A request that is already in the queue is resumed, not added twice. */
  add(requests: RunRequest[]): Job[] {
    const jobs = requests.map((request, index) => {
      const { label, purpose, data, settings } = $state.snapshot(request);
      const key = keyOfRequest(request);
      const known = this.jobs.find((job) => job.requestKey === key && job.status !== 'outdated');
      if (known) return known;
      const created = Date.now() + index / 1000;
      const job = new Job({ id: `${created} ${key}`, label, purpose, data, settings, created });
      this.jobs = [...this.jobs, job];
      job.lock = tryLock(job.saved.id);
      savedJobs.set(job.saved.id, job.saved).catch(ignore);
      return job;
    });
    navigator.storage?.persist(); // otherwise a browser that is short of space may drop saved runs
    this.resume(jobs);
    return jobs;
  }

  resume(jobs: Job[]): void {
    for (const job of jobs.filter((job) => job.resumable)) {
      [job.status, job.problem] = ['waiting', undefined];
      this.claim(job);
    }
    this.setPaused(false);
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    if (paused) return;
    this.onUnpause.splice(0).forEach((resolve) => resolve());
    this.startWaiting();
  }

  /** Keeps their checkpoints. */
  stop(jobs: Job[]): void {
    for (const job of jobs.filter((job) => job.active)) {
      job.status = 'stopped';
      job.attempt?.abort();
    }
    this.setPaused(this.paused && this.active.length > 0);
  }

  /** Deletes them with their checkpoints, except those that another tab has taken. */
  async discard(jobs: Job[]): Promise<void> {
    this.stop(jobs);
    const claimed = await Promise.all(jobs.map((job) => this.claim(job)));
    const own = jobs.filter((_, index) => claimed[index]);
    this.unlist(own);
    for (const { saved, lock } of own)
      Promise.allSettled([savedJobs.delete(saved.id), checkpoints.delete(saved.id)]).then(async () => (await lock)!());
  }

  /** Takes a job for this tab. False if another tab has it, or has finished or discarded it since it was listed. */
  private async claim(job: Job): Promise<boolean> {
    job.lock ??= tryLock(job.saved.id).then(async (release) => {
      if (release && (await savedJobs.get(job.saved.id))) return release;
      release?.();
      this.leaveToOtherTab(job);
    });
    return !!(await job.lock);
  }

  private async leaveToOtherTab(job: Job): Promise<void> {
    job.status = 'in-other-tab';
    await whenUnlocked(job.saved.id);
    const saved = await savedJobs.get(job.saved.id);
    this.jobs = this.jobs.flatMap((each) => (each !== job ? each : saved ? new Job(saved) : []));
  }

  private unlist(jobs: Job[]): void {
    this.jobs = this.jobs.filter((job) => !jobs.includes(job));
  }

  private startWaiting(): void {
    const waiting = this.jobs.filter(({ status }) => status === 'waiting');
    const busy = this.jobs.reduce((total, job) => total + (job.status === 'running' ? job.threads : 0), 0);
    if (!this.active.length) pool.shrink();
    if (this.paused || busy >= CORES) return;
    // One GPU serves one run at a time.
    const threads = pool.backend?.name === 'webgpu' ? CORES : Math.max(1, Math.floor((CORES - busy) / waiting.length));
    for (const job of waiting.slice(0, Math.floor((CORES - busy) / threads))) {
      const attempt = new AbortController();
      Object.assign(job, { status: 'running', threads, attempt, progress: undefined });
      this.execute(job, attempt.signal)
        .catch((error) => attempt.signal.aborted || Object.assign(job, { status: 'failed', problem: messageOf(error) }))
        .then(() => this.startWaiting());
    }
  }

  private async execute(job: Job, signal: AbortSignal): Promise<void> {
    if (!(await this.claim(job))) return;
    const { label: name, purpose, data } = job.saved;
    const { run, outdated } = await this.train(job, view.page.backend, signal).catch((error) => {
      if (!hasCode(error, 'gpu-failed') || signal.aborted) throw error;
      notify(`The GPU failed during ${name}, so that run continued from its last checkpoint, on Wasm.`);
      return this.train(job, 'wasm', signal);
    });
    if (!run) return this.startAgain(job, outdated!);
    pool.learnFrom(run);
    const id = await runs.add(run, { name, purpose, data });
    job.onDone?.(id);
    await this.discard([job]);
  }

  /** The run starts from the beginning as a new job, so that the old job's checkpoint is left as it is. */
  private startAgain(job: Job, reason: string): void {
    const outdated = `${reason} It is kept until you discard it, and the run was started again from the beginning.`;
    [job.status, job.problem] = ['outdated', outdated];
    savedJobs.set(job.saved.id, { ...job.saved, outdated }).catch(ignore);
    this.add([job.saved])[0].onDone = job.onDone;
  }

  private async train(job: Job, backend: BackendChoice, signal: AbortSignal) {
    const { id, data, settings } = job.saved;
    await library.ready;
    const parallelRuns = Math.min(this.active.length, Math.floor(CORES / job.threads));
    const work = { source: await library.sourceOf(data), settings, backend, threads: job.threads, parallelRuns };
    const listen = async (progress: Progress) => {
      job.progress = progress;
      if (this.paused) await new Promise<void>((resolve) => this.onUnpause.push(resolve));
    };
    signal.throwIfAborted();
    return pool.borrow((thread) => {
      signal.onabort = () => thread.stop();
      return thread.call((trainer) => trainer.run(id, work, proxy(listen))).finally(() => (signal.onabort = null));
    });
  }
}

export const queue = new Queue();
