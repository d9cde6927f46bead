// What `import … from 'craft-lab'` gives a Node program. Bad input throws an InputError that names the cause.
import { InputError } from '../common/errors.ts';
import type { BackendChoice } from '../compute/backend.ts';
import type { Trading } from '../evaluation/backtest.ts';
import type { Dated } from '../evaluation/dating.ts';
import { predictionRows, type Forecast } from '../evaluation/forecast.ts';
import { measure, type Metrics } from '../evaluation/metrics.ts';
import type { ExportFormat } from '../analysis/export/files.ts';
import { formulaTable } from '../analysis/formula-table.ts';
import { findNeighbours, type Neighbourhood } from '../analysis/neighbours/nearest.ts';
import { findShifts, type Shifts } from '../analysis/neighbours/shifts.ts';
import { scoreProbabilities, SCORES_NOTE, type Scores } from '../evaluation/scores.ts';
import type { Run } from '../experiment/record.ts';
import { runExperiment, type Progress } from '../experiment/run.ts';
import { forecastFromRows } from '../experiment/score.ts';
import { DEFAULT_SETTINGS, parseOrExplain, parseSettings, type Settings, parseTarget } from '../experiment/settings.ts';
import type { Market } from '../market/market.ts';
import type { PredictionRow } from '../market/read/index.ts';
import { DEFAULT_SIMULATION, simulateMarket, type Simulation } from '../market/simulate.ts';
import { modelOf } from '../models/catalogue.ts';
import { FormulaSchema, warmUpDays } from '../models/settings.ts';
import { targetOf, type TargetChoice } from '../targets/target.ts';
import {
  DatedSchema,
  ExportSchema,
  predictionsSchema,
  readQuery,
  readShiftQuery,
  type NeighbourQuery,
  type ShiftQuery,
} from './api-input.ts';
import { writeTables } from './export.ts';
import { loadMarket as loadFiles, type ReadFlags } from './files.ts';
import { tradingFrom } from './options.ts';
import { threadsFrom } from './thread-count.ts';
import { withThreads } from './threads.ts';

export { InputError };
export { TARGET_NAMES } from '../targets/target.ts';
export { REGIMES } from '../market/split.ts';
export { MODEL_NAMES } from '../models/catalogue.ts';
export { saveBundle } from './bundles.ts';
export type { Market, Metrics, Neighbourhood, NeighbourQuery, PredictionRow, Progress, Run, Settings, Trading };
export type { ReadFlags as ReadOptions, ShiftQuery, Shifts };

export interface RunOptions {
  /** 'auto' by default, which takes a real GPU if a short timing shows it to be faster than Wasm. */
  backend?: BackendChoice;
  /** On Wasm. The result does not depend on it. */
  threads?: number;
  onProgress?(progress: Progress): unknown;
}

let last: Promise<unknown> = Promise.resolve();

/** A thread has one current backend, so work that overlaps takes turns. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  return (last = last.then(work, work));
}

/** Reads price files, folders and archives. Warnings go to standard error. Whatever reads more than closes needs `bars: true`. */
export function loadMarket(paths: string | string[], options: ReadFlags = {}): Promise<Market> {
  return loadFiles([paths].flat(), options);
}

/** The notebook's invented market. */
export function simulatedMarket(simulation: Partial<Simulation> = {}): Market {
  return simulateMarket({ ...DEFAULT_SIMULATION, ...simulation });
}

/** Trains a model, and predicts the test period. */
export async function run(market: Market, settings: Partial<Settings> = {}, options: RunOptions = {}): Promise<Run> {
  const { backend, onProgress } = options;
  const threads = modelOf(parseSettings(settings).model).threaded ? threadsFrom(options) : 1;
  return inTurn(() =>
    withThreads(threads, (helpers) => runExperiment(market, settings, { backend, onProgress, helpers })),
  );
}

/** The target's probability for each date and stock of the test period, made at the close before. */
export function predictions({ test }: Run): { date: string; symbol: string; probability: number }[] {
  return [...predictionRows(test)].map(([date, symbol, probability]) => ({ date, symbol, probability }));
}

/**
 * Scores and backtests a run, or anyone's predictions. The rule is the paper's, except as `options` says. Give
 * `dated: 'signal'` for rows that carry the day on which they were made, and the rows' `target` and `horizon`:
 * a run has its own. Rows with a `score` in place of a
 * `probability` are traded by rank, and their `acc`, `mcc` and `brier` are null.
 */
export function score(
  market: Market,
  made: Run | PredictionRow[],
  options: Partial<Trading & TargetChoice> & { dated?: Dated } = {},
): Metrics & Omit<Scores, 'dailyRankIc'> & { notes: string[] } {
  const { dated } = parseOrExplain(DatedSchema, options);
  const { forecast, notes }: { forecast: Forecast; notes: string[] } = Array.isArray(made)
    ? forecastFromRows(
        market,
        parseOrExplain(predictionsSchema(made), made),
        warmUpDays(DEFAULT_SETTINGS),
        dated,
        parseTarget(options),
      )
    : { forecast: made.test, notes: made.notes };
  const { target = forecast.target, horizon = forecast.horizon } = options;
  if (target !== forecast.target || horizon !== forecast.horizon)
    throw new InputError(
      `This run predicts ${targetOf(forecast).title}. For another target, score its predictions(run).`,
    );
  const metrics = measure(forecast, tradingFrom({ ...options, cost: options.costBps }, market));
  const { brier, auc, meanRankIc } = scoreProbabilities(forecast);
  return { ...metrics, brier, auc, meanRankIc, notes: forecast.ranksOnly ? [SCORES_NOTE, ...notes] : notes };
}

/** Writes a run's tidy tables into a folder, and returns their paths. The market must be the one that it was made on. */
export async function exportRun(
  market: Market,
  made: Run,
  folder: string,
  options: Partial<Trading> & { format?: ExportFormat } = {},
): Promise<string[]> {
  const { format } = parseOrExplain(ExportSchema, options);
  const trading = tradingFrom({ ...options, cost: options.costBps }, market);
  return inTurn(() => writeTables(market, made, trading, format, folder));
}

/** A formula's value for each stock-day that has one, dated by the day at whose close it is known. */
export async function formula(
  market: Market,
  text: string,
): Promise<{ date: string; symbol: string; value: number }[]> {
  const { rows } = await inTurn(() => formulaTable(market, parseOrExplain(FormulaSchema, text)));
  return Array.from(rows, ([date, symbol, value]) => ({ date, symbol, value }));
}

/** The stocks nearest to one, by Euclidean distance between a day's embeddings. */
export async function neighbours(market: Market, query: NeighbourQuery): Promise<Neighbourhood> {
  const { date, settings } = readQuery(query);
  const found = await inTurn(() => findNeighbours(market, query.symbol, date, settings, query.backend));
  return { ...found, neighbours: found.neighbours.slice(0, settings.top) };
}

/** Every stock by how much its correlations changed between two dates, with a test of each change. */
export async function shifts(market: Market, query: ShiftQuery): Promise<Shifts> {
  const { dates, settings } = readShiftQuery(query);
  return inTurn(() => findShifts(market, dates, settings));
}
