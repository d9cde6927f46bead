import { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { GpuError, messageOf } from '../../common/errors.ts';
import type { Kernels } from '../kernels.ts';
import * as tf from '../tf.ts';
import { attention, attentionGradient } from './attention.ts';
import { argMaxLinear, crossEntropy } from './classify.ts';
import { contract } from './contract.ts';
import { Launcher } from './launcher.ts';
import { addNorm, addNormGradient } from './norm.ts';
import { markLargest, pointwise } from './pointwise.ts';
import { product } from './product.ts';
import { recurrent, recurrentGradient } from './recurrent.ts';
import { rollingSvd } from './svd.ts';
import { accumulate, adam } from './vector.ts';

const ERROR_FILTERS: GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];

/** Registers TensorFlow.js's backend on a device of ours: its own would ask for limits above the default ones. */
export function webgpuKernels(device: GPUDevice, info: GPUAdapterInfo, software: boolean): Kernels {
  const backend = new WebGPUBackend(device, info);
  if (tf.findBackendFactory('webgpu')) tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', () => backend);
  const gpu = new Launcher(backend, software);

  const watchErrors = () => ERROR_FILTERS.forEach((filter) => device.pushErrorScope(filter));
  watchErrors();
  let previousWork: Promise<unknown> = Promise.resolve();

  return {
    empty: gpu.empty.bind(gpu),
    copy: gpu.copy.bind(gpu),
    async pace() {
      gpu.submit();
      const waitFor = previousWork;
      previousWork = device.queue.onSubmittedWorkDone().catch(() => {}); // the next read reports a lost device
      await waitFor;
    },
    async read<Values>(tensor: tf.Tensor) {
      try {
        const reading = tensor.data();
        const errors = ERROR_FILTERS.map(() => device.popErrorScope());
        watchErrors();
        const [values, ...caught] = await Promise.all([reading, ...errors]);
        const error = caught.find(Boolean);
        if (error) throw new Error(error.message);
        return values as Values;
      } catch (cause) {
        device.destroy(); // its state is unknown, so the next run opens a new one
        throw new GpuError(`The GPU failed (${messageOf(cause)}). Run again, or use the Wasm backend.`, { cause });
      }
    },
    accumulate: (...args) => accumulate(gpu, ...args),
    product: (...args) => product(gpu, ...args),
    contract: (...args) => contract(gpu, ...args),
    pointwise: (...args) => pointwise(gpu, ...args),
    markLargest: (...args) => markLargest(gpu, ...args),
    recurrent: (...args) => recurrent(gpu, ...args),
    recurrentGradient: (...args) => recurrentGradient(gpu, ...args),
    attention: (...args) => attention(gpu, ...args),
    attentionGradient: (...args) => attentionGradient(gpu, ...args),
    addNorm: (...args) => addNorm(gpu, ...args),
    addNormGradient: (...args) => addNormGradient(gpu, ...args),
    crossEntropy: (logits, labels, losses, gradient, weight) =>
      crossEntropy(gpu, { logits, labels, losses, gradient }, weight),
    adam: (gradient, weights, first, second, step) => adam(gpu, gradient, { weights, first, second }, step),
    argMaxLinear: (...args) => argMaxLinear(gpu, ...args),
    rollingSvd: (...args) => rollingSvd(gpu, ...args),
  };
}
