// A formula before it is run as a model. Nothing here returns a value, a price or an outcome of a test day.
import { joinCells, range } from '../common/arrays.ts';
import { emptyForecast } from '../evaluation/forecast.ts';
import { diagnoseSignal } from '../evaluation/signal.ts';
import { formulaValues } from '../formulas/columns.ts';
import { warmUpDays } from '../models/settings.ts';
import type { Study } from '../models/study.ts';
import { predictionDay } from '../targets/target.ts';

const valuesOf = (study: Study, text: string) =>
  study.stage('formula', [text], () => formulaValues(study.history, text));

/** One stock's value and close on each day before the test. */
export async function previewStock(study: Study, text: string, stock: number) {
  const { market, history, split } = study;
  const column = (table: Float64Array) =>
    range(0, split.test)
      .map((day) => table[day * history.stocks + stock])
      .map((value) => (Number.isNaN(value) ? null : value));
  return {
    text,
    symbol: market.symbols[stock],
    dates: market.dates.slice(0, split.test),
    validationFrom: market.dates[split.validation],
    closes: column(market.closes),
    values: column(await valuesOf(study, text)),
  };
}
export type StockPreview = Awaited<ReturnType<typeof previewStock>>;

/** How it ranks the stocks over the training and validation days. */
export async function previewSignal(study: Study, text: string) {
  const { market, history, split, target, settings } = study;
  const values = await valuesOf(study, text);
  const forecast = emptyForecast(history, target, split.train, split.test, warmUpDays(settings));
  const first = predictionDay(split.train) * history.stocks;
  // These samples leave out the last days, whose outcomes reach into the test.
  for (const cell of joinCells(study.samples(split.train, split.test)))
    forecast.probabilities[cell - first] = values[cell];
  return diagnoseSignal(forecast, market.sectors);
}
