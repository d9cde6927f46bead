// An ARMA(1,1) mean with GARCH(1,1) errors, h_{t+1} = ω + α·e_t² + β·h_t, fitted jointly.
import { mean } from '../../common/arrays.ts';
import { fitArma, meanStep, type Arma } from './arma.ts';
import { gaussianLogLik, LogSum } from './likelihood.ts';
import { nelderMead } from './minimise.ts';

/** The backcast is the variance of the training values, and starts the recursion. */
export type Garch = [...Arma, omega: number, alpha: number, beta: number, backcast: number];

/** Gives the log-likelihood. Entry t of `forecasts` and `variances`, if given, is for y[t + 1]. */
export function filterGarch(y: Float64Array, garch: Garch, forecasts?: Float64Array, variances?: Float64Array): number {
  const [mu, phi, theta, omega, alpha, beta, backcast] = garch;
  const logVariances = new LogSum();
  let forecast = mu;
  let variance = omega + (alpha + beta) * backcast;
  let squares = 0;
  for (let t = 0; t < y.length; t++) {
    const error = y[t] - forecast;
    squares += (error * error) / variance;
    logVariances.add(variance);
    forecast = mu + phi * (y[t] - mu) + theta * error;
    variance = omega + alpha * error * error + beta * variance;
    if (forecasts) forecasts[t] = forecast;
    if (variances) variances[t] = variance;
  }
  return gaussianLogLik(y.length, logVariances.total(), squares);
}

export function forecastGarch(y: Float64Array, garch: Garch): Float64Array {
  const forecasts = new Float64Array(y.length);
  filterGarch(y, garch, forecasts);
  return forecasts;
}

/** Undefined if the likelihood is nowhere finite. */
export function fitGarch(y: Float64Array): Garch | undefined {
  const arma = fitArma(y);
  if (!arma) return undefined;
  const centre = mean(y);
  const backcast = mean(y.map((value) => (value - centre) ** 2));

  // α, β and 1 − α − β are a softmax, so that every point meets the constraints.
  const garchAt = ([mu, phi, theta, omega, a, b]: number[]): Garch => {
    const total = 1 + Math.exp(a) + Math.exp(b);
    return [mu, Math.tanh(phi), Math.tanh(theta), Math.exp(omega), Math.exp(a) / total, Math.exp(b) / total, backcast];
  };
  const search = (start: number[]) =>
    nelderMead((point) => -filterGarch(y, garchAt(point)), start, [meanStep(y), 0.2, 0.2, 0.5, 0.5, 0.5]);

  const [mu, phi, theta] = arma;
  const unbounded = (value: number) => Math.max(-10, Math.min(10, Math.atanh(value)));
  const start = [mu, unbounded(phi), unbounded(theta), Math.log(0.05 * backcast), 0, Math.log(0.9 / 0.05)];
  const { point, cost } = search(search(start).point);
  return cost < Infinity ? garchAt(point) : undefined;
}
