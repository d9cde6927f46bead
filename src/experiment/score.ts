import { InputError } from '../common/errors.ts';
import { count, someOf } from '../common/words.ts';
import { callsOf, emptyForecast, type Forecast } from '../evaluation/forecast.ts';
import { cleanMarket } from '../market/clean/index.ts';
import { History } from '../market/history.ts';
import type { Market } from '../market/market.ts';
import type { PredictionRow } from '../market/read/index.ts';
import { predictionDay, UP } from '../targets/target.ts';

/** Lays anyone's predictions beside the prices, over the days that they cover. `notes` says what was left out. */
export function forecastFromRows(given: Market, rows: PredictionRow[], warmUp: number) {
  const market = cleanMarket(given);
  const days = new Map(market.dates.map((date, day) => [date, day]));
  const stocks = new Map(market.symbols.map((symbol, stock) => [symbol, stock]));
  const matched = rows.filter(({ date, symbol }) => days.get(date) && stocks.has(symbol));
  const covered = [...new Set(matched.map(({ date }) => days.get(date)!))];
  const from = Math.min(...covered);
  const forecast: Forecast | undefined = matched.length
    ? emptyForecast(new History(market), UP, from, Math.max(...covered) + 1, Math.min(warmUp, predictionDay(from)))
    : undefined;
  for (const { date, symbol, probability } of matched) {
    forecast!.probabilities[(days.get(date)! - from) * stocks.size + stocks.get(symbol)!] = probability;
  }

  const scored = forecast ? callsOf(forecast).length : 0;
  if (!forecast || !scored) {
    throw new InputError(
      `No prediction matches the prices, which cover ${someOf(market.symbols)} from ${market.dates[0]} to ` +
        `${market.dates.at(-1)}. Each needs its stock's close on its date and on the trading day before.`,
    );
  }
  const unknown = [...new Set(rows.map((row) => row.symbol))].filter((symbol) => !stocks.has(symbol));
  const notes = [...(market.cleaned?.notes ?? [])];
  if (scored < rows.length) {
    notes.push(
      `${count(rows.length - scored, 'prediction')} had no close on that date or the day before, and went unscored.`,
    );
  }
  if (unknown.length) notes.push(`The prices lack ${someOf(unknown)}.`);
  return { forecast, notes };
}
