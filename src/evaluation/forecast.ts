import type { History } from '../market/history.ts';
import {
  labelsFrom,
  outcomesOf,
  predictionDay,
  UNLABELLED,
  type Target,
  type TargetChoice,
} from '../targets/target.ts';

/**
 * Predictions beside what then happened: all that scoring and trading need. Arrays are [D, N], and a prediction is on the
 * first day of its outcome. The last outcomes run on past the last date, as far as there are prices.
 */
export interface Forecast extends TargetChoice {
  dates: string[];
  symbols: string[];
  /** The probability that the label is 1, made at the close before the day. NaN where there is none. */
  probabilities: Float64Array;
  /** `probabilities` are scores: any real numbers, of which only the order counts. They call no stock up or down. */
  ranksOnly?: boolean;
  /** The target's outcome over the horizon, such as the return. NaN where it is not known. */
  outcomes: Float64Array;
  /** The target's label for each prediction: 1, 0 or UNLABELLED. */
  labels: Int8Array;
  /** The return since the stock's last price. NaN if it has no price on the day, or had none before. */
  returns: Float64Array;
  /** 1 if the stock had a price at the close before, and so could be traded there. */
  tradable: Uint8Array;
  /** 1 if it was also past its warm-up. These stocks make up "the market". */
  active: Uint8Array;
}

/** The outcome days `from` up to `to`, with no predictions yet. */
export function emptyForecast(history: History, target: Target, from: number, to: number, warmUp: number): Forecast {
  const { market, stocks, outcomes: hindsight } = history;
  const [size, first] = [(to - from) * stocks, predictionDay(from)];
  const outcomes = outcomesOf(target, hindsight, warmUp, first, predictionDay(to));
  const forecast: Forecast = {
    dates: market.dates.slice(from, to),
    symbols: market.symbols,
    target: target.name,
    horizon: target.horizon,
    probabilities: new Float64Array(size).fill(NaN),
    outcomes,
    labels: labelsFrom(outcomes),
    returns: new Float64Array(size),
    tradable: new Uint8Array(size),
    active: new Uint8Array(size),
  };
  for (let i = 0, cell = from * stocks; i < size; i++, cell++) {
    forecast.returns[i] = hindsight.priced(cell) ? hindsight.change(cell) : NaN;
    forecast.tradable[i] = Number(hindsight.priced(first * stocks + i));
  }
  for (let day = first; day < predictionDay(to); day++) {
    for (const cell of history.active(day, warmUp))
      forecast.active[cell - first * stocks] = Number(hindsight.priced(cell));
  }
  return forecast;
}

/** A prediction whose outcome is known. */
export interface Call {
  day: number;
  stock: number;
  probability: number;
  /** Its probability is above 0.5. That means nothing for a score. */
  saidUp: boolean;
  /** Its label is 1. */
  wentUp: boolean;
}

export function callsOf({ symbols, probabilities, labels }: Forecast): Call[] {
  const calls: Call[] = [];
  probabilities.forEach((probability, i) => {
    if (Number.isNaN(probability) || labels[i] === UNLABELLED) return;
    const [day, stock] = [Math.floor(i / symbols.length), i % symbols.length];
    calls.push({ day, stock, probability, saidUp: probability > 0.5, wentUp: labels[i] === 1 });
  });
  return calls;
}

/** The rows of a predictions file. */
export function* predictionRows({ dates, symbols, probabilities }: Forecast): Generator<[string, string, number]> {
  for (const [i, probability] of probabilities.entries()) {
    if (!Number.isNaN(probability))
      yield [dates[Math.floor(i / symbols.length)], symbols[i % symbols.length], probability];
  }
}

/** The days from one date to another, both included. */
export function cutForecast(forecast: Forecast, from: string, to: string): Forecast {
  const { dates, symbols, probabilities, outcomes, labels, returns, tradable, active } = forecast;
  const [first, end] = [dates.filter((date) => date < from).length, dates.filter((date) => date <= to).length];
  const cells = [first * symbols.length, end * symbols.length];
  return {
    ...forecast,
    dates: dates.slice(first, end),
    outcomes: outcomes.slice(...cells),
    labels: labels.slice(...cells),
    probabilities: probabilities.slice(...cells),
    returns: returns.slice(...cells),
    tradable: tradable.slice(...cells),
    active: active.slice(...cells),
  };
}
