// The smallest detectable rank IC and Sharpe ratio are read from the sentences that users see, and then planted.
import { expect, test } from 'vitest';
import { mean, range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { emptyForecast } from '../../src/evaluation/forecast.ts';
import { compareRules } from '../../src/evaluation/rule-comparison.ts';
import { rankIc } from '../../src/evaluation/signal.ts';
import { History } from '../../src/market/history.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { rulesSentence } from '../../src/reporting/rules.ts';
import { signalSentence } from '../../src/reporting/signal.ts';
import { UP } from '../../src/targets/target.ts';
import { marketOf } from '../support/markets.js';

const dates = simulateMarket().dates.slice(0, 125);

/** Scores of 15 random walks that share a market move. They are noise, plus `told` times the stock's own next move. */
function planted(seed, told) {
  const random = new Random(seed);
  const prices = range(0, 15).map(() => 100);
  const rows = dates.map(() => {
    const market = random.normal();
    return prices.map((_, stock) => (prices[stock] *= 1 + (0.6 * market + random.normal()) / 100));
  });
  const forecast = emptyForecast(new History({ ...marketOf(rows), dates }), UP, 1, dates.length, 0);
  const probabilities = forecast.returns.map((change) => told * 100 * change + random.normal());
  return { ...forecast, probabilities, ranksOnly: true };
}

/** `judge` gives a forecast's figure and its sentence. The figure grows in step with `told`. */
function powerOf(judge, trials) {
  const over = (told, first, count) => range(first, first + count).map((seed) => judge(planted(seed, told)));
  const edgeIn = ({ sentence }) => /would detect is (\d+\.\d+)/.exec(sentence)?.[1];
  const stated = mean(
    over(0, 0, 20)
      .flatMap((result) => edgeIn(result) ?? [])
      .map(Number),
  );
  const [none, some] = [0, 0.2].map((told) => mean(over(told, 100, 30).map(({ figure }) => figure)));
  return mean(over((0.2 * stated) / (some - none), 1000, trials).map((result) => Number(!edgeIn(result))));
}

test('a Sharpe ratio of the stated size beats shuffled predictions about 80% of the time', () => {
  const power = powerOf((forecast) => {
    const comparison = compareRules(forecast, { ...PAPER_TRADING, rule: 'rank' });
    return { figure: comparison.rules[0].asr, sentence: rulesSentence(comparison) };
  }, 150);
  expect(power).toBeGreaterThan(0.7);
  expect(power).toBeLessThan(0.9);
});

test('a rank IC of the stated size is told from luck about 80% of the time', () => {
  const power = powerOf((forecast) => {
    const ic = rankIc(forecast);
    return { figure: ic.mean, sentence: signalSentence({ ...forecast, ic }) };
  }, 300);
  expect(power).toBeGreaterThan(0.7);
  expect(power).toBeLessThan(0.9);
});
