import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sum } from '../../src/common/arrays.ts';
import { backtest, PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { accuracy, confusionOf, matthews } from '../../src/evaluation/classification.ts';
import { emptyForecast } from '../../src/evaluation/forecast.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { annualSharpe, maxDrawdown, totalReturn } from '../../src/evaluation/performance.ts';
import { History } from '../../src/market/history.ts';
import { UP } from '../../src/targets/target.ts';
import stats from '../fixtures/oracles/stats.json';
import { marketOf } from '../support/markets.js';
import { expectWithin } from '../support/numbers.js';

const near = (value) => (value === null ? null : expect.closeTo(value, 8));

test.each(stats.classification.cases)(
  'ACC and MCC match scikit-learn: $name',
  ({ actual, predicted, tp, tn, fp, fn, acc, mcc }) => {
    const confusion = confusionOf([...actual].map((bit, i) => ({ wentUp: bit === '1', saidUp: predicted[i] === '1' })));
    expect([confusion, accuracy(confusion), matthews(confusion)]).toEqual([{ tp, tn, fp, fn }, near(acc), near(mcc)]);
  },
);

test.each(stats.portfolio.cases)('Sharpe ratio and drawdown match NumPy: $name', ({ returns, ...expected }) => {
  expect([annualSharpe(returns), maxDrawdown(returns), totalReturn(returns)]).toEqual(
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
    ['the rank rule trades the outer fifths', { rule: 'rank' }, 0.1 + 0.04 - 0.0012],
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

  test('never puts more than the capital on a side, and a later day changes no earlier return', () => {
    const grid = (days, cell) =>
      fc.array(fc.array(cell, { minLength: 6, maxLength: 6 }), { minLength: days, maxLength: days });
    const prices = grid(6, fc.option(fc.integer({ min: 90, max: 110 })));
    const calls = grid(
      5,
      fc.integer({ min: 0, max: 10 }).map((tenths) => tenths / 10),
    );
    const rules = fc.record({
      rule: fc.constantFrom('gate', 'sign', 'rank'),
      longOnly: fc.boolean(),
      delay: fc.boolean(),
    });
    const property = fc.property(prices, calls, rules, (closes, probabilities, trading) => {
      const days = backtest(forecastOf(closes, probabilities), { ...PAPER_TRADING, ...trading });
      for (const { weights } of days) {
        expect(sum(weights.filter((weight) => weight > 0))).toBeLessThan(1 + 1e-12);
        expect(-sum(weights.filter((weight) => weight < 0))).toBeLessThan((trading.longOnly ? 0 : 1) + 1e-12);
      }
      const shorter = returnsOf(forecastOf(closes.slice(0, 4), probabilities.slice(0, 3)), trading);
      expect(shorter).toEqual(days.slice(0, 3).map((day) => day.net));
    });
    fc.assert(property, { seed: 1 });
  });
});
