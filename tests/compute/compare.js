import { expect } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { seededDropout } from '../../src/compute/dropout.ts';
import * as tf from '../../src/compute/tf.ts';
import { expectClose, normals } from '../support/numbers.js';

/** Seeded cases: a size picker that favours awkward numbers, and dropout in every other case. */
export const cases = (count) =>
  range(0, count).map((seed) => {
    const random = new Random(seed, 99);
    return { seed, upTo: (most) => 1 + random.below(most), mask: seededDropout(seed % 2 ? 0.3 : 0, seed)() };
  });

/** The op's result and every gradient agree with the formula's, and nothing leaks. */
export async function expectSame(shapes, fused, formula) {
  const evaluate = async (op) => {
    const random = new Random(7);
    const before = tf.memory().numTensors;
    const results = tf.tidy(() => {
      const noise = (shape) => tf.tensor(normals(random, tf.util.sizeFromShape(shape)), shape);
      const inputs = shapes.map(noise);
      const { value, grads } = tf.valueAndGrads(op)(inputs, noise(op(...inputs).shape));
      return [value, ...grads];
    });
    const values = await Promise.all(results.map((tensor) => tensor.data()));
    tf.dispose(results);
    expect(tf.memory().numTensors).toBe(before);
    return values;
  };
  const backend = tf.getBackend();
  const found = await evaluate(fused);
  await tf.setBackend('cpu');
  const expected = await evaluate(formula).finally(() => tf.setBackend(backend));
  expected.forEach((values, index) =>
    expectClose(found[index], values, 2e-5, `result ${index} of ${JSON.stringify(shapes)}`),
  );
}
