// How work reaches a GPU: recordings, memory, blocks and waiting.
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { countGpuCalls, withEmptyDispatches } from '../../bench/gpu-calls.ts';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { seededDropout } from '../../src/compute/dropout.ts';
import { flatten, unflatten } from '../../src/compute/flat.ts';
import { kernels, take } from '../../src/compute/kernels.ts';
import * as ops from '../../src/compute/ops/index.ts';
import * as tf from '../../src/compute/tf.ts';
import { spoilShaders, watchBytes } from '../support/gpu.js';
import { expectClose, normals } from '../support/numbers.js';

const noise = (seed, ...shape) => tf.tensor(normals(new Random(seed), tf.util.sizeFromShape(shape)), shape);

async function onBoth(work) {
  await selectBackend('wasm');
  const expected = await take(tf.tidy(work));
  await selectBackend('webgpu');
  return [await take(tf.tidy(work)), expected];
}

beforeAll(() => selectBackend('webgpu'));
afterEach(() => vi.restoreAllMocks());

test('a recording of our kernels and stock ones follows its inputs, and a replay prepares nothing', async () => {
  const held = watchBytes();
  const [x, weights, result] = [noise(1, 9, 4), noise(2, 76), kernels().empty([76])];
  const work = () => {
    const loss = (a, b) => tf.sum(tf.mul(tf.softmax(ops.linear(ops.linear(x, a), b)), noise(3, 9, 4)));
    return flatten(
      tf.grads(loss)(
        unflatten(weights, [
          [5, 8],
          [9, 4],
        ]),
      ),
    );
  };
  const recording = kernels().record(() => kernels().copy(work(), 0, result, 0, result.size));
  for (const seed of [4, 5]) {
    kernels().write(weights, normals(new Random(seed), 76));
    const calls = await countGpuCalls(() => (recording.replay(), kernels().pace()));
    expect(calls).toMatchObject({ buffers: 0, bindGroups: 0, copies: 0, submits: 1 });
    expect(await kernels().read(result)).toEqual(await take(tf.tidy(work)));
  }
  recording.dispose();
  tf.dispose([x, weights, result]);
  expect(held()).toBe(0);
});

test('work that was queued before a write sees the old values', async () => {
  const x = tf.tensor([1, 2]);
  const copied = flatten([x]);
  kernels().write(x, Float32Array.of(3, 4));
  expect([...(await take(copied)), ...(await take(x))]).toEqual([1, 2, 3, 4]);
});

test('buffers that later work does not need are destroyed, while other tensors live on', async () => {
  const held = watchBytes();
  const affine = noise(1, 5, 4);
  const layer = (rows) => take(tf.tidy(() => ops.linear(tf.zeros([rows, 4]), affine)));
  await layer(10_000);
  expect(held()).toBeGreaterThan(320_000);
  for (let step = 0; step < 40; step++) await layer(10);
  expect(held()).toBeLessThan(1000);
  affine.dispose();
  expect(held()).toBe(0);
});

test('windows are gathered from a table in two blocks, beside other columns', async () => {
  const windows = tf.tidy(() => {
    const [out, ends] = [tf.fill([6, 2], 9), tf.tensor(Int32Array.of(5, 1, -1))];
    for (const firstRow of [0, 4]) {
      const table = tf.tensor(range(firstRow + 10, firstRow + 14), [4, 1]);
      kernels().gatherWindows(table, ends, out, { length: 2, stride: 2, firstRow, firstColumn: 1 });
    }
    return out;
  });
  expect([...(await take(windows))]).toEqual([13, 15, 0, 11, 0, 0].flatMap((value) => [9, value]));
});

test('a long SVD is submitted in blocks', async () => {
  const [steps, series, span] = [2331, 4, 60];
  const svd = () => {
    const out = kernels().empty([steps, series, 1]);
    kernels().rollingSvd(noise(1, steps + span - 1, series), tf.ones([steps, series]), out, { span, rank: 1, flat: 0 });
  };
  expect(await withEmptyDispatches(() => countGpuCalls(() => tf.tidy(svd)))).toMatchObject({ submits: 16 });
});

