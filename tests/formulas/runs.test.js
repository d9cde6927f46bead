import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { writeGrid } from '../../src/experiment/grid-export.ts';
import { readGrid } from '../../src/experiment/grid.ts';
import { identityOf } from '../../src/experiment/key.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { formulaValues } from '../../src/formulas/columns.ts';
import { History } from '../../src/market/history.ts';
import { calibrate } from '../../src/models/formula.model.ts';
import { readLink, writeLink } from '../../src/notebook/stores/link.ts';
import { QUICK, smallMarket } from '../support/markets.js';

const run = (settings, market = smallMarket()) => runExperiment(market, { ...QUICK, ...settings }, { backend: 'wasm' });

test('for a formula with two values, the probabilities are the two frequencies', () => {
  const values = Float64Array.from(range(0, 300), (i) => (i < 200 ? 5 : 7));
  const labels = range(0, 300).map((i) => Number(i < 200 ? i % 5 < 2 : i % 10 < 7));
  const [median, spread, intercept, slope] = calibrate(values, labels);
  const probability = (value) => 1 / (1 + Math.exp(-intercept - slope * Math.atan((value - median) / spread)));
  expect([probability(5), probability(7)]).toEqual([expect.closeTo(0.4, 8), expect.closeTo(0.7, 8)]);
});

test('a constant, or a formula that separates the labels, still gives finite numbers', () => {
  const random = new Random(1);
  const values = Float64Array.from(range(0, 500), () => random.normal() ** 9);
  const labels = values.map((value) => Number(value > 0));
  for (const given of [values, values.map(() => 3)])
    expect([...calibrate(given, labels)].every(Number.isFinite)).toBe(true);
});

test("a formula's probabilities keep its order, and only one of it and its negative has a slope", async () => {
  const market = smallMarket();
  const flat = [];
  for (const formula of ['$close / Ref($close, 2) - 1', '1 - $close / Ref($close, 2)']) {
    const { test: forecast, notes } = await run({ model: 'formula', formula }, market);
    const values = await formulaValues(new History(market), formula);
    const offset = (market.dates.indexOf(forecast.dates[0]) - 1) * market.symbols.length;
    const cells = range(0, forecast.probabilities.length).filter((i) => forecast.probabilities[i] + values[offset + i]);
    const by = (score) => cells.toSorted((a, b) => score(a) - score(b));
    expect(cells.length).toBeGreaterThan(200);
    expect(by((i) => forecast.probabilities[i])).toEqual(by((i) => values[offset + i]));
    flat.push(notes.join().includes('Its negative may do better'));
  }
  expect(flat.sort()).toEqual([false, true]);
});

test('spelling does not change a key, and a bad formula is refused at its place', () => {
  const identity = (formula) => identityOf({ hash: 'a' }, parseSettings({ model: 'formula', formula }));
  expect(identity('Div(Mean($close,9),($close))')).toBe(identity('Mean($close, 9) / $close'));
  expect(identity('Mean($close, 8) / $close')).not.toBe(identity('Mean($close, 9) / $close'));
  expect(parseSettings({ features: [] }).features).toBeUndefined();
  expect(() => parseSettings({ features: ['$close', 'Ref($close, -1)'] })).toThrow(/character 13 .* the future/);
});

test('formulas travel in a link', () => {
  const { settings } = readLink('');
  for (const formula of ['1', '($close > 1) & ($low + 1 == 2)']) {
    const given = { ...settings, formula, features: ['Std($close, 5)', '-$close'] };
    expect(readLink(writeLink({ settings: given })).settings).toEqual({
      ...given,
      formula: parseSettings({ formula }).formula,
    });
  }
  expect(() => readLink('#formula=alert(1)')).toThrow('no operator named "alert"');
});

test('a list of formulas makes a run of each', () => {
  const settings = { formula: ['$close', '-$close'] };
  const runs = readGrid(JSON.stringify({ version: 2, markets: 'a.csv', models: 'formula', settings }), 'file');
  expect(runs.map((each) => each.settings.formula)).toEqual(settings.formula);
  expect(JSON.parse(writeGrid(runs))).toMatchObject({ version: 2, settings });
});
