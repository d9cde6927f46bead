// What the benchmark times. Each case gets a fresh worker or process, and returns stock-days a second.
import { findGpu } from '#host';
import { selectBackend, type BackendName } from '../src/compute/backend.ts';
import * as tf from '../src/compute/tf.ts';
import { measureStep, prepareStep, stepsPerSecond, type StepShape } from '../src/analysis/step-speed.ts';
import type { Helpers } from '../src/training/executors/helper.ts';
import { countGpuCalls, withEmptyDispatches } from './gpu-calls.ts';
import { problemOf } from './problem.ts';

export interface Case {
  who: 'ours' | 'overhead' | 'stock' | 'jax';
  backend: BackendName;
  shape: StepShape;
  threads: number;
  seconds: number;
}

/** What a step costs, and asks of WebGPU, on a device that runs no shader. */
export async function overheadOf(shape: StepShape, seconds: number) {
  const { step, finish } = await prepareStep(shape);
  const milliseconds = 1000 / (await stepsPerSecond(step, seconds, finish));
  return { milliseconds, ...(await countGpuCalls(step)) };
}

export async function runCase({ who, backend, shape, seconds }: Case, helpers: Helpers) {
  if (who === 'ours') return measureStep(shape, backend, seconds, helpers);
  if (who === 'overhead') {
    await selectBackend('webgpu');
    return withEmptyDispatches(() => overheadOf(shape, seconds));
  }
  const problem = problemOf(shape);
  const rate = async (...timed: [step: () => unknown, finish?: () => unknown]) => ({
    stockDaysPerSecond: shape.stocks * shape.days * (await stepsPerSecond(timed[0], seconds, timed[1])),
  });
  if (who === 'jax') return rate(await (await import('./jax.ts')).jaxStep(problem));

  if (backend === 'wasm') {
    const { startStockWasm } = await import('../src/compute/wasm/module.ts');
    await startStockWasm();
  } else {
    await findGpu();
    await import('@tensorflow/tfjs-backend-webgpu');
    if (!(await tf.setBackend('webgpu'))) throw new Error('WebGPU did not start.');
  }
  const step = (await import('./stock-tfjs.ts')).stockStep(problem);
  // As in our own loop, one step may be queued while another runs.
  let previous: Promise<unknown> | undefined;
  const paced = async () => {
    const [earlier, loss] = [previous, step()];
    previous = loss.data().then(() => loss.dispose());
    await earlier;
  };
  return rate(paced, () => previous);
}
