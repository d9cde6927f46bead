import { beforeAll, expect, test } from 'vitest';
import { changeHistories } from '../../src/analysis/neighbours/change-points.ts';
import { methodOf } from '../../src/analysis/neighbours/method.ts';
import { qValues, testMeanDifference } from '../../src/analysis/neighbours/permutation.ts';
import { changesOf, findShifts, rankShifts } from '../../src/analysis/neighbours/shifts.ts';
import { mean, range, sum } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { History } from '../../src/market/history.ts';
import { FEATURED, simulateMarket } from '../../src/market/simulate.ts';
import { roughMarket } from '../support/rough-market.js';

const STEADY = { method: 'steady', window: 60, rank: 10 };
const YEAR_APART = { first: 260, second: 510, span: 250 };
beforeAll(() => selectBackend('wasm'));

test('the computed permutation distribution is the one that shuffling gives', () => {
  const random = new Random(1);
  const vectors = range(0, 30).map(() => range(0, 12).map((c) => 0.5 + random.normal() / (1 + c / 3)));
  const gram = vectors.flatMap((a) => vectors.map((b) => sum(a.map((value, c) => value * b[c]))));
  const distance = (order) =>
    sum(range(0, 12).map((c) => (sum(order.map((vector, i) => (i < 15 ? 1 : -1) * vector[c])) / 15) ** 2));
  const shuffled = range(0, 10_000).map(() => distance(random.shuffled(vectors)));
  const { observed, expected, p, critical } = testMeanDifference(Float64Array.from(gram), 30);
  const shareAbove = (limit) => mean(shuffled.map((value) => Number(value > limit)));
  expect(observed).toBeCloseTo(distance(vectors), 10);
  expect(expected / mean(shuffled)).toBeCloseTo(1, 1);
  expect(p).toBeCloseTo(shareAbove(observed), 1);
  expect(Math.abs(shareAbove(critical(0.05)) - 0.05)).toBeLessThan(0.01);
  expect(critical(p)).toBeCloseTo(observed, 8);
});

test("q-values are Benjamini and Hochberg's", () => {
  // Sorted, p·5/rank is 0.025, 0.025, 0.05, 0.05, 0.5.
  const expected = [0.025, 0.05, 0.05, 0.025, 0.5];
  expect(qValues([0.01, 0.04, 0.03, 0.005, 0.5])).toEqual(expected.map((q) => expect.closeTo(q, 12)));
});

test.each([[[]], [['market', 'stocks']]])('false alarms are rare, with GARCH in %j', async (garch) => {
  const histories = range(0, 20).map((seed) => new History(roughMarket(seed, { garch })));
  for (const span of [60, 250]) {
    for (const apart of [250, span / 2, 10]) {
      const alarms = [];
      for (const history of histories) {
        const { stocks } = await rankShifts(history, { first: 260, second: 260 + apart, span });
        alarms.push(...stocks.map(({ p }) => Number(p < 0.05)));
      }
      expect(mean(alarms)).toBeLessThan(0.08);
      expect(mean(alarms)).toBeGreaterThan(0.002);
    }
  }
});

test('two movers among 500 stocks come first, and pass after allowing for 500 tests', async () => {
  const history = new History(roughMarket(0, { stocks: 500, sectors: 10, movesOn: 260 }));
  const { stocks } = await rankShifts(history, YEAR_APART);
  const first = stocks.slice(0, 2).map(({ symbol }) => symbol);
  expect(first).toEqual(['S000', 'S001']);
  expect(stocks.filter(({ q }) => q < 0.05).map(({ symbol }) => symbol)).toEqual(first);
  const { sectors } = changesOf(history, YEAR_APART, 0);
  expect([sectors[0].name, sectors.at(-1).name]).toEqual(['G2', 'G0']);
});

test('a halt is no shift, and late listings, non-members and flat stocks are not tested', async () => {
  const market = roughMarket(3);
  market.members = new Uint8Array(market.closes.length).fill(1);
  for (let day = 0; day < 520; day++) {
    if (day > 50 && day < 150) market.closes[day * 40] = NaN;
    if (day < 200) market.closes[day * 40 + 1] = NaN;
    if (day > 400) market.members[day * 40 + 2] = 0;
    market.closes[day * 40 + 3] = 7;
  }
  const { stocks, untested } = await rankShifts(new History(market), YEAR_APART);
  expect(untested).toEqual(['S001', 'S002', 'S003']);
  expect(stocks.find(({ symbol }) => symbol === 'S000').p).toBeGreaterThan(0.05);
});

test.each([2, 3, 5])('a market of %i stocks gets figures, and they read no day from the second date on', async (n) => {
  const market = roughMarket(4, { stocks: n });
  const dates = [market.dates[400], market.dates[100]];
  const found = await findShifts(market, dates, STEADY);
  expect(found).toMatchObject({ dates: dates.toReversed(), window: 99, stocks: { length: n } });
  for (const { size, p, q } of found.stocks) expect(size > 0 && p > 0 && p <= q && q <= 1).toBe(true);
  const closes = market.closes.map((close, cell) => (cell < 400 * n ? close : close * (1 + (cell % 7) / 100)));
  expect(await findShifts({ ...market, closes }, dates, STEADY)).toEqual(found);
});

test('dates that allow no test are refused', async () => {
  const market = roughMarket(0);
  const between = (...days) =>
    findShifts(
      market,
      days.map((day) => market.dates[day]),
      STEADY,
    );
  await expect(between(300, 302)).rejects.toThrow(/at least 5 trading days apart/);
  await expect(between(30, 300)).rejects.toThrow(/under 60 days of returns/);
});

test.each(['paper', 'steady'])("%s dates MOVR's move to within three months, and is quiet for STAY", async (method) => {
  for (const seed of [0, 1]) {
    const history = new History(simulateMarket({ seed, signal: 0.5 }));
    const { symbols, dates } = history.market;
    const stocks = [FEATURED.mover, FEATURED.stayer].map((symbol) => symbols.indexOf(symbol));
    const [mover, stayer] = await changeHistories(history, methodOf(history, { ...STEADY, method }), stocks);
    const daysOff = ({ day }) => Math.abs(Date.parse(dates[day]) - Date.parse(FEATURED.movesOn)) / 86_400_000;
    expect(mover.likeliest.map((point) => daysOff(point) < 90)).toEqual([true]);
    expect(stayer.likeliest).toEqual([]);
  }
});