test("the SVD's blocks join up", async () => {
  const [steps, series, span] = [21, 3, 120];
  const [found, expected] = await onBoth(() => {
    const out = kernels().empty([steps, series, 1]);
    const values = tf.add(noise(1, steps + span - 1, series), noise(2, steps + span - 1, 1));
    const included = tf.tensor(
      range(0, steps * series).map((i) => Number(i % 7 > 0)),
      [steps, series],
    );
    kernels().rollingSvd(values, included, out, { span, rank: 1, flat: 0 });
    return tf.abs(out);
  });
  expectClose(found, expected, 1e-4);
});

test('large products, which take 8×8 tiles, and a tall norm agree with Wasm', async () => {
  const shaders = vi.spyOn(GPUDevice.prototype, 'createShaderModule');
  const [found, expected] = await onBoth(() => {
    const [rows, d, inner] = [4099, 8, 4096];
    const layer = (x, expand, contract) => ops.feedForward(x, expand, contract, seededDropout(0.3, 1)());
    // Whole numbers sum exactly, so both backends open the same ReLUs.
    const inputs = [tf.round(noise(1, rows, d)), tf.round(noise(2, d + 1, inner)), noise(3, inner + 1, d)];
    const tall = [noise(4, 2101, 64), noise(5, 2101, 64), noise(6, 2, 64)];
    return flatten([
      ...tf.grads(layer)(inputs, noise(7, rows, d)),
      ...tf.grads((x, update, affine) => ops.addNorm(x, update, affine))(tall, noise(8, 2101, 64)),
    ]);
  });
  expect(shaders.mock.calls.filter(([{ code }]) => code.includes('SIDE = 8u')).length).toBeGreaterThanOrEqual(3);
  expectClose(found, expected, 2e-5);
});

test('empty submits go on for as long as a read waits', async () => {
  const { mapAsync } = GPUBuffer.prototype;
  const submit = vi.spyOn(GPUQueue.prototype, 'submit');
  const emptySubmits = () => submit.mock.calls.filter(([list]) => !list.length).length;
  // As in Firefox, finished work is noticed only at a later submit.
  vi.spyOn(GPUBuffer.prototype, 'mapAsync').mockImplementation(async function (...args) {
    await mapAsync.apply(this, args);
    const before = emptySubmits();
    await vi.waitUntil(() => emptySubmits() > before, { timeout: 20_000 });
  });
  expect([...(await take(tf.tidy(() => tf.fill([2], 7))))]).toEqual([7, 7]);
  const afterRead = emptySubmits();
  await new Promise((resolve) => setTimeout(resolve, 30));
  expect(emptySubmits()).toBe(afterRead);
});

test('no product reads past the end of a buffer', async () => {
  // WebGPU lets such a read stop the thread. Here it spoils all that the thread loads afterwards.
  const checked = /* wgsl */ `
    var<private> overran = false;
    fn checked(i: u32, size: u32) -> u32 { overran |= i >= size; return select(i, 0, overran); }`;
  const loads = /\b(a|b)\[(u\.[ab]Offset [^\]]*)\]/g;
  const shaders = await spoilShaders(loads, '$1[checked($2, arrayLength(&$1))]', checked);
  for (const [transposeA, transposeB] of [
    [false, false],
    [true, false],
    [false, true],
  ]) {
    for (const side of [5, 6]) {
      const [found, expected] = await onBoth(() => {
        const [a, b] = [transposeA ? [8, side] : [side, 8], transposeB ? [side, 8] : [8, side]];
        return tf.matMul(noise(1, ...a), noise(2, ...b), transposeA, transposeB);
      });
      expectClose(found, expected, 2e-5);
    }
  }
  expect(shaders.mock.calls.some(([{ code }]) => code.includes('a[u.aOffset '))).toBe(true);
});
