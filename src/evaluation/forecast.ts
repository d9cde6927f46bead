import type { History } from '../market/history.ts';

/** Predictions beside what then happened: all that scoring and trading need. Arrays are [D, N], over target days. */
export interface Forecast {
  dates: string[];
  symbols: string[];
  /** P(up) for the day, made at the close before it. NaN where there is none. */
  probabilities: Float64Array;
  /** The return since the stock's last price. NaN if it has no price on the day, or had none before. */
  returns: Float64Array;
  /** 1 if the stock had a price at the close before, and so could be traded there. */
  tradable: Uint8Array;
  /** 1 if it was also past its warm-up. These stocks make up "the market". */
  active: Uint8Array;
}

/** Target days `from` up to `to`, with no predictions yet. A cell's place in it is cell − (from − 1)·N. */
export function emptyForecast(history: History, from: number, to: number, warmUp: number): Forecast {
  const { market, stocks } = history;
  const size = (to - from) * stocks;
  const forecast: Forecast = {
    dates: market.dates.slice(from, to),
    symbols: market.symbols,
    probabilities: new Float64Array(size).fill(NaN),
    returns: new Float64Array(size),
    tradable: new Uint8Array(size),
    active: new Uint8Array(size),
  };
  const offset = (from - 1) * stocks;
  for (let i = 0; i < size; i++) {
    const target = offset + stocks + i;
    forecast.returns[i] = history.priced(target) ? history.change(target) : NaN;
    forecast.tradable[i] = Number(history.priced(offset + i));
  }
  for (let day = from - 1; day < to - 1; day++) {
    for (const cell of history.active(day, warmUp)) forecast.active[cell - offset] = 1;
  }
  return forecast;
}

/** A prediction that has a price on both sides of it. */
export interface Call {
  day: number;
  stock: number;
  probability: number;
  /** P(up) > 0.5 */
  saidUp: boolean;
  /** An unchanged price counts as down. */
  wentUp: boolean;
}

export function callsOf({ symbols, probabilities, returns, tradable }: Forecast): Call[] {
  const calls: Call[] = [];
  probabilities.forEach((probability, i) => {
    if (Number.isNaN(probability + returns[i]) || !tradable[i]) return;
    const [day, stock] = [Math.floor(i / symbols.length), i % symbols.length];
    calls.push({ day, stock, probability, saidUp: probability > 0.5, wentUp: returns[i] > 0 });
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
