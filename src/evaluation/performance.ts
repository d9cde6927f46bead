// Measures of a series of daily returns. The risk-free rate is 0.
import { mean, sampleDeviation } from '../common/arrays.ts';

/** Null for constant returns, whose deviation is nothing but rounding. */
export function dailySharpe(returns: number[]): number | null {
  const [centre, deviation] = [mean(returns), sampleDeviation(returns)];
  return deviation > 1e-12 * Math.abs(centre) ? centre / deviation : null;
}

export function annualSharpe(returns: number[], periodsAYear: number): number | null {
  const daily = dailySharpe(returns);
  return daily === null ? null : daily * Math.sqrt(periodsAYear);
}

/** Of the annual Sharpe ratio, for independent returns (Lo, 2002). */
export function sharpeError(returns: number[], periodsAYear: number): number | null {
  const daily = dailySharpe(returns);
  return daily === null ? null : Math.sqrt((periodsAYear * (1 + daily ** 2 / 2)) / returns.length);
}

/** The value after each day, from 1 before the first. An account that has lost everything stays at 0. */
export function equity(returns: number[]): number[] {
  let value = 1;
  return returns.map((change) => (value *= Math.max(0, 1 + change)));
}

/** Each day's fall from the running peak, as a fraction. The starting value is the first peak. */
export function drawdowns(returns: number[]): number[] {
  let peak = 1;
  return equity(returns).map((value) => 1 - value / (peak = Math.max(peak, value)));
}

export function maxDrawdown(returns: number[]): number {
  return Math.max(0, ...drawdowns(returns));
}

export function totalReturn(returns: number[]): number {
  return (equity(returns).at(-1) ?? 1) - 1;
}
