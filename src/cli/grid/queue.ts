// Works through the jobs that have no result yet. One that fails costs the others nothing.
import { range, sum } from '../../common/arrays.ts';
import { hasCode, messageOf } from '../../common/errors.ts';
import type { BackendChoice, BackendName } from '../../compute/backend.ts';
import type { Run } from '../../experiment/record.ts';
import type { Progress } from '../../experiment/run.ts';
import { modelOf } from '../../models/catalogue.ts';
import type { CheckpointFile } from '../checkpoint.ts';
import { tidyIfInterrupted } from '../interrupt.ts';
import { ProgressLine } from '../progress.ts';
import { WorkerSlot } from './worker-slot.ts';
import type { Job } from './plan.ts';
import type { Results } from './results.ts';

export interface QueueOptions {
  backend: BackendChoice;
  threads: number;
  onRun(job: Job, run: Run): void;
  onFailure(job: Job, error: unknown): void;
}

export async function runJobs(jobs: Job[], results: Results, options: QueueOptions): Promise<void> {
  const backend = await backendFor(jobs, options);
  // One GPU serves one run at a time. On Wasm each run has a core, or several if there are cores to spare.
  const cores = backend === 'webgpu' ? 1 : options.threads;
  const slots = range(0, Math.min(cores, jobs.length)).map(() => new WorkerSlot());
  const threads = Math.floor(cores / slots.length);

  const line = new ProgressLine();
  const underWay = new Map<Job, number>();
  let ended = 0;
  const draw = () =>
    line.bar((ended + sum([...underWay.values()])) / jobs.length, `${ended}/${jobs.length} runs, on ${backend}`);
  const say = (message: string) => {
    line.clear();
    console.error(message);
    draw();
  };

  async function attempt(job: Job, slot: WorkerSlot): Promise<void> {
    // Another command on this folder may have finished it since this one began.
    const finished = await results.read(job);
    if (finished) {
      options.onRun(job, finished.run);
      return results.save(job, finished.run);
    }
    let checkpoint: CheckpointFile | undefined = results.checkpointOf(job);
    const resume = await checkpoint.read().catch((error) => {
      if (hasCode(error, 'newer-format')) checkpoint = undefined;
      const outcome = checkpoint ? 'Starting afresh.' : 'It is left as it is, and the run starts afresh without one.';
      return void say(`warning: ${messageOf(error)} ${outcome}`);
    });
    if (resume) say(`${job.label} goes on from its checkpoint.`);
    const onProgress = (progress: Progress) => {
      if (!('losses' in progress) || !underWay.has(job)) return;
      underWay.set(job, progress.losses.length / (progress.stepsPerEpoch * progress.epochs));
      draw();
    };
    const work = { settings: job.settings, threads, resume };
    const runOn = (backend: BackendName) =>
      slot.run(job.market, { ...work, backend }, onProgress, async (state) => checkpoint?.write(state));
    const run = await runOn(backend).catch((error) => {
      if (options.backend !== 'auto' || !hasCode(error, 'gpu-failed')) throw error;
      say(`warning: ${messageOf(error)} ${job.label} starts again on Wasm.`);
      return runOn('wasm').finally(() => slot.close());
    });
    options.onRun(job, run);
    await results.save(job, run);
    await checkpoint?.remove();
  }

  const waiting = jobs.values();
  async function drain(slot: WorkerSlot): Promise<void> {
    for (const job of waiting) {
      underWay.set(job, 0);
      const outcome = await attempt(job, slot).then(
        () => 'done',
        (error) => (options.onFailure(job, error), `failed: ${messageOf(error)}`),
      );
      underWay.delete(job);
      say(`${++ended}/${jobs.length} ${job.label}: ${outcome}`);
    }
    await slot.close();
  }

  const sayStopped = () => {
    line.clear();
    console.error(`Stopped after ${ended} of ${jobs.length} runs. The same command goes on from the last checkpoints.`);
  };
  draw();
  const drainAll = () => Promise.all(slots.map(drain));
  // A GPU's runs occupy the main thread, where a listener for signals would have to wait its turn.
  await (backend === 'webgpu' ? drainAll() : tidyIfInterrupted(sayStopped, drainAll));
  line.clear();
}

/** One backend serves all the jobs, so the first network among them is timed, with each core counted as a Wasm run. */
async function backendFor(jobs: Job[], { backend, threads }: QueueOptions): Promise<BackendName> {
  const job = jobs.find(({ settings }) => !modelOf(settings.model).fit) ?? jobs[0];
  if (backend === 'wasm' || !job) return 'wasm';
  const { chooseBackend } = await import('../../experiment/choose-backend.ts');
  const { openStudy } = await import('../../experiment/run.ts');
  const chosen = await chooseBackend(() => openStudy(job.market, job.settings), { backend, parallelRuns: threads });
  if (chosen.realGpu) console.error(`The runs use ${chosen.device}. ${chosen.reason}`);
  return chosen.name;
}
