// A speed ratio means something only if the rivals compute the same thing.
import { expect, test } from 'vitest';
import { jaxStep } from '../../bench/jax.ts';
import { problemOf } from '../../bench/problem.ts';
import { stockStep } from '../../bench/stock-tfjs.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import * as tf from '../../src/compute/tf.ts';
import { Objective } from '../../src/training/objective.ts';

test("the benchmark's rival steps have our loss", async () => {
  await selectBackend('wasm');
  const problem = problemOf({ stocks: 5, days: 3, settings: { d: 8, k: 7, length: 4 } });
  const counts = { tokens: problem.nextTokens.length, labels: problem.labels.length };
  const piece = { ...problem, groupSizes: [5, 5, 5], seed: 0 };
  const ours = new Objective(problem.network).evaluate(tf.tensor(problem.flat), piece, counts).dataSync().at(-1);

  expect(stockStep(problem, 0)().dataSync()[0]).toBeCloseTo(ours, 5);
  expect(await (await jaxStep(problem))()).toBeCloseTo(ours, 5);
});
