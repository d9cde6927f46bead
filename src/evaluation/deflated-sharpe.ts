// How likely a Sharpe ratio is to be real, given that it was one of several tried (Bailey and López de Prado, 2014).
import { mean, sampleDeviation } from '../common/arrays.ts';
import { upperQuantile, upperTail } from './normal.ts';
import { dailySharpe } from './performance.ts';

const EULER_GAMMA = 0.5772156649015329;

export interface ReturnMoments {
  dailySharpe: number;
  days: number;
  skew: number;
  /** 3 for a normal distribution. */
  kurtosis: number;
}

export interface DeflatedSharpe {
  trials: number;
  /** The daily Sharpe ratio expected of the best of the trials, if none had any skill. */
  benchmark: number;
  /** The confidence that the true ratio is above 0. */
  psr: number;
  /** The confidence that it is above the benchmark. */
  dsr: number;
}

/** `trials` holds the daily Sharpe ratio of everything tried, this included. Null for constant returns. */
export function deflatedSharpe(returns: number[], trials: number[]): DeflatedSharpe | null {
  const [sharpe, centre] = [dailySharpe(returns), mean(returns)];
  if (sharpe === null) return null;
  const [m2, m3, m4] = [2, 3, 4].map((power) => mean(returns.map((value) => (value - centre) ** power)));
  const moments = { dailySharpe: sharpe, days: returns.length, skew: m3 / m2 ** 1.5, kurtosis: m4 / m2 ** 2 };
  return deflate(moments, trials.length, sampleDeviation(trials) ** 2);
}

/** A single trial has nothing to be deflated by. */
export function deflate(moments: ReturnMoments, trials: number, trialVariance: number): DeflatedSharpe {
  const { dailySharpe: sharpe, days, skew, kurtosis } = moments;
  const best = () => (1 - EULER_GAMMA) * upperQuantile(1 / trials) + EULER_GAMMA * upperQuantile(1 / (trials * Math.E));
  const benchmark = trials < 2 ? 0 : Math.sqrt(trialVariance) * best();
  const error = Math.sqrt((1 - skew * sharpe + ((kurtosis - 1) / 4) * sharpe ** 2) / (days - 1));
  return { trials, benchmark, psr: upperTail(-sharpe / error), dsr: upperTail((benchmark - sharpe) / error) };
}
