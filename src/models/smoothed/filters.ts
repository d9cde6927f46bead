// Smoothers of one stock's prices. Value t is made from prices 0 to t alone.
import { mean } from '../../common/arrays.ts';
import { medianInPlace } from '../../common/median.ts';
import { fitArma, forecastArma, type Arma } from '../classical/arma.ts';
import { concentrated, LogSum } from '../classical/likelihood.ts';
import { minimiseShare } from '../classical/minimise.ts';
import { changesOf } from '../classical/per-stock.ts';

const SPAN = 5;
const HAAR_DAYS = 32;

export function movingAverage(prices: Float64Array): Float64Array {
  return prices.map((_, t) => mean(prices.subarray(Math.max(0, t - SPAN + 1), t + 1)));
}

export function exponentialAverage(prices: Float64Array): Float64Array {
  let level = prices[0];
  return prices.map((price) => (level += (2 * (price - level)) / (SPAN + 1)));
}

const differences = (prices: Float64Array) => changesOf(prices, (price, before) => price - before);

export function fitArima(prices: Float64Array): Arma | undefined {
  return fitArma(differences(prices), { drift: false });
}

/** Each day's ARIMA(1,1,1) forecast of the next close. */
export function arimaForecasts(prices: Float64Array, arma: Arma): Float64Array {
  const steps = forecastArma(differences(prices), arma);
  return prices.map((price, t) => (t ? price + steps[t - 1] : price));
}

/** The last point of a two-level Haar denoising of the trailing 32 days. Denoising the whole series would leak. */
export function haarDenoised(prices: Float64Array): Float64Array {
  const details = new Float64Array(HAAR_DAYS / 2);
  const fine = (t: number) => (prices[t - 1] - prices[t]) / Math.SQRT2;
  return prices.map((price, t) => {
    if (t < HAAR_DAYS - 1) return price;
    for (let j = 0; j < details.length; j++) details[j] = Math.abs(fine(t - 2 * j));
    const threshold = (medianInPlace(details) / 0.6745) * Math.sqrt(2 * Math.log(HAAR_DAYS));
    const soft = (detail: number) => Math.sign(detail) * Math.max(Math.abs(detail) - threshold, 0);
    const [earlier, later] = [prices[t - 3] + prices[t - 2], prices[t - 1] + price];
    return (earlier + later) / 4 - soft((earlier - later) / 2) / 2 - soft(fine(t)) / Math.SQRT2;
  });
}

/** The variances of the noise on a price, R, and of a step in the level beneath it, Q. */
export type LocalLevel = [observation: number, level: number];

/** From the exact diffuse start. `levels`, if given, receives the filtered level from day 1 on. */
export function filterKalman(prices: Float64Array, [noise, step]: LocalLevel, levels?: Float64Array) {
  const logVariances = new LogSum();
  let level = prices[0];
  let uncertainty = noise;
  let squares = 0;
  for (let t = 1; t < prices.length; t++) {
    const variance = uncertainty + step + noise;
    const error = prices[t] - level;
    const gain = (uncertainty + step) / variance;
    level = prices[t] - (1 - gain) * error;
    uncertainty = gain * noise;
    squares += (error * error) / variance;
    logVariances.add(variance);
    if (levels) levels[t] = level;
  }
  return concentrated(prices.length - 1, logVariances.total(), squares);
}

export function fitKalman(prices: Float64Array): LocalLevel | undefined {
  const share = minimiseShare((w) => -filterKalman(prices, [w, 1 - w]).logLik);
  const { sigma2, logLik } = filterKalman(prices, [share, 1 - share]);
  return Number.isFinite(logLik) ? [share * sigma2, (1 - share) * sigma2] : undefined;
}

export function kalmanLevels(prices: Float64Array, variances: LocalLevel): Float64Array {
  const levels = prices.slice();
  filterKalman(prices, variances, levels);
  return levels;
}
