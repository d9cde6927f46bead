import { expect, test, vi } from 'vitest';
import { countGpuCalls } from '../../bench/gpu-calls.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { kernels } from '../../src/compute/kernels.ts';
import * as tf from '../../src/compute/tf.ts';
import { prepareStep } from '../../src/analysis/step-speed.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { LEARNERS } from '../../src/models/registry.ts';
import { GpuExecutor } from '../../src/training/executors/gpu.ts';
import { predictionsOf, QUICK, smallMarket } from '../support/markets.js';
import { expectWithin } from '../support/numbers.js';

test('the self-check rejects a GPU that computes wrongly', async () => {
  const { createShaderModule } = GPUDevice.prototype;
  const spy = vi.spyOn(GPUDevice.prototype, 'createShaderModule').mockImplementation(function ({ code, ...rest }) {
    return createShaderModule.call(this, {
      ...rest,
      code: code.replace('dKey[s] += pair.x', 'dKey[s] += 1.5 * pair.x'),
    });
  });
  await expect(selectBackend('webgpu')).rejects.toThrow(/wrong gradient in the self-check.*Choose the Wasm backend/);
  spy.mockRestore();
  const { device } = tf.findBackend('webgpu');
  device.destroy();
  await device.lost;
  expect((await selectBackend('webgpu')).name).toBe('webgpu');
});

test('left to choose, the app passes over a software adapter, and says why', async () => {
  const { info } = await navigator.gpu.requestAdapter();
  const expected = info.isFallbackAdapter
    ? { name: 'wasm', reason: expect.stringMatching(/emulated in software/) }
    : { name: 'webgpu' };
  expect(await selectBackend('auto')).toMatchObject(expected);
});

test('a step of the default network takes at most 100 dispatches, and reads nothing back', async () => {
  const { step, finish, dispose } = await prepareStep({ stocks: 48, days: 4 }, 'webgpu');
  const { dispatches, readBacks } = await countGpuCalls(step);
  expect((await finish()).every(Number.isFinite)).toBe(true);
  dispose();
  expect(dispatches).toBeGreaterThan(20);
  expect(dispatches).toBeLessThanOrEqual(100);
  expect(readBacks).toBe(0);
});

test("the paper's largest setting is cut into pieces that fit the default limits", async () => {
  await selectBackend('webgpu');
  const network = LEARNERS.craft.network(parseSettings({ d: 256, layers: 4, heads: 4, length: 20 }));
  const { capacity } = new GpuExecutor(network, undefined, 32 * 496);
  expect(capacity).toBeGreaterThanOrEqual(496);
  expect(4 * capacity * network.widest).toBeLessThanOrEqual(tf.backend().device.limits.maxStorageBufferBindingSize);
  expect(tf.backend().device.limits.maxStorageBufferBindingSize).toBe(128 * 2 ** 20);
});

test.each(['webgpu', 'wasm'])(
  'a run that loses its device says so, and goes on from its checkpoint on %s',
  async (backend) => {
    const settings = { ...QUICK, epochs: 3 };
    const unbroken = await runExperiment(smallMarket(), settings, { backend: 'webgpu' });
    const checkpoints = [];
    const onCheckpoint = async (checkpoint) => {
      if (checkpoints.push(checkpoint) < 2) return;
      await kernels().pace();
      tf.backend().device.destroy();
    };
    await expect(runExperiment(smallMarket(), settings, { backend: 'webgpu', onCheckpoint })).rejects.toMatchObject({
      code: 'gpu-failed',
    });
    expect(checkpoints).toHaveLength(2);

    const resumed = await runExperiment(smallMarket(), settings, { backend, resume: checkpoints[1] });
    expectWithin(
      ...[resumed, unbroken].map((run) => Object.values(predictionsOf(run))),
      backend === 'webgpu' ? 0 : 1e-4,
    );
  },
);
