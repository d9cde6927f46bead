import { InputError } from '../common/errors.ts';
import { count, someOf } from '../common/words.ts';
import { checkDating, type Dated } from '../evaluation/dating.ts';
import { callsOf, emptyForecast } from '../evaluation/forecast.ts';
import { cleanMarket } from '../market/clean/index.ts';
import { History } from '../market/history.ts';
import type { Market } from '../market/market.ts';
import type { PredictionRow, Predictions } from '../market/read/index.ts';
import { PAPER_TARGET, predictionDay, targetOf } from '../targets/target.ts';

/**
 * Lays anyone's predictions beside the prices, over the days that they cover. `notes` says what was left out. If the rows
 * seem to be dated the other way, the last note says why, and `likelyDated` names that way.
 */
export function forecastFromRows(
  given: Market,
  rows: PredictionRow[],
  warmUp: number,
  dated: Dated = 'target',
  choice = PAPER_TARGET,
) {
  const target = targetOf(choice);
  const market = cleanMarket(given);
  const history = new History(market);
  const days = new Map(market.dates.map((date, day) => [date, day]));
  const stocks = new Map(market.symbols.map((symbol, stock) => [symbol, stock]));
  const matched = rows.flatMap((row) => {
    const [day, stock] = [days.get(row.date), stocks.get(row.symbol)];
    if (day === undefined || stock === undefined) return [];
    const made = dated === 'signal' ? day : predictionDay(day);
    return made >= 0 && made < history.days - 1
      ? { made, stock, cell: day * stocks.size + stock, value: 'score' in row ? row.score : row.probability }
      : [];
  });

  const neighbour = `the trading day ${dated === 'signal' ? 'after' : 'before'}`;
  const needs = target.isDefault
    ? ''
    : ` An outcome needs a close at both ends of the horizon${target.readsBack ? `, and ${target.readsBack} days of history` : ''}.`;
  const noMatch = new InputError(
    `No prediction matches the prices, which cover ${someOf(market.symbols)} from ${market.dates[0]} to ` +
      `${market.dates.at(-1)}. Each needs its stock's close on its date and on ${neighbour}.${needs}`,
  );
  if (!matched.length) throw noMatch;
  const covered = [...new Set(matched.map(({ made }) => made))];
  const [first, last] = [Math.min(...covered), Math.max(...covered)];
  const forecast = emptyForecast(history, target, first + 1, last + 2, Math.min(warmUp, first));
  if (rows.some((row) => 'score' in row)) forecast.ranksOnly = true;
  for (const { made, stock, value } of matched) {
    forecast.probabilities[(made - first) * stocks.size + stock] = value;
  }
  const unscored = rows.length - callsOf(forecast).length;
  if (unscored === rows.length) throw noMatch;

  const unknown = [...new Set(rows.map((row) => row.symbol))].filter((symbol) => !stocks.has(symbol));
  const misdated = checkDating(history.outcomes, matched, dated);
  const notes = [...(market.cleaned?.notes ?? [])];
  const lacked = target.isDefault ? `no close on that date or ${neighbour}` : 'no known outcome';
  if (unscored) notes.push(`${count(unscored, 'prediction')} had ${lacked}, and went unscored.${needs}`);
  if (unknown.length) notes.push(`The prices lack ${someOf(unknown)}.`);
  if (misdated) notes.push(misdated.warning);
  return { forecast, notes, likelyDated: misdated?.likely };
}

/** The same for a file, which is dated as its layout suggests unless `dated` says otherwise. */
export function forecastFromFile(
  market: Market,
  file: Predictions,
  warmUp: number,
  dated?: Dated,
  choice = PAPER_TARGET,
) {
  const isPresumed = !dated && file.isDatedBySignal;
  const scored = forecastFromRows(market, file.rows, warmUp, isPresumed ? 'signal' : dated, choice);
  if (isPresumed) scored.notes.unshift('Going by its headings, each row is dated by the day on which it was made.');
  if (file.blanks) scored.notes.unshift(`Passed over ${count(file.blanks, 'row')} without a score.`);
  return scored;
}
