import { SingularValueDecomposition } from 'ml-matrix';
import { test } from 'vitest';
import { Random } from '../../src/common/random.ts';
import * as tf from '../../src/compute/tf.ts';
import { countWeights, dense } from '../../src/models/parameters.ts';
import { optimiserFor } from '../../src/training/optimisers/index.ts';
import { onEveryBackend } from '../support/backends.js';
import { expectWithin, normals } from '../support/numbers.js';

/** Three Newton–Schulz steps, as a function of each singular value. */
function orthogonalised(values, rows, columns) {
  const matrix = Array.from({ length: rows }, (_, row) => [...values.slice(row * columns, (row + 1) * columns)]);
  const {
    leftSingularVectors: u,
    diagonal,
    rightSingularVectors: v,
  } = new SingularValueDecomposition(matrix, { autoTranspose: true });
  const norm = diagonal.reduce((total, s) => total + s ** 4, 0) ** 0.25;
  const step = (s) => 3.4445 * s - 4.775 * s ** 3 + 2.0315 * s ** 5;
  return u
    .mulRowVector(diagonal.map((s) => step(step(step(s / norm)))))
    .mmul(v.transpose())
    .to1DArray();
}

onEveryBackend('Muon', () => {
  test('moves each matrix along its orthogonalised Nesterov momentum, and the other weights as Adam does', async () => {
    const parameters = { wide: dense(6, 14), other: dense(2, 3), tall: dense(10, 6) };
    const [size, random] = [countWeights(parameters), new Random(1)];
    const [first, gradient] = [0, 1].map(() => Float32Array.from(normals(random, size), (value) => value / 100));
    const state = { weights: new Float32Array(size), first, second: new Float32Array(size).fill(1e-4), steps: 5 };
    const moved = async (recipe) => {
      const optimiser = optimiserFor(parameters, { rateFactors: [[/other/, 3]], ...recipe }, state);
      tf.tidy(() => optimiser.step(tf.tensor([...gradient, 0]), 0.01));
      return (await optimiser.state().finally(() => optimiser.dispose())).weights;
    };

    const expected = await moved({});
    const ahead = first.map((m, i) => 0.9 * (0.9 * m + 0.1 * gradient[i]) + 0.1 * gradient[i]);
    for (const [offset, rows, columns] of [
      [0, 6, 14],
      [107, 10, 6],
    ]) {
      const rate = 0.01 * 4 * Math.sqrt(Math.max(1, columns / rows));
      expected.set(
        orthogonalised(ahead.slice(offset), rows, columns).map((value) => -rate * value),
        offset,
      );
    }
    expectWithin(await moved({ muon: { layers: /wide|tall/, rateFactor: 4 } }), expected, 1e-5);
  });
});
