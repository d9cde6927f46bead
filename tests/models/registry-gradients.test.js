import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { selectBackend } from '../../src/compute/backend.ts';
import { kernels } from '../../src/compute/kernels.ts';
import * as tf from '../../src/compute/tf.ts';
import { modelOf } from '../../src/models/catalogue.ts';
import { bench, DESIGNS, LEARNED, lengthOf } from './registry.js';

/** A step changes the loss by about this much, up to LONGEST_STEP. More would cross the kinks of max-pooling. */
const CHANGE = 5e-5;
const LONGEST_STEP = 0.05;
/** Of a loss near 1, in single precision. */
const ROUNDING = 5e-7;

beforeAll(() => selectBackend('wasm'));

/** The loss jumps where a choice of the top few changes, so later passes repeat the choices that `pass` makes. */
async function holdChoices(pass) {
  const { markLargest, copy } = kernels();
  const choices = [];
  const spy = vi.spyOn(kernels(), 'markLargest').mockImplementation((x, marks, count) => {
    markLargest(x, marks, count);
    choices.push(marks.dataSync());
  });
  onTestFinished(() => spy.mockRestore());
  const result = await pass();
  let next = 0;
  spy.mockImplementation((_, marks) => copy(tf.tensor(choices[next++ % choices.length]), 0, marks, 0, marks.size));
  return result;
}

test.each(DESIGNS)('each gradient of %j matches a finite difference along itself, and is not zero', async (design) => {
  const { weights, parts, gradient } = await bench(design);
  const slopes = await holdChoices(gradient);
  for (const { name, from, to } of parts) {
    const slope = lengthOf(slopes.subarray(from, to));
    expect(slope > 0, name).toBe(!name.includes('running'));
    if (!slope) continue;

    const lossAt = async (distance) => {
      const moved = weights.slice();
      for (let i = from; i < to; i++) moved[i] += (distance * slopes[i]) / slope;
      return (await gradient(moved)).at(-1);
    };
    const step = Math.min(CHANGE / slope, LONGEST_STEP);
    const change = ((await lossAt(step)) - (await lossAt(-step))) / 2;
    expect(Math.abs(change - step * slope), name).toBeLessThan(0.015 * step * slope + ROUNDING);
  }
});

test.each(LEARNED.filter((model) => modelOf(model).role === 'competitor'))(
  'at its upstream size, a step down the gradient lowers the loss of %s',
  async (model) => {
    const { weights, gradient } = await bench({ model, size: 'upstream' }, { moved: false });
    const slopes = await gradient();
    const rate = 1e-3 / lengthOf(slopes.subarray(0, weights.length)) ** 2;
    const after = await gradient(weights.map((weight, i) => weight - rate * slopes[i]));
    expect(slopes.at(-1) - after.at(-1)).toBeCloseTo(1e-3, 3);
  },
);
