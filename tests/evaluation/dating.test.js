import { expect, test } from 'vitest';
import { range, sum } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { predictionRows } from '../../src/evaluation/forecast.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { forecastFromRows } from '../../src/experiment/score.ts';
import { DEFAULT_SIMULATION, simulateMarket } from '../../src/market/simulate.ts';
import { marketOf } from '../support/markets.js';

/** Correlated random walks, with a row for each day whose `signal` is made from the stock's moves up to and after it. */
function scored({ signal, dated, days = 60, stocks = 10, seed = 0 }) {
  const random = new Random(seed);
  const moves = range(0, days + 21).map(() => {
    const common = random.normal();
    return range(0, stocks).map(() => (common + random.normal()) / Math.SQRT2);
  });
  let closes = new Array(stocks).fill(100);
  const market = marketOf(moves.map((row) => (closes = closes.map((close, i) => close * (1 + 0.01 * row[i])))));
  const rows = range(20, 20 + days).flatMap((day) =>
    market.symbols.map((symbol, stock) => {
      const score = signal((offset) => moves[day + offset][stock], random);
      return { date: market.dates[day], symbol, probability: 1 / (1 + Math.exp(-score)) };
    }),
  );
  return forecastFromRows(market, rows, 0, dated);
}

test.each([
  ['momentum, dated by its signal', (move) => move(0), 'target', 'signal', /implausibly right/],
  ['reversal, dated by its signal', (move) => -move(0), 'target', 'signal', /implausibly wrong/],
  ["a month's momentum", (move) => Math.sign(sum(range(-19, 1).map(move))), 'target', 'signal', /right/],
  ['momentum dated by its target, read a day late', (move) => move(-1), 'signal', 'target', /a day late/],
  ["a signal that knows tomorrow's move", (move) => move(1), 'signal', undefined, /seen that day's prices/],
])('%s is named', (_, signal, dated, likelyDated, words) => {
  expect(scored({ signal, dated, days: 120 })).toMatchObject({ likelyDated, notes: [expect.stringMatching(words)] });
});

test.each([
  ['momentum', (move) => move(-1), 'target'],
  ['momentum, dated by its signal', (move) => move(0), 'signal'],
  ['real skill', (move, random) => 0.12 * move(0) + random.normal(), 'target'],
])('honest %s raises no alarm, however short the file', (_, signal, dated) => {
  for (const days of [1, 2, 3, 5, 10, 30]) {
    for (const seed of range(0, 30)) {
      expect(scored({ signal, dated, days, seed, stocks: seed % 2 ? 2 : 30 }).notes).toEqual([]);
    }
  }
});

test('a signal predicts the next session, and has no score on a weekend, before a halt or on the last day', () => {
  const dates = ['2024-01-04', '2024-01-05', '2024-01-08', '2024-01-09'];
  const market = {
    ...marketOf(
      [
        [1, 1, 1],
        [2, 2, 2],
        [3, null, 3],
        [4, 3, 4],
      ].map((row) => row.map((p) => p && 10 + p)),
    ),
    dates,
  };
  const rows = [
    ['2024-01-04', 'S00'],
    ['2024-01-05', 'S00'],
    ['2024-01-05', 'S01'],
    ['2024-01-06', 'S00'],
    ['2024-01-09', 'S00'],
  ].map(([date, symbol], row) => ({ date, symbol, probability: row / 10 }));
  const { forecast, notes } = forecastFromRows(market, rows, 0, 'signal');
  expect([...predictionRows(forecast)]).toEqual([
    ['2024-01-05', 'S00', 0],
    ['2024-01-08', 'S00', 0.1],
    ['2024-01-08', 'S01', 0.2],
  ]);
  expect(notes).toEqual([expect.stringMatching(/^3 predictions had no close on that date or the trading day after/)]);
  expect(() => forecastFromRows(market, rows.slice(-1), 0, 'signal')).toThrow(/No prediction matches/);
});

test("finding the simulated market's planted signal raises no alarm", () => {
  const market = simulateMarket(DEFAULT_SIMULATION);
  const close = (day, stock) => market.closes[day * market.symbols.length + stock];
  const rows = range(1500, 1750).flatMap((day) =>
    market.symbols.flatMap((symbol, stock) => {
      const probability = 1 / (1 + close(day - 1, stock) / close(day - 6, stock));
      return probability ? { date: market.dates[day], symbol, probability } : [];
    }),
  );
  const { forecast, likelyDated } = forecastFromRows(market, rows, 0);
  expect(measure(forecast, PAPER_TRADING).acc).toBeGreaterThan(0.58);
  expect(likelyDated).toBeUndefined();
});
