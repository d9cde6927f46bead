// The adapter is passed off as a real one, whatever it is.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { countGpuCalls } from '../../bench/gpu-calls.ts';
import { allStepTimes, forgetStepTimes, stepTimes } from '../../src/compute/host/browser.ts';
import { kernels } from '../../src/compute/kernels.ts';
import * as tf from '../../src/compute/tf.ts';
import { chooseBackend } from '../../src/experiment/choose-backend.ts';
import { openStudy, runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { closeGpu, spoilShaders } from '../support/gpu.js';
import { cutMarket, predictionsOf, QUICK, smallMarket } from '../support/markets.js';
import { expectWithin } from '../support/numbers.js';

/** An LSTM has few shaders to compile. */
const SETTINGS = { ...QUICK, model: 'lstm', trainMonths: 2, batchDays: 4 };
const market = cutMarket(smallMarket(), { keep: (symbol) => ['BNK2', 'MOVR'].includes(symbol) });
const choose = (settings, options = {}) =>
  chooseBackend(() => openStudy(market, parseSettings({ ...SETTINGS, ...settings })), options);

let info;
const remember = (times) =>
  vi.spyOn(stepTimes, 'get').mockResolvedValue({ gpu: 'Card', threads: 1, timedAt: Date.now(), ...times });

beforeEach(async () => {
  info = vi.spyOn(GPUAdapter.prototype, 'info', 'get').mockReturnValue({ description: 'Card' });
  await forgetStepTimes();
});
afterEach(() => vi.restoreAllMocks());

test('a run is timed on both backends once a month, and gives the numbers of the one that it names', async () => {
  const run = await runExperiment(market, SETTINGS);
  const [times] = await allStepTimes();
  expect(Math.min(times.wasm, times.webgpu)).toBeGreaterThan(0);
  expect(run.backend.name).toBe(1.25 * times.webgpu < times.wasm ? 'webgpu' : 'wasm');
  expect(run.backend.reason).toMatch(/[\d.]+ ms on Card, and [\d.]+ ms on Wasm with 1 thread\.$/);
  expect(predictionsOf(run)).toEqual(
    predictionsOf(await runExperiment(market, SETTINGS, { backend: run.backend.name })),
  );

  expect(await countGpuCalls(() => choose({ seed: 5, epochs: 3 }))).toMatchObject({ dispatches: 0 });
  expect(await allStepTimes()).toEqual([times]);

  remember({ ...times, timedAt: Date.now() - 31 * 24 * 3600 * 1000 });
  await choose();
  expect((await allStepTimes())[0].timedAt).toBeGreaterThan(times.timedAt);
});

test('a GPU that beats one Wasm run loses to several side by side', async () => {
  remember({ webgpu: 3, wasm: 12 });
  expect(await choose()).toMatchObject({ name: 'webgpu' });
  expect(await choose({}, { parallelRuns: 4 })).toMatchObject({
    name: 'wasm',
    reason: 'Chosen by timing a step: 3 ms on Card, and 12 ms on Wasm with 1 thread, which does 4 runs at once.',
  });
  expect(await choose({ model: 'always-up' })).toMatchObject({ name: 'wasm' });
});

test('a run whose GPU is lost goes on from its last epoch on Wasm', async () => {
  remember({ webgpu: 3, wasm: 12 });
  const backends = [];
  async function onCheckpoint() {
    if (backends.push(tf.getBackend()) > 1) return;
    await kernels().pace();
    tf.backend().device.destroy();
  }
  const run = await runExperiment(market, SETTINGS, { onCheckpoint });
  expect(backends).toEqual(['webgpu', 'wasm']);
  expect(run.backend).toMatchObject({ name: 'wasm', reason: expect.stringMatching(/began on WebGPU.*GPU failed/) });
  const unbroken = await runExperiment(market, SETTINGS, { backend: 'wasm' });
  expectWithin(...[run, unbroken].map((each) => Object.values(predictionsOf(each))), 1e-4);
});

test('a GPU that fails the self-check is passed over', async () => {
  await spoilShaders('dc * second', '0.5 * dc * second');
  expect(await choose()).toMatchObject({ name: 'wasm', reason: expect.stringContaining('wrong gradient') });
});

test.each([
  ['no device', () => vi.spyOn(GPUAdapter.prototype, 'requestDevice').mockRejectedValue(new Error('no device'))],
  ['too old to describe its adapter', () => info.mockReturnValue(undefined)],
  ['no GPU adapter', () => vi.spyOn(GPU.prototype, 'requestAdapter').mockResolvedValue(null)],
  ['refused', () => vi.spyOn(GPU.prototype, 'requestAdapter').mockRejectedValue(new Error('refused'))],
  ['is emulated in software', () => info.mockReturnValue({ isFallbackAdapter: true })],
])('Wasm is taken, with the reason: %s', async (words, breakGpu) => {
  await closeGpu();
  breakGpu();
  expect(await choose()).toMatchObject({ name: 'wasm', reason: expect.stringContaining(words) });
  expect(tf.getBackend()).toBe('wasm');
});
