import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { badPrices, withoutHugeMoves } from '../../src/market/clean/bad-prices.ts';
import { cleanMarket } from '../../src/market/clean/index.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { cutMarket, editMarket, marketOf, predictionsOf, QUICK, smallMarket } from '../support/markets.js';

const wide = cutMarket(simulateMarket(), { from: '2023-06-01', to: '2024-02-29' });
const run = (market, model) => runExperiment(market, { ...QUICK, model }, { backend: 'wasm' });

/** The market with further dates, on which `closeOn(date, symbol, lastClose)` gives the closes. */
function withDates(market, extra, closeOn) {
  const dates = [...market.dates, ...extra].sort();
  const last = [];
  const rows = dates.map((date) =>
    market.symbols.map((symbol, stock) => {
      const day = market.dates.indexOf(date);
      return day < 0
        ? closeOn(date, symbol, last[stock])
        : (last[stock] = market.closes[day * market.symbols.length + stock]);
    }),
  );
  return { ...market, dates, closes: Float64Array.from(rows.flat(), (close) => close ?? NaN) };
}

test('prices that need no cleaning are left as they are', () => {
  const market = simulateMarket();
  expect(cleanMarket(market)).toBe(market);
});

describe('the calendar', () => {
  const HOLIDAY = '2023-12-25';
  const sessions = wide.dates.filter((date) => date !== HOLIDAY);
  const stocks = {
    ...wide,
    dates: sessions,
    closes: wide.closes.filter((_, cell) => wide.dates[Math.floor(cell / 36)] !== HOLIDAY),
  };
  const closed = marketOf(range(0, 425).map(() => [1]))
    .dates.map((date) => new Date(Date.parse(date) - 365 * 86_400_000).toISOString().slice(0, 10))
    .filter((date) => date > sessions[10] && date < sessions.at(-1) && !sessions.includes(date));
  const random = new Random(1);
  const coins = (count) => (_, symbol, last) =>
    wide.symbols.indexOf(symbol) < count ? last * (0.99 + random.uniform() / 50) : NaN;

  test.each([
    ['a holiday row', [HOLIDAY], coins(1)],
    ['a row before the first session', ['2023-05-29'], (_, symbol) => (symbol === 'STAY' ? wide.closes[35] : NaN)],
    ['a coin', closed, coins(1)],
    ['nine coins', closed, coins(9)],
    ['every close carried over weekends and holidays', closed, (date, symbol, last) => last],
  ])('is the same with %s', (_, extra, closeOn) => {
    const clean = cleanMarket(withDates(stocks, extra, closeOn));
    expect(clean.dates).toEqual(stocks.dates);
    expect(clean.closes).toEqual(stocks.closes);
    expect(clean.cleaned.notes.join()).toContain(extra[0]);
  });

  test('keeps sessions on which most stocks are halted', () => {
    const halted = (close, date, symbol) =>
      date.startsWith('2023-11') && wide.symbols.indexOf(symbol) > 4 ? NaN : close;
    expect(cleanMarket(editMarket(wide, halted)).dates).toEqual(wide.dates);
  });
});

describe('padding', () => {
  /** Beside a stock that always moves. */
  function closesOf(closes, volumes) {
    const market = {
      ...marketOf(closes.map((close, day) => [close, 50 + day])),
      dates: wide.dates.slice(0, closes.length),
    };
    const clean = cleanMarket({
      ...market,
      volumes: volumes && Float32Array.from(volumes.flatMap((volume) => [volume, 1])),
    });
    return [...clean.closes.filter((_, cell) => cell % 2 === 0)];
  }
  const FLAT = [8, 9, 9, 9, 9, 9, 9];

  test.each([
    ['a close that keeps repeating is dropped from its fifth repeat on', FLAT, undefined, FLAT.with(6, NaN)],
    ['also if its volume is repeated too', FLAT, [1, 2, 2, 2, 2, 2, 2], FLAT.with(6, NaN)],
    ['but not if it has new volumes', FLAT, [1, 2, 3, 4, 5, 6, 7], FLAT],
    [
      'a repeat with no volume goes at once, and a new quote stays',
      [8, 8, 9, 9, 10],
      [1, 0, 0, 1, 1],
      [8, NaN, 9, 9, 10],
    ],
    ['a series that never has a volume is not padded', [8, 8, 9], [0, 0, 0], [8, 8, 9]],
  ])('%s', (_, closes, volumes, expected) => expect(closesOf(closes, volumes)).toEqual(expected));

  test('a stock that often closes unchanged may do so for two weeks', () => {
    const ticks = [...range(0, 90).map((day) => 2 + (Math.floor(day / 3) % 2) / 100), ...new Array(10).fill(2)];
    expect(closesOf(ticks)).toEqual(ticks);
  });
});

