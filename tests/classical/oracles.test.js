import { describe, expect, test } from 'vitest';
import { filterArma, fitArma, forecastArma } from '../../src/models/classical/arma.ts';
import { filterGarch, fitGarch, forecastGarch } from '../../src/models/classical/garch.ts';
import * as filters from '../../src/models/smoothed/filters.ts';
import classical from '../fixtures/oracles/classical.json';
import smoothers from '../fixtures/oracles/smoothers.json';
import { expectWithin } from '../support/numbers.js';

/** Each entry is within a tolerance × max(1, |expected|). */
function expectExact(actual, expected, tolerance = 1e-8) {
  expect(actual.length).toBe(expected.length);
  const errors = expected.map((value, i) => Math.abs(actual[i] - value) / Math.max(1, Math.abs(value)));
  expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
}

const armaOf = ({ mu = 0, phi = 0, theta = 0 }) => [mu, phi, theta];
const garchOf = (fit, backcast = fit.backcast) => [...armaOf(fit), fit.omega, fit.alpha, fit.beta, backcast];

describe.each(classical.cases)('on the returns "$name"', ({ nTrain, arma, arimaGarch, constantMeanGarch, ...rest }) => {
  const y = Float64Array.from(rest.y);
  const training = y.subarray(0, nTrain);

  test('ARMA at the stored parameters matches statsmodels', () => {
    const { logLik, sigma2 } = filterArma(training, armaOf(arma));
    expectExact([logLik, ...forecastArma(y, armaOf(arma))], [arma.logLik, ...arma.forecast]);
    expectExact([sigma2], [arma.sigma2], 1e-6);
  });

  test('ARIMA-GARCH at the stored parameters matches arch', () => {
    const [forecasts, variances] = [y.slice(), y.slice()];
    filterGarch(y, garchOf(arimaGarch), forecasts, variances);
    expectExact([...forecasts, ...variances], [...arimaGarch.forecast, ...arimaGarch.forecastVariance]);
    expectExact(
      [arimaGarch, constantMeanGarch].map((fit) => filterGarch(training, garchOf(fit, arimaGarch.backcast))),
      [arimaGarch.logLik, constantMeanGarch.logLik],
    );
  });

  test('our fits are as likely, and the same where the series identifies them', () => {
    const [ourArma, ourGarch] = [fitArma(training), fitGarch(training)];
    const logLiks = [filterArma(training, ourArma).logLik, filterGarch(training, ourGarch)];
    expect(logLiks[0]).toBeGreaterThanOrEqual(rest.whiteNoiseLogLik);
    expect(logLiks[1]).toBeGreaterThanOrEqual(constantMeanGarch.logLik - 0.01);
    if (!rest.identified) return;
    expectWithin(logLiks, [arma.logLik, arimaGarch.logLik], 0.001);
    expectWithin([...ourArma, ...forecastArma(y, ourArma)], [...armaOf(arma), ...arma.forecast], 0.002);
    expectWithin([...ourGarch, ...forecastGarch(y, ourGarch)], [...garchOf(arimaGarch), ...arimaGarch.forecast], 0.002);
  });
});

describe.each(smoothers.cases)('on the prices "$name"', ({ nTrain, close, ma, ema, haar, kalman, arima }) => {
  const prices = Float64Array.from(close);
  const training = prices.subarray(0, nTrain);

  test('the averages match pandas, and the Haar denoiser PyWavelets', () => {
    expectExact(filters.movingAverage(prices), ma);
    expectExact(filters.exponentialAverage(prices), ema);
    expectExact(filters.haarDenoised(prices), haar.smoothed);
  });

  test('the Kalman filter and its fit match statsmodels', () => {
    const stored = [kalman.obsVariance, kalman.levelVariance];
    expectExact(filters.kalmanLevels(prices, stored), kalman.smoothed);
    expectExact([filters.filterKalman(training, stored).logLik], [kalman.logLik]);
    const ours = filters.fitKalman(training);
    expectWithin([filters.filterKalman(training, ours).logLik], [kalman.logLik], 0.001);
    expectWithin([...ours, ...filters.kalmanLevels(prices, ours)], [...stored, ...kalman.smoothed], 0.002);
    expect(ours[0] === 0).toBe(kalman.obsVariance === 0);
  });

  test('ARIMA and its fit match statsmodels', () => {
    const steps = training.subarray(1).map((price, t) => price - training[t]);
    const { logLik, sigma2 } = filterArma(steps, armaOf(arima));
    expectExact([logLik, ...filters.arimaForecasts(prices, armaOf(arima))], [arima.logLik, ...arima.smoothed]);
    expectExact([sigma2], [arima.sigma2], 1e-6);
    const ours = filters.fitArima(training);
    expectWithin([filterArma(steps, ours).logLik], [arima.logLik], 0.001);
    expectWithin([...ours, ...filters.arimaForecasts(prices, ours)], [...armaOf(arima), ...arima.smoothed], 0.002);
  });
});
