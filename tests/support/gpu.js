import { vi } from 'vitest';
import * as tf from '../../src/compute/tf.ts';

/** The bytes in the buffers that were made since this call, and not destroyed. */
export function watchBytes() {
  const [made, destroyed] = [vi.spyOn(GPUDevice.prototype, 'createBuffer'), vi.spyOn(GPUBuffer.prototype, 'destroy')];
  return () =>
    made.mock.results.reduce(
      (bytes, { value }) => bytes + (destroyed.mock.contexts.includes(value) ? 0 : value.size),
      0,
    );
}

/** The next use of WebGPU opens a new device, and so compiles its shaders again. */
export async function closeGpu() {
  const device = tf.findBackend('webgpu')?.device;
  device?.destroy();
  await device?.lost;
}

/** Stands in for a driver that compiles some WGSL as other WGSL. */
export async function spoilShaders(pattern, replacement, appended = '') {
  await closeGpu();
  const { createShaderModule } = GPUDevice.prototype;
  return vi.spyOn(GPUDevice.prototype, 'createShaderModule').mockImplementation(function ({ code }) {
    return createShaderModule.call(this, { code: code.replace(pattern, replacement) + appended });
  });
}
