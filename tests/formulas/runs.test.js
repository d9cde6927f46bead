import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { writeGrid } from '../../src/experiment/grid-export.ts';
import { readGrid } from '../../src/experiment/grid.ts';
import { identityOf, keyOfRun } from '../../src/experiment/key.ts';
import { predictNextDay } from '../../src/experiment/next.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { formulaValues } from '../../src/formulas/columns.ts';
import { History } from '../../src/market/history.ts';
import { calibrate } from '../../src/models/formula.model.ts';
import { readLink, writeLink } from '../../src/notebook/stores/link.ts';
import { cutMarket, predictionsOf, QUICK, smallMarket } from '../support/markets.js';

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

test.each([
  [['Std($close, 5)', '-$close'], [['Std($close, 5)', '-$close']]],
  ['-$close', [['-$close']]],
  [
    [[], ['$close'], ['$close', '-$close']],
    [undefined, ['$close'], ['$close', '-$close']],
  ],
])('the features %j in an experiment file give %j, and are written back', (features, expected) => {
  const runs = readGrid(JSON.stringify({ version: 2, markets: 'a.csv', settings: { features } }), 'file');
  expect(runs.map((each) => each.settings.features)).toEqual(expected);
  expect(readGrid(writeGrid(runs), 'file')).toEqual(runs);
});

test.each(['fast', 'paper'])(
  'CRAFT reads a feature under the %s recipe, and none of its later days',
  async (recipe) => {
    const settings = { recipe, features: ['CSRank($close / Mean($close, 0))'] };
    const whole = await run(settings);
    expect(predictionsOf(whole)).not.toEqual(predictionsOf(await run({ recipe, features: ['CSRank($close)'] })));

    const cut = cutMarket(smallMarket(), { to: '2024-02-20' });
    expect(predictionsOf(await run(settings, cut))).toEqual(predictionsOf(whole, { to: '2024-02-20' }));
    const { stocks } = await predictNextDay(cut, whole, 'wasm');
    expect(stocks.length).toBeGreaterThan(4);
    for (const { symbol, probability } of stocks) {
      expect(probability).toBeCloseTo(predictionsOf(whole)[`2024-02-21 ${symbol}`], 5);
    }
  },
);

test("volumes enter a run's key only if its formula reads them", async () => {
  const withVolume = (scale) => ({ ...smallMarket(), bars: { volume: smallMarket().closes.map((x) => scale * x) } });
  const key = async (formula, scale) => keyOfRun(await run({ model: 'formula', formula }, withVolume(scale)));
  expect(await key('$close', 1)).toBe(await key('$close', 2));
  expect(await key('$volume', 1)).not.toBe(await key('$volume', 2));
});
