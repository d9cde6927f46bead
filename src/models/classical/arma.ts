// ARMA(1,1), y_t − μ = φ(y_{t−1} − μ) + ε_t + θ·ε_{t−1}, by exact Gaussian likelihood.
import { mean, range, sampleDeviation } from '../../common/arrays.ts';
import { concentrated, LogSum } from './likelihood.ts';
import { lowest, nelderMead } from './minimise.ts';

export type Arma = [mu: number, phi: number, theta: number];

/** (φ, θ). The likelihood has a ridge along φ = −θ, so one start does not do. */
const STARTS = [
  [0, 0],
  [0.5, -0.4],
  [-0.5, 0.4],
];

/** `forecasts[t]`, if given, receives the forecast of y[t + 1]. */
export function filterArma(y: Float64Array, [mu, phi, theta]: Arma, forecasts?: Float64Array) {
  const logVariances = new LogSum();
  let forecast = mu;
  let variance = (1 + 2 * phi * theta + theta * theta) / (1 - phi * phi);
  let precision = 1 / variance;
  let squares = 0;
  for (let t = 0; t < y.length; t++) {
    const error = y[t] - forecast;
    squares += error * error * precision;
    forecast = mu + phi * (y[t] - mu) + theta * precision * error;
    if (forecasts) forecasts[t] = forecast;
    if (variance - 1 < 1e-14) continue; // it has settled, as it mostly does within weeks
    logVariances.add(variance);
    variance = 1 + theta * theta * (1 - precision);
    precision = 1 / variance;
  }
  return concentrated(y.length, logVariances.total(), squares);
}

export function forecastArma(y: Float64Array, arma: Arma): Float64Array {
  const forecasts = new Float64Array(y.length);
  filterArma(y, arma, forecasts);
  return forecasts;
}

/** From forecasts of the next value to those of the mean of the next `steps`. Each later one is φ times as far from μ. */
export function overHorizon(forecasts: Float64Array, [mu, phi]: number[], steps: number): Float64Array {
  const kept = mean(range(0, steps).map((step) => phi ** step));
  return forecasts.map((forecast) => kept * forecast + (1 - kept) * mu);
}

/** Without `drift`, μ is held at 0. Undefined if the likelihood is nowhere finite. */
export function fitArma(y: Float64Array, { drift = true } = {}): Arma | undefined {
  const armaAt = ([phi, theta, mu = 0]: number[]): Arma => [mu, Math.tanh(phi), Math.tanh(theta)];
  const steps = [0.2, 0.2, meanStep(y)];
  const { point, cost } = lowest(
    STARTS.map((start) =>
      nelderMead(
        (point) => -filterArma(y, armaAt(point)).logLik,
        [...start.map(Math.atanh), ...(drift ? [mean(y)] : [])],
        steps,
      ),
    ),
  );
  return cost < Infinity ? armaAt(point) : undefined;
}

/** A first step for μ: two standard errors of the mean. */
export function meanStep(y: Float64Array): number {
  return (2 * sampleDeviation(Array.from(y))) / Math.sqrt(y.length);
}
