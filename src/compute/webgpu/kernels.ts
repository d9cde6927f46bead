import type { GpuKernels } from '../kernels.ts';
import * as tf from '../tf.ts';
import { attention, attentionGradient } from './attention.ts';
import { QueuedBackend } from './backend.ts';
import { argMaxLinear, crossEntropy } from './classify.ts';
import { contract } from './contract.ts';
import { gatherWindows } from './gather.ts';
import { Launcher } from './launcher.ts';
import { addNorm, addNormGradient } from './norm.ts';
import { markLargest, pointwise } from './pointwise.ts';
import { product } from './product.ts';
import { recurrent, recurrentGradient } from './recurrent.ts';
import { rollingSvd } from './svd.ts';
import { accumulate, adam } from './vector.ts';

/** Registers TensorFlow.js's backend on a device of ours: its own would ask for limits above the default ones. */
export function webgpuKernels(device: GPUDevice, info?: GPUAdapterInfo): GpuKernels {
  const backend = new QueuedBackend(device, info);
  if (tf.findBackendFactory('webgpu')) tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', () => backend as unknown as tf.KernelBackend);
  const gpu = new Launcher(backend);
  const { commands } = backend;

  return {
    empty: gpu.empty.bind(gpu),
    copy: gpu.copy.bind(gpu),
    pace: () => commands.pace(),
    read: <Values>(tensor: tf.Tensor) => tensor.data() as Promise<Values>,
    write: (tensor, values) => commands.write(backend.uploadToGPU(tensor.dataId), values),
    record: (work) => commands.record(() => tf.tidy(() => void work())),
    gatherWindows: (...args) => gatherWindows(gpu, ...args),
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
      crossEntropy(gpu, { logits, labels, weight, losses, gradient }),
    adam: (gradient, weights, first, second, ...rest) => adam(gpu, gradient, { weights, first, second }, ...rest),
    argMaxLinear: (...args) => argMaxLinear(gpu, ...args),
    rollingSvd: (...args) => rollingSvd(gpu, ...args),
  };
}
