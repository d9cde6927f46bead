import { expect, test } from 'vitest';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { bootstrapIntervals, differenceTest, lossDifferences, skillTest } from '../../src/evaluation/bootstrap.ts';
import { daysOf } from '../../src/evaluation/daily.ts';
import { compareRules } from '../../src/evaluation/rule-comparison.ts';
import { dieboldMariano } from '../../src/evaluation/significance.ts';
import { verdictOf } from '../../src/reporting/verdict.ts';
import { falseAlarmRates, nullForecasts } from './null-markets.js';

const TRIALS = 200;
/** Three standard errors above 5%. */
const MOST = 0.05 + 3 * Math.sqrt((0.05 * 0.95) / TRIALS);

test.each([
  { target: 'up', horizon: 20, days: 200, scores: 'reversal' },
  { target: 'beats-market', horizon: 20, days: 200, scores: 'constant' },
  { target: 'volatile', horizon: 20, days: 270, scores: 'unrelated', clustering: 0.4 },
])(
  'every test keeps its level for $target over $horizon days, with $scores scores',
  (market) => {
    const rates = falseAlarmRates(TRIALS, market);
    for (const [name, rate] of Object.entries(rates)) expect(rate, name).toBeLessThan(MOST);
    for (const name of ['skill', 'dieboldMariano', 'rankIc', 'interval']) expect(rates[name], name).toBeGreaterThan(0);
  },
  120_000,
);

test('half a year is too few blocks for a horizon of 20 days', () => {
  const forecasts = nullForecasts(0, { horizon: 20, days: 124, scores: 'momentum' });
  const [a, b] = forecasts.map((forecast) => daysOf(forecast, PAPER_TRADING));
  const [differences, overlap] = [lossDifferences(a, b), 20];
  const results = [
    skillTest(a, { overlap }),
    differenceTest(differences, { overlap }),
    dieboldMariano(differences, overlap),
    bootstrapIntervals([a], { overlap }).acc,
  ];
  expect(results).toEqual([null, null, null, null]);
  expect(compareRules(forecasts[0], PAPER_TRADING).shuffles).toBe(0);
  expect(verdictOf(forecasts[0])).toContain('takes at least 200 test days');
});
