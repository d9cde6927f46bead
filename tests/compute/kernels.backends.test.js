import { expect, test } from 'vitest';
import { mean, range, sum } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { Adam } from '../../src/training/optimisers/adam.ts';
import { flatten, unflatten } from '../../src/compute/flat.ts';
import { kernels } from '../../src/compute/kernels.ts';
import * as tf from '../../src/compute/tf.ts';
import { onEveryBackend } from '../support/backends.js';
import { expectClose, expectWithin, normals } from '../support/numbers.js';

const dot = (a, b) => sum(a.map((value, i) => value * b[i]));

/** Unit-length centred columns of a window, so that their dot products are correlations. */
function standardised(values, series, start, span) {
  return range(0, series).map((i) => {
    const column = range(start, start + span).map((t) => values[t * series + i]);
    const centred = column.map((value) => value - mean(column));
    const length = Math.hypot(...centred);
    return centred.map((value) => (length > 1e-7 ? value / length : 0));
  });
}

/** The leading eigenvalues, by power iteration with deflation. */
function leadingEigenvalues(matrix, count) {
  const random = new Random(5);
  return range(0, count).map(() => {
    let vector = matrix.map(() => random.normal());
    let value = 0;
    for (let step = 0; step < 1500; step++) {
      vector = matrix.map((row) => dot(row, vector));
      value = Math.hypot(...vector);
      vector = vector.map((entry) => entry / (value || 1));
    }
    matrix = matrix.map((row, i) => row.map((entry, j) => entry - value * vector[i] * vector[j]));
    return value;
  });
}

onEveryBackend('kernels', () => {
  test.each([
    [1, { clip: { norm: 2 } }],
    [7, { clip: { entries: 3 }, decay: 0.1 }],
    [5003, { clip: { norm: 2 } }],
    [5003, {}],
  ])('Adam follows the formula on %i weights with %j', async (count, options) => {
    const { norm = Infinity, entries = Infinity } = options.clip ?? {};
    const random = new Random(count);
    const weights = Array.from(normals(random, count));
    const optimiser = new Adam({ weights: Float32Array.from(weights) }, options);
    const [m, v] = [weights.map(() => 0), weights.map(() => 0)];
    for (const step of range(1, 6)) {
      const gradient = normals(random, count, step % 2 ? 5 : 0.001);
      optimiser.step(tf.tensor([...gradient, 1e6]), 0.1);
      const clip = Math.min(1, norm / (Math.hypot(...gradient) + 1e-6));
      gradient.forEach((raw, i) => {
        const g = Math.max(-entries, Math.min(entries, raw * clip)) + (options.decay ?? 0) * weights[i];
        m[i] = 0.9 * m[i] + 0.1 * g;
        v[i] = 0.999 * v[i] + 0.001 * g ** 2;
        weights[i] -= (0.1 * m[i]) / (1 - 0.9 ** step) / (Math.sqrt(v[i] / (1 - 0.999 ** step)) + 1e-8);
      });
      expectWithin(await kernels().read(optimiser.weights), weights, 1e-5);
    }
  });

  test("Adam multiplies each weight's rate, and keeps the moments of one whose rate is zero", async () => {
    const [weights, first, second] = range(0, 3).map(() => tf.zeros([5]));
    const step = { maxNorm: 1e30, maxEntry: 1e30, decay: 0, beta1: 0.5, beta2: 0.75, rate: 0.1, epsilon: 0 };
    kernels().adam(tf.fill([5], 4), weights, first, second, step, tf.tensor([0, 1, 2, 0.5, 3]));
    expectWithin(await kernels().read(weights), [0, -0.1, -0.2, -0.05, -0.3], 1e-6);
    expectWithin(await kernels().read(first), [2, 2, 2, 2, 2], 1e-6);
  });

  test('a flat vector splits, joins and accumulates', async () => {
    const parts = unflatten(tf.tensor(range(0, 11)), [[2, 3], [5]]);
    expect(await parts[0].array()).toEqual([
      [0, 1, 2],
      [3, 4, 5],
    ]);
    const total = flatten(parts.reverse());
    kernels().accumulate(total, tf.fill([11], 300));
    kernels().accumulate(total, tf.fill([11], 100), -2);
    expect([...(await kernels().read(total))]).toEqual([106, 107, 108, 109, 110, 100, 101, 102, 103, 104, 105]);
  });

  test.each([
    [1, 1, 1],
    [300, 9, 200],
    [131, 4, 11],
    [77, 19, 303],
  ])('argMaxLinear on %i × %i × %i', async (rows, inputs, outputs) => {
    const random = new Random(rows);
    const [x, affine] = [normals(random, rows * inputs), normals(random, (inputs + 1) * outputs)];
    const best = kernels().empty([rows], 'int32');
    kernels().argMaxLinear(tf.tensor(x, [rows, inputs]), tf.tensor(affine, [inputs + 1, outputs]), best);
    const expected = range(0, rows).map((i) => {
      const point = [...x.slice(i * inputs, (i + 1) * inputs), 1];
      const scores = range(0, outputs).map((j) => sum(point.map((value, p) => value * affine[p * outputs + j])));
      return scores.indexOf(Math.max(...scores));
    });
    expect([...(await kernels().read(best))]).toEqual(expected);
  });

  test.each([
    { series: 3, span: 20, rank: 4 },
    { series: 7, span: 60, rank: 10 },
    { series: 13, span: 5, rank: 5 },
    { series: 71, span: 60, rank: 10 },
    { series: 30, span: 131, rank: 3 },
  ])('rolling SVD of $series series over $span rows gives the leading eigenvectors', async ({ series, span, rank }) => {
    const steps = 2;
    const random = new Random(series);
    const common = normals(random, steps + span, 0.01);
    // Series 0 is constant, and series 1 is left out of the last step.
    const values = normals(random, (steps + span - 1) * series, 0.01).map((own, i) =>
      i % series ? own + common[Math.floor(i / series)] : 0.0123,
    );
    const included = range(0, steps * series).map((i) => Number(i !== series + 1));
    const out = kernels().empty([steps, series, rank]);
    const inputs = [tf.tensor(values, [steps + span - 1, series]), tf.tensor(included, [steps, series])];
    kernels().rollingSvd(...inputs, out, { span, rank, flat: 1e-8 });
    const found = await kernels().read(out);

    for (const step of range(0, steps)) {
      const z = standardised(values, series, step, span).map((row, i) =>
        row.map((x) => x * included[step * series + i]),
      );
      const correlation = z.map((a) => z.map((b) => dot(a, b)));
      const vectors = range(0, rank).map((c) => range(0, series).map((i) => found[(step * series + i) * rank + c]));
      leadingEigenvalues(correlation, rank).forEach((value, c) => {
        const exists = value > 1e-6;
        expectWithin(
          vectors.map((other) => dot(vectors[c], other)),
          range(0, rank).map((j) => Number(exists && j === c)),
          1e-4,
        );
        expectClose(
          correlation.map((row) => dot(row, vectors[c])),
          vectors[c].map((x) => value * x),
          2e-4,
        );
      });
    }
  });
});
