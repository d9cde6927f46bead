import { expect, test } from 'vitest';
import { range, sum } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { emptyForecast } from '../../src/evaluation/forecast.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { compareRules } from '../../src/evaluation/rule-comparison.ts';
import { History } from '../../src/market/history.ts';
import { rulesSentence, rulesTable } from '../../src/reporting/rules.ts';
import { outcomeOf } from '../../src/services/backtest.ts';
import { UP } from '../../src/targets/target.ts';
import { marketOf } from '../support/markets.js';

/** Correlated random walks. The predictions bet on reversal, stay within 0.47 and 0.53, and `peek` at the outcome. */
function forecastOf(seed, peek = 0) {
  const random = new Random(seed);
  const moves = range(0, 130)
    .map(() => random.normal())
    .map((common) => range(0, 10).map(() => common + random.normal()));
  let closes = moves[0].map(() => 100);
  const rows = moves.map((day) => (closes = closes.map((close, stock) => close * (1 + day[stock] / 100))));
  const forecast = emptyForecast(new History(marketOf(rows)), UP, 6, 130, 0);
  const probabilities = range(6, 130).flatMap((day) =>
    moves[day].map((move, stock) => {
      const past = sum(moves.slice(day - 5, day).map((earlier) => earlier[stock]));
      return 0.5 + 0.03 * Math.tanh(peek * move - past / 3);
    }),
  );
  return { ...forecast, probabilities: Float64Array.from(probabilities) };
}

test("the paper's rule comes first, and every rule and gate has its own backtest's figures", () => {
  const forecast = forecastOf(0);
  const comparison = compareRules(forecast, PAPER_TRADING);
  const { rules, gates } = comparison;
  expect(rules.map(({ trading }) => trading.rule)).toEqual(['gate', 'sign', 'rank']);
  expect(gates.map(({ trading }) => trading.gate)).toEqual([0.5, 0.505, 0.51, 0.515, 0.52, 0.525, 0.53]);
  for (const { trading, asr, totalReturn, daysTraded } of [...rules, ...gates])
    expect(measure(forecast, trading)).toMatchObject({ asr, totalReturn, daysTraded });
  expect(rules.map(({ positions }) => positions)).toEqual([0, 1240, 496]);
  expect(rulesTable(comparison).rows[0][1]).toBe('no trades');
  expect(rulesSentence(comparison)).toMatch(/^No rule does better.*124 days would detect/);
  expect(outcomeOf(forecast, PAPER_TRADING).metrics).toMatchObject({ asr: rules[2].asr, daysTraded: 124 });
});

test('a look at the outcome beats the shuffled predictions', () => {
  expect(rulesSentence(compareRules(forecastOf(0, 0.5), PAPER_TRADING))).toMatch(
    /^The Sharpe ratio is above.*rank rule/,
  );
});

test('scores that are not probabilities are traded only by rank', () => {
  const forecast = { ...forecastOf(0), ranksOnly: true };
  expect(compareRules(forecast, PAPER_TRADING)).toMatchObject({ rules: [{ trading: { rule: 'rank' } }], gates: [] });
  expect(outcomeOf(forecast, PAPER_TRADING)).toMatchObject({ trading: { rule: 'rank' }, gateNote: undefined });
});
