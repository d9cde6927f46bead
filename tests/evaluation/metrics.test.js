import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { backtest, PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { accuracy, confusionOf, matthews } from '../../src/evaluation/classification.ts';
import { emptyForecast } from '../../src/evaluation/forecast.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { annualSharpe, maxDrawdown, totalReturn } from '../../src/evaluation/performance.ts';
import { History } from '../../src/market/history.ts';
import { splitsNote } from '../../src/reporting/scores.ts';
import { describeTrading } from '../../src/reporting/wording.ts';
import { UP } from '../../src/targets/target.ts';
import stats from '../fixtures/oracles/stats.json';
import { marketOf } from '../support/markets.js';
import { expectWithin } from '../support/numbers.js';
import { ledger } from './ledger.js';

const near = (value) => (value === null ? null : expect.closeTo(value, 8));

test.each(stats.classification.cases)(
  'ACC and MCC match scikit-learn: $name',
  ({ actual, predicted, tp, tn, fp, fn, acc, mcc }) => {
    const confusion = confusionOf([...actual].map((bit, i) => ({ wentUp: bit === '1', saidUp: predicted[i] === '1' })));
    expect([confusion, accuracy(confusion), matthews(confusion)]).toEqual([{ tp, tn, fp, fn }, near(acc), near(mcc)]);
  },
);

test.each(stats.portfolio.cases)('Sharpe ratio and drawdown match NumPy: $name', ({ returns, ...expected }) => {
  expect([annualSharpe(returns, 252), maxDrawdown(returns), totalReturn(returns)]).toEqual(
    [expected.sharpe, expected.maxDrawdown, expected.totalReturn].map(near),
  );
});

/** Row d of the probabilities is for row d + 1 of the closes. */
function forecastOf(closes, probabilities) {
  const forecast = emptyForecast(new History(marketOf(closes)), UP, 1, closes.length, 0);
  return { ...forecast, probabilities: Float64Array.from(probabilities.flat(), (p) => p ?? NaN) };
}

const returnsOf = (forecast, trading) => backtest(forecast, { ...PAPER_TRADING, ...trading }).map((day) => day.net);

describe('the backtest', () => {
  // The stocks move by +10%, +2%, −4%, +1% and 0.
  const closes = [new Array(5).fill(100), [110, 102, 96, 101, 100]];
  const oneDay = forecastOf(closes, [[0.7, 0.61, 0.3, 0.6, 0.4]]);

  test.each([
    ['the gate is strict, and each leg pays once', {}, 0.06 + 0.04 - 0.0012],
    ['buys may pay too', { bothSides: true }, 0.1 - 0.0024],
    ['long-only has one leg', { longOnly: true }, 0.06 - 0.0006],
    ['no position costs nothing', { gate: 0.9 }, 0],
    ["the released code's rule has no gate and no cost", { rule: 'sign' }, (0.1 + 0.02 + 0.04 + 0.01) / 5],
    [
      'the rank rule trades the outer fifths, selling 1 short and 1.1 at the end',
      { rule: 'rank' },
      0.14 - 2.1 * 0.0006,
    ],
  ])('%s', (_, trading, expected) => expectWithin(returnsOf(oneDay, trading), [expected], 1e-12));

  test('an unchanged price counts as down, and the market is the mean return', () => {
    expect(measure(oneDay, PAPER_TRADING)).toMatchObject({
      acc: 1,
      alwaysUpAcc: 0.6,
      market: { totalReturn: near(0.018) },
    });
  });

  test.each([0.55, 0.6, 0.7, 0.85])('a probability on a gate of %f passes on neither side', (gate) => {
    const forecast = forecastOf(closes, [[gate, Number((1 - gate).toFixed(2)), 0.5, 0.5, 0.5]]);
    expect(returnsOf(forecast, { gate })).toEqual([0]);
  });

  test('ties in the rank rule share their places, so that symbols decide nothing', () => {
    expectWithin(returnsOf(forecastOf(closes, [[1, 1, 0, 0, 0]]), { rule: 'rank', costBps: 0 }), [0.06 + 0.01], 1e-12);
    expect(returnsOf(forecastOf(closes, [[1, 1, 1, 1, 1]]), { rule: 'rank' })).toEqual([0]);
  });

  test('a halted stock is neither scored nor traded, and its position books the move when it reopens', () => {
    const forecast = forecastOf(
      [
        [100, 1],
        [null, 1],
        [null, 1],
        [80, 1],
      ],
      [
        [0.9, 0.5],
        [0.9, 0.5],
        [0.9, 0.5],
      ],
    );
    expectWithin(returnsOf(forecast), [-0.0006, 0, -0.2], 1e-12);
    expect(measure(forecast, PAPER_TRADING).stockDays).toBe(3);
  });

  test("a delay trades on the day before's prediction", () => {
    expectWithin(
      returnsOf(forecastOf([[100], [110], [99]], [[0.9], [0.1]]), { delay: true, costBps: 0 }),
      [0, -0.1],
      1e-12,
    );
  });

  test('the rank rule pays nothing on positions that it keeps', () => {
    const flat = forecastOf(new Array(4).fill(closes[0]), new Array(3).fill([0.9, 0.5, 0.5, 0.5, 0.1]));
    expectWithin(returnsOf(flat, { rule: 'rank' }), [-0.0006, 0, -0.0006], 1e-15);
    expectWithin(returnsOf(flat, { rule: 'rank', bothSides: true }), [-0.0012, 0, -0.0012], 1e-15);
    expectWithin(returnsOf(flat), [-0.0012, -0.0012, -0.0012], 1e-15);
  });

  test('a horizon of 2 days is traded in two tranches, and each pays its own cost', () => {
    const forecast = { ...forecastOf([[100], [110], [121], [60.5]], [[0.9], [0.1], [0.5]]), horizon: 2 };
    // Half is bought. Then half is sold short, while the first half has grown to 0.55 of 1.05. Then only the short is left.
    const second = (0.55 / 1.05 - 0.5) * 0.1;
    const gains = [0.05, second, (0.55 / (1 + second)) * 0.5];
    expectWithin(returnsOf(forecast, { costBps: 0 }), gains, 1e-12);
    expectWithin(returnsOf(forecast, { costBps: 10 }), [gains[0] - 0.0005, gains[1] - 0.0005, gains[2]], 1e-12);
    expect(measure(forecast, PAPER_TRADING).daysTraded).toBe(3);
  });

  test('names the suspected splits that it booked, also after a halt', () => {
    const forecast = forecastOf(
      [
        [100, 90, 50],
        [50, null, 50],
        [51, 30, 51],
      ],
      [
        [0.9, 0.5, 0.5],
        [0.9, 0.5, 0.5],
      ],
    );
    const metrics = measure(forecast, PAPER_TRADING);
    expect(metrics.suspectedSplits).toEqual([
      { symbol: 'S00', date: '2024-01-02', change: -0.5, ratio: '2-for-1', held: true },
      { symbol: 'S01', date: '2024-01-03', change: near(-2 / 3), ratio: '3-for-1', held: false },
    ]);
    expect(splitsNote(metrics)).toContain('S00 on 2024-01-02 (-50%, like 2-for-1)');
    expect(splitsNote(measure(oneDay, PAPER_TRADING))).toBeUndefined();
  });

  test.each([
    [0.525, '0.525'],
    [0.6, '0.60'],
    [0.50125, '0.50125'],
  ])('a gate of %f is shown as %s', (gate, text) => {
    expect(describeTrading({ ...PAPER_TRADING, gate })).toContain(`gate of ${text};`);
  });

  const grid = (days, cell) =>
    fc.array(fc.array(cell, { minLength: 6, maxLength: 6 }), { minLength: days, maxLength: days });
  const prices = grid(7, fc.option(fc.integer({ min: 90, max: 110 })));
  const calls = grid(
    6,
    fc.integer({ min: 0, max: 10 }).map((tenths) => tenths / 10),
  );
  const rules = fc.record({
    rule: fc.constantFrom('gate', 'sign', 'rank'),
    longOnly: fc.boolean(),
    delay: fc.boolean(),
    bothSides: fc.boolean(),
  });

  test('a later day changes no earlier return', () => {
    const property = fc.property(prices, calls, rules, (closes, probabilities, trading) => {
      const shorter = returnsOf(forecastOf(closes.slice(0, 5), probabilities.slice(0, 4)), trading);
      expect(shorter.slice(0, 3)).toEqual(returnsOf(forecastOf(closes, probabilities), trading).slice(0, 3));
    });
    fc.assert(property, { seed: 1 });
  });

  test('agrees with a ledger of shares and cash, through any halts and at any horizon', () => {
    const horizons = fc.constantFrom(1, 1, 2, 3, 5, 20);
    const property = fc.property(prices, calls, rules, horizons, (closes, probabilities, given, horizon) => {
      const trading = { ...PAPER_TRADING, ...given };
      const days = backtest({ ...forecastOf(closes, probabilities), horizon }, trading);
      const ours = ledger(closes, probabilities, trading, horizon);
      const market = ledger(
        closes,
        probabilities.map((row) => row.map(() => 1)),
        PAPER_TRADING,
        horizon,
      );
      expectWithin(
        days.map((day) => day.beforeCosts),
        ours.map((day) => day.gain),
        1e-10,
      );
      expectWithin(
        days.map((day) => day.net),
        ours.map((day) => day.gain - 0.0006 * day.charged),
        1e-10,
      );
      expectWithin(
        days.map((day) => day.market),
        market.map((day) => day.gain),
        1e-10,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
