// What the competing networks do only in training, the dates that they read, and their authors' recipes.
import { beforeAll, expect, test } from 'vitest';
import { Random } from '../../src/common/random.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { seededDropout } from '../../src/compute/dropout.ts';
import * as tf from '../../src/compute/tf.ts';
import { autoCorrelation } from '../../src/models/forecasters/autoformer.ts';
import { batchNorm, batchNormParameters } from '../../src/models/forecasters/batch-norm.ts';
import { embedding } from '../../src/models/forecasters/embedding.ts';
import { calendarOf } from '../../src/models/forecasters/inputs.ts';
import { drawKeys } from '../../src/models/forecasters/prob-sparse.ts';
import { startWeights } from '../../src/models/parameters.ts';
import { LEARNERS } from '../../src/models/registry.ts';
import { Objective } from '../../src/training/objective.ts';
import { recipeFor } from '../../src/training/recipes.ts';
import { samplerFor } from '../../src/training/samplers.ts';
import { expectClose, expectWithin, normals } from '../support/numbers.js';
import { linear } from './networks.js';

beforeAll(() => selectBackend('wasm'));

test("batch norm trains on its batch's statistics, and predicts with the running ones that it leaves behind", () => {
  const parameters = batchNormParameters(2);
  const forward = (weights, { windows }, { training }) => {
    const { normalised, running } = batchNorm(weights, windows, training);
    return { movement: normalised, running };
  };
  const objective = new Objective({ parameters, length: 1, forward });
  const flat = tf.tensor(startWeights(parameters, 0));
  // The columns have means of 2 and 10, and variances of 1 and 16, or twice that without bias.
  const piece = { windows: Float32Array.of(1, 14, 3, 6), labels: Int32Array.of(1, 0), groupSizes: [2], seed: 1 };
  const counts = { labels: 2, tokens: 0 };

  const gradient = objective.gradient(flat, [piece], counts, 0).dataSync();
  expect(gradient.at(-1)).toBeCloseTo(Math.log1p(Math.exp(-2)), 5);
  expect([...gradient.slice(4, 8)]).toEqual([0, 0, 0, 0]);
  expectWithin(flat.dataSync(), [1, 1, 0, 0, 0.2, 1, 1.1, 4.1], 1e-6);
  const predicted = objective.evaluate(flat, piece, counts).dataSync().slice(0, 2);
  expectWithin(predicted, [0.8 / Math.sqrt(1.10001), 13 / Math.sqrt(4.10001)], 1e-5);
});

test("auto-correlation takes the batch's best lag in training, and each sample's own when predicting", () => {
  const column = (...values) => tf.tensor(values, [8, 1]);
  // With these keys R(τ) is the query's entry τ. Four rows have one lag: 1 and 3 apart, and 3 together.
  const inputs = [column(0, 2, 0, 1, 0, 0, 0, 5), column(1, 0, 0, 0, 1, 0, 0, 0), column(1, 2, 3, 4, 5, 6, 7, 8)];
  expectWithin(autoCorrelation(4)(inputs, false).dataSync(), [2, 3, 4, 1, 8, 5, 6, 7], 1e-6);
  expectWithin(autoCorrelation(4)(inputs, true).dataSync(), [4, 1, 2, 3, 8, 5, 6, 7], 1e-6);
});

test('each ProbSparse query samples ⌈ln n⌉ of all the keys', () => {
  const draws = [0, 1, 2, 3].flatMap((seed) => drawKeys(new Random(seed), 20));
  expect(new Set(draws.map((keys) => keys.length))).toEqual(new Set([3]));
  expect(new Set(draws.flat())).toEqual(new Set(Array(20).keys()));
});

test('the layer after an embedding reads what dropout has left', () => {
  const random = new Random(1);
  const noise = (...shape) => tf.tensor(normals(random, shape[0] * shape[1]), shape);
  const [weights, layer] = [{ values: noise(3, 6), calendar: noise(3, 6) }, noise(7, 2)];
  const { apply } = embedding(5, 6, { positional: true });
  const { rows, through } = apply(weights, noise(2, 5), noise(10, 3), seededDropout(0.5, 1)());
  expect(rows.dataSync().filter((value) => value === 0).length).toBeGreaterThan(15);
  expectClose(through(layer).dataSync(), linear(rows.arraySync(), layer.arraySync()), 1e-6);
});

test.each([
  ['2024-03-28', [3, 28, 88], [4, 29, 89]], // a Thursday before a holiday
  ['2023-12-29', [4, 29, 363], [0, 1, 1]],
  ['2024-03-02', [5, 2, 62], [0, 4, 64]],
  ['2024-03-03', [6, 3, 63], [0, 4, 64]],
])('the calendar of %s is followed by that of the next weekday', (date, ...days) => {
  const shares = days.map(([weekday, ofMonth, ofYear]) => [weekday / 6, (ofMonth - 1) / 30, (ofYear - 1) / 365]);
  const centred = shares.flat().map((share) => share - 0.5);
  expectWithin(calendarOf([date, '2024-04-01']).values.slice(0, 6), centred, 1e-7);
});

function ratesOf(model, settings, epochs) {
  const recipe = recipeFor(
    LEARNERS[model],
    { recipe: 'paper', size: 'light', ...settings },
    { days: 1000, samples: 60_000 },
  );
  return epochs.map((done) => recipe.learningRate * recipe.schedule(done, recipe.epochs));
}

test('the forecasters halve their rate after each epoch from the second on', () =>
  expectClose(ratesOf('informer', {}, [0.5, 1.9, 2.1, 3.5]), [1e-4, 1e-4, 5e-5, 2.5e-5], 1e-12));

test('MATCC warms up for 11 epochs, and then cools in cycles of 15', () =>
  expectClose(
    ratesOf('matcc', {}, [0.9, 5.1, 10.5, 11.5, 16.5, 26.5]),
    [2e-5, 1.6e-4, 3e-4, 3e-4, 2.3e-4, 3e-4],
    1e-12,
  ));

test('the fast recipe slows a Transformer of upstream size, and leaves the LSTM alone', () => {
  const share = (model) =>
    ratesOf(model, { recipe: 'fast', size: 'upstream' }, [0.5]) / ratesOf(model, { recipe: 'fast' }, [0.5]);
  expect(['lstm', 'patchtst', 'master'].map(share)).toEqual([1, 1 / 16, 1 / 16]);
});

test('a batch that cannot be cut is kept small enough for memory, and no sample is lost', () => {
  const days = Array.from({ length: 8 }, (_, day) => new Int32Array(500).map((_, stock) => 500 * day + stock));
  const batches = samplerFor(LEARNERS.informer.network({ size: 'upstream' }), { batch: { days: 4 } }, days, 500)
    .epoch(0, 0)
    .map((groups) => groups.flatMap((group) => [...group]));
  expect(Math.max(...batches.map((batch) => batch.length))).toBe(443);
  expect(new Set(batches.flat()).size).toBe(4000);
});
