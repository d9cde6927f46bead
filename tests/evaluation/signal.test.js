import { expect, test } from 'vitest';
import { emptyForecast } from '../../src/evaluation/forecast.ts';
import { diagnoseSignal, rankIc } from '../../src/evaluation/signal.ts';
import { History } from '../../src/market/history.ts';
import { targetOf } from '../../src/targets/target.ts';
import oracle from '../fixtures/oracles/signal.json';
import { marketOf } from '../support/markets.js';

function forecastOf(horizon, change = (score) => score) {
  const forecast = emptyForecast(
    new History(marketOf(oracle.closes)),
    targetOf({ horizon }),
    1,
    oracle.closes.length,
    0,
  );
  const probabilities = Float64Array.from(oracle.scores.flat(), (score) => (score === null ? NaN : change(score)));
  return { ...forecast, probabilities, active: forecast.tradable };
}

const near = (known) =>
  JSON.parse(JSON.stringify(known), (_, value) => (typeof value === 'number' ? expect.closeTo(value, 10) : value));

test.each(oracle.cases)('the diagnostics match pandas and statsmodels over $horizon days', (known) => {
  const { decay, beta, sectors } = oracle;
  const forecast = forecastOf(known.horizon);
  expect(diagnoseSignal(forecast, oracle.sectorOf)).toMatchObject(near({ ...known, decay, beta, sectors }));
  expect(rankIc(forecast)).toEqual(near(known.ic));
});

test('only the order of the scores matters', () => {
  expect(diagnoseSignal(forecastOf(1, (score) => 1 / (1 + Math.exp(-score))))).toEqual(diagnoseSignal(forecastOf(1)));
});

test('a constant score has no figures', () => {
  const none = { mean: null, error: null, t: null, days: 0 };
  expect(
    diagnoseSignal(
      forecastOf(1, () => 0.7),
      oracle.sectorOf,
    ),
  ).toMatchObject({ ic: none, spread: none, beta: null, sectors: [] });
});
