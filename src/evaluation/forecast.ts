import type { History } from '../market/history.ts';
import { labelsOf, predictionDay, UNLABELLED, type Target } from '../targets/target.ts';

/** Predictions beside what then happened: all that scoring and trading need. Arrays are [D, N], over outcome days. */
export interface Forecast {
  dates: string[];
  symbols: string[];
  /** The target's. */
  horizon: number;
  /** P(up) for the day, made at the close before it. NaN where there is none. */
  probabilities: Float64Array;
  /** `probabilities` are scores: any real numbers, of which only the order counts. They call no stock up or down. */
  ranksOnly?: boolean;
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
  const { market, stocks, outcomes } = history;
  const [size, first] = [(to - from) * stocks, predictionDay(from)];
  const forecast: Forecast = {
    dates: market.dates.slice(from, to),
    symbols: market.symbols,
    horizon: target.horizon,
    probabilities: new Float64Array(size).fill(NaN),
    labels: labelsOf(target, outcomes, first, predictionDay(to)),
    returns: new Float64Array(size),
    tradable: new Uint8Array(size),
    active: new Uint8Array(size),
  };
  for (let i = 0, cell = from * stocks; i < size; i++, cell++) {
    forecast.returns[i] = outcomes.priced(cell) ? outcomes.change(cell) : NaN;
    forecast.tradable[i] = Number(outcomes.priced(first * stocks + i));
  }
  for (let day = first; day < predictionDay(to); day++) {
    for (const cell of history.active(day, warmUp))
      forecast.active[cell - first * stocks] = Number(outcomes.priced(cell));
  }
  return forecast;
}

/** A prediction whose outcome is known. */
export interface Call {
  day: number;
  stock: number;
  probability: number;
  /** P(up) > 0.5. It means nothing for a score. */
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
  const { dates, symbols, probabilities, labels, returns, tradable, active } = forecast;
  const [first, end] = [dates.filter((date) => date < from).length, dates.filter((date) => date <= to).length];
  const cells = [first * symbols.length, end * symbols.length];
  return {
    ...forecast,
    dates: dates.slice(first, end),
    labels: labels.slice(...cells),
    probabilities: probabilities.slice(...cells),
    returns: returns.slice(...cells),
    tradable: tradable.slice(...cells),
    active: active.slice(...cells),
  };
}
