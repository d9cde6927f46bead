import { afterEach, expect, test, vi } from 'vitest';
import { countGpuCalls, withEmptyDispatches } from '../../bench/gpu-calls.ts';
import { prepareStep } from '../../src/analysis/step-speed.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { kernels, take } from '../../src/compute/kernels.ts';
import * as tf from '../../src/compute/tf.ts';
import { openStudy, runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { startWeights } from '../../src/models/parameters.ts';
import { LEARNERS } from '../../src/models/registry.ts';
import { GpuGradient, uploadFeatures } from '../../src/training/executors/gpu-gradient.ts';
import { GpuExecutor } from '../../src/training/executors/gpu.ts';
import { Objective } from '../../src/training/objective.ts';
import { countTargets, gather } from '../../src/training/pieces.ts';
import { closeGpu, spoilShaders, watchBytes } from '../support/gpu.js';
import { predictionsOf, QUICK, smallMarket } from '../support/markets.js';
import { expectClose, expectWithin } from '../support/numbers.js';

afterEach(() => vi.restoreAllMocks());

test.each([
  ['gradient of', 'dKey[s] += pair.x', 'dKey[s] += 1.5 * pair.x', 'craft'],
  ['update of', '-= u.rate', '-= 1.1 * u.rate', 'lstm'],
])('the self-check finds a wrong %s a parameter', async (what, right, wrong, model) => {
  await spoilShaders(right, wrong);
  const run = runExperiment(smallMarket(), { ...QUICK, model, batchDays: 2 }, { backend: 'webgpu' });
  await expect(run).rejects.toMatchObject({ code: 'gpu-failed', message: expect.stringContaining(`wrong ${what}`) });
  await closeGpu();
});

test('a GPU that finds the wrong tokens is refused', async () => {
  await spoilShaders('score > peak', 'score < peak');
  await expect(selectBackend('webgpu')).rejects.toThrow(/wrong codebook in the self-check.*Use the Wasm backend/);
  expect(tf.getBackend()).toBe('wasm');
  await closeGpu();
});

test.each([
  ['paper', 100],
  ['fast', 150],
])('a %s step is one submit of at most %i dispatches, and prepares, copies and reads nothing', async (recipe, most) => {
  await selectBackend('webgpu');
  const { step, dispose } = await prepareStep({ stocks: 8, days: 16, settings: { recipe } });
  const calls = await withEmptyDispatches(() =>
    step()
      .then(step)
      .then(() => countGpuCalls(step)),
  );
  dispose();
  expect(calls).toMatchObject({ submits: 1, bindGroups: 0, buffers: 0, pipelines: 0, copies: 0, readBacks: 0 });
  expect(calls.dispatches).toBeGreaterThan(20);
  expect(calls.dispatches).toBeLessThanOrEqual(most);
});

test('runs on markets of different sizes leave no buffer behind', async () => {
  await selectBackend('webgpu');
  const held = watchBytes();
  for (const stocks of [46, 47, 48]) {
    const { step, finish, dispose } = await prepareStep({ stocks, days: 4 });
    await withEmptyDispatches(() => step().then(finish));
    expect(held()).toBeGreaterThan(1e6);
    dispose();
    expect(held()).toBe(0);
  }
});

test.each([
  ['craft', true],
  ['lstm', true],
  ['autoformer', true],
  ['informer', false],
  ['master', false],
])("each piece of %s gets Wasm's gradient, from features in blocks; replayed: %s", async (model, replayed) => {
  await selectBackend('wasm');
  const study = openStudy(smallMarket(), parseSettings({ ...QUICK, model }));
  const network = LEARNERS[model].network(study.settings);
  const data = {
    history: study.history,
    labels: study.labels,
    inputs: await LEARNERS[model].inputs(study),
    length: network.length,
  };
  const days = study.samples(study.split.validation - 3, study.split.validation);
  const pieces = [[days[0].subarray(0, 3)], [days[1].subarray(0, 2), days[2].subarray(3, 5)]];
  const [start, size, dropout] = [startWeights(network.parameters, 1), 5, 0.1];
  const expected = [];
  for (const [seed, groups] of pieces.entries()) {
    const piece = gather(data, groups, seed, size);
    expected.push(
      await take(
        tf.tidy(() => new Objective(network).gradient(tf.tensor(start), [piece], countTargets(data, groups), dropout)),
      ),
    );
  }

  await selectBackend('webgpu');
  // The first block ends within the windows.
  const features = uploadFeatures(data.inputs, (days[0][0] - 2) * data.inputs.perStock.width);
  const [objective, weights] = [new Objective(network), tf.tensor(start)];
  const gradient = new GpuGradient(objective, data, features, { weights, size, dropout });
  for (const [seed, groups] of pieces.entries()) {
    expectClose(await kernels().read(gradient.of(groups, seed, countTargets(data, groups))), expected[seed], 1e-4);
  }
  expect(objective.replayable).toBe(replayed);
  gradient.dispose();
  tf.dispose([features, weights]);
});

test("the paper's largest setting is cut into pieces that fit the default limits", async () => {
  await selectBackend('webgpu');
  const network = LEARNERS.craft.network(parseSettings({ d: 256, layers: 4, heads: 4, length: 20 }));
  const { capacity } = new GpuExecutor(network, { history: { stocks: 496 } }, 32 * 496);
  expect(capacity).toBeGreaterThanOrEqual(496);
  expect(4 * capacity * network.widest).toBeLessThanOrEqual(tf.backend().device.limits.maxStorageBufferBindingSize);
  expect(tf.backend().device.limits.maxStorageBufferBindingSize).toBe(128 * 2 ** 20);
});

test.each(['webgpu', 'wasm'])(
  'a run that loses its device says so, and goes on from its checkpoint on %s',
  async (backend) => {
    const settings = { ...QUICK, trainMonths: 2, epochs: 3 };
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
