// What 'auto' means for a run: it trains for a moment on each backend, takes the faster, and remembers the times.
import { stepTimes } from '#host';
import { hasCode, messageOf } from '../common/errors.ts';
import { count } from '../common/words.ts';
import { selectBackend, useGpu, useWasm, type Backend, type BackendChoice } from '../compute/backend.ts';
import type { StepTimes } from '../compute/host/step-times.ts';
import { modelOf } from '../models/catalogue.ts';
import { countWeights } from '../models/parameters.ts';
import { LEARNERS } from '../models/registry.ts';
import type { Study } from '../models/study.ts';
import type { Helpers } from '../training/executors/helper.ts';
import { fitModel } from '../training/fit.ts';
import type { TrainingProgress } from '../training/train.ts';
import type { Settings } from './settings.ts';

const TIMED_SECONDS = 0.25;
/** A GPU must be this much faster, to repay opening it and compiling its shaders. */
const MARGIN = 1.25;
/** Drivers and browsers change, and the computer may have been busy. */
const REMEMBERED_MS = 30 * 24 * 3600 * 1000;

export interface BackendOptions {
  backend?: BackendChoice;
  helpers?: Helpers;
  /** The runs that Wasm would do side by side, each with these helpers. They would have to share one GPU. */
  parallelRuns?: number;
}

/** Does the work on the chosen backend. Under 'auto', work that fails on a GPU is called again on Wasm. */
export async function withBackend(open: () => Study<Settings>, options: BackendOptions, work: () => Promise<void>) {
  let backend = await chooseBackend(open, options);
  await work().catch(async (error) => {
    if (options.backend === 'webgpu' || !hasCode(error, 'gpu-failed')) throw error;
    backend = await useWasm(`The run began on ${backend.device}. ${messageOf(error)}`);
    await work();
  });
  return { name: backend.name, device: backend.device, reason: backend.reason };
}

/** Makes a backend current. `open` gives a fresh study of the run at each call. */
export async function chooseBackend(open: () => Study<Settings>, options: BackendOptions): Promise<Backend> {
  const selected = await selectBackend(options.backend ?? 'auto');
  const { realGpu } = selected;
  return realGpu ? { ...(await chooseByTiming(realGpu, open, options)), realGpu } : selected;
}

async function chooseByTiming(gpu: string, open: () => Study<Settings>, options: BackendOptions): Promise<Backend> {
  const { helpers = [], parallelRuns = 1 } = options;
  try {
    const { settings, history } = open();
    if (modelOf(settings.model).fit) return await useWasm('Chosen because this model has no network to train.');
    const key = JSON.stringify([gpu, 1 + helpers.length, ...roughShape(settings, history.stocks)]);
    const times = await stepTimes.inTurn(async () => {
      const known = await stepTimes.get(key).catch(() => undefined);
      if (known && Date.now() - known.timedAt < REMEMBERED_MS) return known;
      const [webgpu, wasm] = [await timeStep(useGpu, open(), helpers), await timeStep(useWasm, open(), helpers)];
      const run = `${modelOf(settings.model).label}, ${settings.recipe} recipe, ${history.stocks} stocks`;
      const timed = { run, gpu, threads: 1 + helpers.length, wasm, webgpu, timedAt: Date.now() };
      await stepTimes.set(key, timed).catch(() => {}); // the next run times them again
      return timed;
    });
    const use = MARGIN * times.webgpu < times.wasm / parallelRuns ? useGpu : useWasm;
    return await use(describe(times, parallelRuns));
  } catch (error) {
    return useWasm(`Chosen because a trial of WebGPU went wrong: ${messageOf(error).replace(/\.$/, '')}.`);
  }
}

/** Runs whose sizes are within about a factor of two share their times. */
function roughShape(settings: Settings, stocks: number) {
  const { parameters, length } = LEARNERS[settings.model].network(settings);
  const sizes = [countWeights(parameters) * length, stocks].map((size) => Math.round(Math.log2(size)));
  return [settings.model, settings.recipe, settings.batchDays, ...sizes];
}

/** The milliseconds of a step, from the first report of progress on, by when the shaders are compiled. */
async function timeStep(use: typeof useWasm, study: Study<Settings>, helpers: Helpers): Promise<number> {
  await use('');
  const reports: Pick<TrainingProgress, 'seconds' | 'losses'>[] = [];
  const enough = new AbortController();
  const onProgress = (progress: TrainingProgress) => {
    if (reports.push(progress) > 1 && progress.seconds - reports[0].seconds >= TIMED_SECONDS) enough.abort();
    enough.signal.throwIfAborted();
  };
  await fitModel(study, { helpers, onProgress }).catch((error) => {
    if (!enough.signal.aborted) throw error;
  });
  const [first, last] = [reports.length > 1 ? reports[0] : { seconds: 0, losses: [] }, reports.at(-1)!];
  return (1000 * (last.seconds - first.seconds)) / (last.losses.length - first.losses.length);
}

function describe({ gpu, threads, wasm, webgpu }: StepTimes, parallelRuns: number): string {
  const ms = (time: number) => `${Number(time.toPrecision(2))} ms`;
  const parallel = parallelRuns > 1 ? `, which does ${parallelRuns} runs at once` : '';
  return `Chosen by timing a step: ${ms(webgpu)} on ${gpu}, and ${ms(wasm)} on Wasm with ${count(threads, 'thread')}${parallel}.`;
}
