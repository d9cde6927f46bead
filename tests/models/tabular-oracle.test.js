// The regression beside scikit-learn, and the trees beside LightGBM: see bench/oracles/tabular.py.
import { beforeAll, expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { binSamples } from '../../src/models/tabular/bins.ts';
import { fitScale, fitWeights } from '../../src/models/tabular/logistic.ts';
import { columnsOf } from '../../src/models/tabular/table.ts';
import { boost, gainsOf, predict } from '../../src/models/tabular/trees.ts';
import oracle from '../fixtures/oracles/tabular.json';
import { expectClose, expectWithin } from '../support/numbers.js';

const BOOSTING = { trees: 20, leaves: 4, shrinkage: 0.3, leafSamples: 5 };

function tableFrom(x, y) {
  const points = { values: Float32Array.from(x.flat(), (value) => value ?? NaN), width: x[0].length };
  return [columnsOf(points, x[0].map(String)), { rows: Int32Array.from(y.keys()), labels: Uint8Array.from(y) }];
}
const regress = (columns, samples, penalty) => fitWeights(columns, fitScale(columns, samples.rows), samples, penalty);
const [columns, samples] = tableFrom(oracle.x, oracle.y);

beforeAll(() => selectBackend('wasm'));

test.each(oracle.regressions)("the coefficients are scikit-learn's at a penalty of $penalty", async (expected) => {
  expectWithin(await regress(columns, samples, expected.penalty), expected.weights, 1e-5);
});

test.each(oracle.forests)("the trees predict as LightGBM's do, with $settings", async (expected) => {
  const forest = await boost(columns, samples, expected.settings);
  const probabilities = [...samples.rows].map((row) => predict(forest, columns, row));
  expectWithin(probabilities, expected.probabilities, 1e-6);
  expectClose(gainsOf(forest, columns.length), expected.gains, 1e-5);
});

test('empty and constant columns, and labels that are all alike or that a column gives away, have finite fits', async () => {
  const x = range(0, 200).map((row) => [null, 7, row % 2, row ? 0 : 1e30]);
  for (const y of [x.map(() => 0), x.map(() => 1), x.map((row) => row[2])]) {
    const [columns, samples] = tableFrom(x, y);
    const weights = await regress(columns, samples, 0.1);
    expect([...weights].every(Number.isFinite)).toBe(true);
    expect([weights[0], weights[1]]).toEqual([0, 0]);
    const forest = await boost(columns, samples, BOOSTING);
    expectWithin(
      y.map((_, row) => predict(forest, columns, row)),
      y,
      0.01,
    );
  }
});

test('bins keep the order of the values, and are filled evenly but for a value that is common', async () => {
  const random = new Random(1);
  const x = range(0, 20_000).map((row) => [row % 4 ? random.normal() ** 3 : 0]);
  const table = tableFrom(
    x,
    x.map(() => 0),
  );
  const { samples, edges } = await binSamples(...table);
  const bins = x.map((_, row) => samples.bins[4 * row]);
  expect(bins).toEqual(x.map(([value]) => edges[0].findIndex((edge) => Math.fround(value) <= edge)));
  const sizes = range(0, 255).map((bin) => bins.filter((each) => each === bin).length);
  expect(sizes[bins[0]]).toBe(5000);
  expect(sizes.filter((size) => size < 39 || size > 79).length).toBeLessThanOrEqual(2);
});
