import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { medianInPlace } from '../../src/common/median.ts';
import { DEFAULT_SETTINGS } from '../../src/experiment/settings.ts';
import { alpha158, ALPHA158_NAMES } from '../../src/formulas/alpha158.ts';
import { marketFeatures } from '../../src/features/market-features.ts';
import { applyRobustScale, fitRobustScale } from '../../src/features/robust-scale.ts';
import { History } from '../../src/market/history.ts';
import { alphaInputs } from '../../src/models/market-aware/inputs.ts';
import { Study } from '../../src/models/study.ts';
import reference from '../fixtures/oracles/alpha158.json';
import { cutMarket, marketOf, smallMarket } from '../support/markets.js';
import { expectWithin } from '../support/numbers.js';

const named = (row) => Object.fromEntries(ALPHA158_NAMES.map((name, column) => [name, row[column]]));
const rowOf = ({ values, width }, row) => values.slice(row * width, (row + 1) * width);

/** One stock that lists on day 3 and is halted 63 days later, with many tied prices. */
function inventedBars() {
  const series = (value) => Float64Array.from(range(-3, 70), (t) => (t < 0 || t === 63 ? NaN : value(t)));
  const close = (t) => 50 + ((t * 7) % 11) + Math.floor(t / 8);
  const open = (t) => close(t) + (((t * 3) % 5) - 2) / 2;
  const bars = {
    open: series(open),
    high: series((t) => Math.max(open(t), close(t)) + (t % 3)),
    low: series((t) => Math.min(open(t), close(t)) - (t % 4) / 2),
    volume: series((t) => 1000 + 100 * ((t * 5) % 13)),
  };
  return { ...marketOf([...series(close)].map((price) => [price])), bars };
}

test.each(Object.entries(reference.days))('all 158 columns match pandas %s days after a listing', (day, expected) => {
  expect(ALPHA158_NAMES).toEqual(reference.names);
  const row = rowOf(alpha158(new History(inventedBars())), Number(day) + 3);
  expect(named(row)).toEqual(named(expected.map((value) => (value === null ? NaN : expect.closeTo(value, 6)))));
});

test('a flat price has no fit to speak of, and no volume leaves its columns missing', () => {
  const row = named(rowOf(alpha158(new History(marketOf(new Array(9).fill([1234.56])))), 8));
  expect(row).toMatchObject({ STD5: 0, BETA5: 0, RSQR5: NaN, KMID2: 0, VWAP0: 1, CORR5: NaN, VMA5: NaN, VSUMP5: NaN });
});

test('the market features come from the index, or else from an equal-weight proxy, three times over', () => {
  const volume = Float64Array.of(1, 1, 1, NaN, 2, 1);
  const market = {
    ...marketOf(range(0, 3).map((day) => [[100, 110, 99][day], [50, null, 102][day]])),
    bars: { volume },
  };
  const proxy = rowOf(marketFeatures(market), 2); // returns +10% and −10%; traded 150, 110 and 300
  expectWithin(proxy.slice(0, 5), [-0.1, 0, Math.sqrt(0.02), 560 / 900, Math.sqrt(30100 / 3) / 300], 1e-6);
  expect([proxy.slice(21, 42), proxy.slice(42)]).toEqual([proxy.slice(0, 21), proxy.slice(0, 21)]);

  const index = { name: 'I', closes: Float64Array.of(100, 102, 106.08), traded: Float64Array.of(1, 2, 3) };
  const indexed = rowOf(marketFeatures({ ...market, index }), 2);
  expectWithin(indexed.slice(0, 5), [0.04, 0.03, Math.sqrt(0.0002), 2 / 3, 1 / 3], 1e-6);
});

test('scaling takes the median and MAD of the given rows, clips, and makes what is missing 0', () => {
  const points = { values: Float32Array.from([1, 2, 4, NaN, 100, Infinity].flatMap((x) => [x, NaN])), width: 2 };
  applyRobustScale(points, fitRobustScale(points, Int32Array.of(0, 1, 2, 3)));
  expectWithin(points.values, [-1 / 1.4826, 0, 0, 0, 2 / 1.4826, 0, 0, 0, 3, 0, 0, 0], 1e-6);
});

test('selection finds the median that sorting does', () => {
  const property = fc.property(fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 40 }), (list) => {
    const sorted = Float64Array.from(list).sort();
    expect(medianInPlace(Float64Array.from(list))).toBe(
      (sorted[list.length >> 1] + sorted[(list.length - 1) >> 1]) / 2,
    );
  });
  fc.assert(property, { seed: 1 });
});

const SPLIT = { first: 0, train: 71, validation: 150, test: 170, end: 200 };
const studyOf = (market, learned) => new Study(market, DEFAULT_SETTINGS, SPLIT, learned);
const withVolume = (market) => ({ ...market, bars: { volume: market.closes.map((close) => (close * 1e4) % 997) } });

test('the inputs read no later day', async () => {
  const market = smallMarket();
  const whole = await alphaInputs(studyOf(withVolume(market)));
  expect([whole.perStock.width, whole.perDay.width]).toEqual([158, 63]);
  for (const day of [SPLIT.validation - 1, 204]) {
    const cut = await alphaInputs(studyOf(withVolume(cutMarket(market, { to: market.dates[day] }))));
    for (const [part, { values }] of Object.entries(cut)) {
      expectWithin(values, whole[part].values.slice(0, values.length), 0);
    }
  }
});

test('a second study reuses the features and still learns their scale, and a saved scale is obeyed', async () => {
  const market = smallMarket();
  const [first, second] = [studyOf(market), studyOf(market)];
  expect((await alphaInputs(first)).perStock).toBe((await alphaInputs(second)).perStock);
  expect(second.learned).toEqual(first.learned);
  expect(second.notes.join()).toMatch(/no opens or highs or lows.*no VWAP.*no volumes.*no index/);
  const saved = await alphaInputs(studyOf(market, { 'Alpha158 scale': new Float64Array(316) }));
  expect(saved.perStock.values.some(Boolean)).toBe(false);
});

test('a market too large for the features is refused before they are made', () => {
  expect(() => alpha158({ days: 5000, stocks: 500 })).toThrow(/1.58 GB.*at most 474 stocks/);
});
