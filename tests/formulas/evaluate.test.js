import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunks, mean, range, sampleDeviation } from '../../src/common/arrays.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { embed } from '../../src/features/embeddings.ts';
import { neighboursOf } from '../../src/features/neighbours.ts';
import { formulaColumns, formulaValues } from '../../src/formulas/columns.ts';
import { evaluate } from '../../src/formulas/evaluate.ts';
import { partsOf } from '../../src/formulas/formula.ts';
import { OPERATORS } from '../../src/formulas/operators.ts';
import { parseFormula } from '../../src/formulas/parse.ts';
import { History } from '../../src/market/history.ts';
import oracle from '../fixtures/oracles/formulas.json';
import { cutMarket, marketOf, smallMarket } from '../support/markets.js';
import { anyFormula } from './any-formula.js';

/** The first days of the oracle's market, which has a late listing, halts, ties, a flat stretch and a stock that leaves. */
function invented(days = Infinity) {
  const cut = (values) => values.slice(0, days * oracle.stocks);
  return new History({
    ...marketOf(chunks(cut(oracle.close), oracle.stocks)),
    bars: { volume: Float64Array.from(cut(oracle.volume), (value) => value ?? NaN) },
    members: Uint8Array.from(cut(oracle.members)),
  });
}

test.each(Object.entries(oracle.values))('%s matches pandas', async (text, expected) => {
  const near = expected.map((value) => (value === null ? NaN : expect.closeTo(value, 8)));
  expect([...(await formulaValues(invented(), text))]).toEqual(near);
});

test('pandas has checked every operator but the mean over neighbours', () => {
  const checked = partsOf(Object.keys(oracle.values).map((text) => parseFormula(text))).map((part) => part.operator);
  expect(Object.keys(OPERATORS).filter((name) => !checked.includes(name))).toEqual(['NeighbourMean']);
});

test("the mean over neighbours is over the embedding's nearest, and reads no later day", async () => {
  await selectBackend('wasm');
  const history = new History(smallMarket());
  const [{ stocks, market }, day] = [history, 100];
  const values = await formulaValues(history, 'NeighbourMean($close, 3)');
  const embeddings = await embed(history, { window: 60, rank: 10 });
  for (const stock of range(0, stocks)) {
    const nearest = neighboursOf(embeddings, day, stock).slice(0, 3);
    const closes = nearest.map((other) => market.closes[day * stocks + other.stock]);
    expect(values[day * stocks + stock]).toBeCloseTo(mean(closes), 10);
  }
  const cut = new History(cutMarket(market, { to: market.dates[day] }));
  expect(await formulaValues(cut, 'NeighbourMean($close, 3)')).toEqual(values.slice(0, (day + 1) * stocks));
});

test('no formula changes by a bit when later days are taken away', () => {
  const property = fc.property(anyFormula, fc.integer({ min: 1, max: 25 }), (text, days) => {
    const [whole, cut] = [Infinity, days].map((n) => evaluate(invented(n), [parseFormula(text)], Float64Array));
    expect(cut).toEqual(whole.slice(0, cut.length));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a huge value leaves no trace, and a long series far from 0 loses no digits', async () => {
  const closes = range(0, 20_000).map((day) => (day === 100 ? 1e18 : 1e9 + day + Math.sin(day)));
  const history = new History(marketOf(closes.map((close) => [close])));
  const values = await formulaValues(history, 'Std($close, 20)');
  for (const day of [120, 121, 139, 19_999]) {
    const window = closes.slice(day - 19, day + 1).map((close) => close - closes[day]);
    expect(values[day]).toBeCloseTo(sampleDeviation(window), 12);
  }
});

test('ranks across many stocks are those that counting gives, however close the values', () => {
  const value = fc.oneof(
    fc.double({ min: 1e-9, max: 1e9, noNaN: true }),
    fc.nat(9).map((n) => 1 + n * 1e-12),
  );
  const property = fc.property(fc.array(value, { minLength: 1, maxLength: 100, size: 'max' }), (row) => {
    const ranks = evaluate(new History(marketOf([row])), [parseFormula('CSRank($close) * 1')], Float64Array);
    const places = row.map((own) => row.filter((x) => x < own).length + row.filter((x) => x <= own).length + 1);
    expect([...ranks]).toEqual(places.map((twice) => twice / 2 / row.length));
  });
  fc.assert(property, { seed: 1 });
});

test('columns lie side by side, and a shared part is computed once', async () => {
  const texts = ['Mean($close, 5) / $close', 'CSRank(Mean($close,5))'];
  const { values, width } = await formulaColumns(invented(), texts);
  for (const [column, text] of texts.entries()) {
    const alone = Float32Array.from(await formulaValues(invented(), text));
    expect(values.filter((_, index) => index % width === column)).toEqual(alone);
  }
  expect(partsOf(texts.map((text) => parseFormula(text)))).toHaveLength(4);
});

test('a field that the prices lack is refused, and so is too much memory', async () => {
  await expect(formulaValues(invented(), '$high - $low')).rejects.toThrow('reads $high and $low, which');
  const large = { days: 10_000, stocks: 10_000 };
  expect(() => evaluate(large, [parseFormula('CSRank($close)')], Float64Array)).toThrow(/1.60 GB.*at most 9,375/);
});