describe('bad prices', () => {
  test.each([
    ['a typing error', [100, 101, 0.01, 102, 103], [2], [100, 101, 101, 102, 103]],
    ['pence for pounds, for two days', [100, 101, 10_200, 10_302, 104], [2, 3], [100, 101, 101, 102.01, 102.01]],
    ['a halved price', [100, 101, 50, 102, 103], [2], [100, 101, 50, 102, 103]],
    ['a bad last price', [100, 101, 102, 1030], [3], [100, 101, 102, 102]],
    ['a bad first price', [0.01, 100, 101], [0], [0.01, 0.01, 0.0101]],
    ['a crash and a rebound', [100, 40, 52, 50], [], [100, 40, 52, 50]],
    ['a collapse', [100, 101, 10, 9, 11], [], [100, 101, 101, 9, 11]],
    ['a collapse on the last day', [100, 101, 10], [], [100, 101, 101]],
  ])('%s', (_, prices, bad, seen) => {
    expect(badPrices(prices)).toEqual(bad);
    expect(withoutHugeMoves(prices)).toEqual(seen.map((price) => expect.closeTo(price, 9)));
  });

  const market = smallMarket();
  const mistyped = (on, price) =>
    editMarket(market, (close, date, symbol) => (symbol === 'MOVR' && date === on ? price : close));

  test.each(
    ['craft', 'lstm', 'master', 'arma'].flatMap((model) => [
      [model, '2023-10-10', 0.01],
      [model, '2024-02-20', 1e6],
    ]),
  )(
    '%s takes a price on %s of %d for an unchanged one, and the market for a missing one',
    async (model, date, price) => {
      const before = market.closes[(market.dates.indexOf(date) - 1) * 7 + market.symbols.indexOf('MOVR')];
      const spoilt = await run(mistyped(date, price), model);
      expect(predictionsOf(spoilt)).toEqual(predictionsOf(await run(mistyped(date, before), model)));
      const missing = await run(mistyped(date, NaN), 'always-up');
      expect(measure(spoilt.test, PAPER_TRADING).market).toEqual(measure(missing.test, PAPER_TRADING).market);
      expect(spoilt.notes.join()).toContain(`MOVR at ${price} on ${date}`);
    },
  );

  test('a real collapse is scored and booked on its day', async () => {
    const collapsed = editMarket(market, (close, date, symbol) =>
      symbol === 'MOVR' && date >= '2024-02-20' ? close / 10 : close,
    );
    const [sound, fallen] = [await run(market, 'always-up'), await run(collapsed, 'always-up')];
    const cell = fallen.test.dates.indexOf('2024-02-20') * 7 + market.symbols.indexOf('MOVR');
    expect(1 + fallen.test.returns[cell]).toBeCloseTo((1 + sound.test.returns[cell]) / 10, 12);
    expect(predictionsOf(fallen)).toEqual(predictionsOf(sound));
  });
});

test('a stock that has not yet joined the universe, or has left it, changes no prediction', async () => {
  const market = smallMarket();
  const isMember = (date, symbol) => symbol !== 'MOVR' || date >= '2024-03-01';
  const members = Uint8Array.from(editMarket(market, (_, date, symbol) => isMember(date, symbol)).closes);
  const without = cutMarket(market, { keep: (symbol) => symbol !== 'MOVR' });
  const [joined, absent] = [await run({ ...market, members }, 'craft'), await run(without, 'craft')];
  const [a, b] = [joined, absent].map((each) => predictionsOf(each, { to: '2024-03-01' }));
  expect(Object.keys(a)).toEqual(Object.keys(b));
  for (const key in a) expect(a[key]).toBeCloseTo(b[key], 5);
  expect(predictionsOf(joined)).toHaveProperty(['2024-03-04 MOVR']);
});

test('what a model sees up to a day never depends on a later one', () => {
  const moves = fc.constantFrom(1, 1, 1, 1.01, 0.98, 0.4, 2.5, 1e-3, 1e3, null, null);
  const grids = fc.array(fc.array(moves, { minLength: 9, maxLength: 9 }), { minLength: 3, maxLength: 30 });
  const property = fc.property(grids, fc.nat(), (grid, cut) => {
    const levels = new Array(9).fill(100);
    const market = marketOf(grid.map((row) => row.map((move, stock) => move && (levels[stock] *= move))));
    const to = market.dates[1 + (cut % (grid.length - 1))];
    const [early, whole] = [cleanMarket(cutMarket(market, { to })), cutMarket(cleanMarket(market), { to })];
    expect([early.dates, early.closes]).toEqual([whole.dates, whole.closes]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
