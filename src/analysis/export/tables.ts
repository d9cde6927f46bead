// A run as tidy tables. Features are computed again from the prices and the run's own codebooks: nothing is fitted.
import { groupBy, range } from '../../common/arrays.ts';
import type { Cell } from '../../common/csv.ts';
import { InputError } from '../../common/errors.ts';
import { backtest, type Trading } from '../../evaluation/backtest.ts';
import { askForPrices, identifyPrices, isMadeOn } from '../../experiment/key.ts';
import { marketForMethod } from '../../experiment/method.ts';
import type { Run } from '../../experiment/record.ts';
import { openStudy } from '../../experiment/run.ts';
import type { Settings } from '../../experiment/settings.ts';
import type { Market } from '../../market/market.ts';
import { readsBars } from '../../models/catalogue.ts';
import { VARIANTS } from '../../models/craft/learners.ts';
import { embeddingsOf, rowsOf, tokensOf } from '../../models/craft/stages.ts';
import { warmUpDays } from '../../models/settings.ts';
import type { Study } from '../../models/study.ts';
import { labelsFrom, outcomesOf, predictionDay, predictionDays, UNLABELLED } from '../../targets/target.ts';

/** `float` has single precision. */
export type ColumnType = 'date' | 'text' | 'integer' | 'float' | 'double';

export interface TidyTable {
  name: string;
  columns: Record<string, ColumnType>;
  /** A few rows at a time, such as a day's. Nothing is computed until they are asked for. */
  rows(): AsyncIterable<Cell[][]> | Iterable<Cell[][]>;
}

/** One step of a walk forward, or the whole of any other run. The members of an ensemble share their features. */
interface Step {
  /** From 1. */
  step: number;
  study: Study<Settings>;
  /** The day after its last test day. */
  end: number;
  /** Those whose features are exported from this step: the days on which it predicts, and for the first all before. */
  days: number[];
}

const STOCK_DAY = { date: 'date', symbol: 'text' } as const;

/** Only the tables that the model has. Refuses prices other than the run's. */
export async function tidyTables(given: Market, run: Run, trading: Trading): Promise<TidyTable[]> {
  const { settings, method } = run;
  if (!isMadeOn(run, await identifyPrices(given, readsBars(settings)))) {
    throw new InputError(`${askForPrices(run)} Load them with the same filters and index.`);
  }
  const market = marketForMethod(given, method);
  const studies = [...groupBy(run.fits, (fit) => fit.testFrom)].map(([testFrom, [{ learned }]]) =>
    openStudy(market, { ...settings, testFrom }, { ...learned }),
  );
  const steps = studies.map((study, at): Step => {
    const end = studies[at + 1]?.split.test ?? study.split.end;
    return { step: at + 1, study, end, days: range(at && predictionDay(study.split.test), predictionDay(end)) };
  });
  return [
    ...(studies[0].learned.centroids ? tokenTables(steps) : []),
    ...contextTables(steps),
    ...sampleTables(steps),
    predictionsTable(run, steps),
    ...tradingTables(run, trading),
  ];
}

/** Day by day, a row for each stock that has a price, and for which `valuesAt` gives something. */
function* stockDays({ market, history }: Study, days: number[], valuesAt: (cell: number) => Cell[] | false) {
  for (const day of days) {
    yield market.symbols.flatMap((symbol, stock) => {
      const cell = day * history.stocks + stock;
      const values = history.priced(cell) && valuesAt(cell);
      return values ? [[market.dates[day], symbol, ...values]] : [];
    });
  }
}

const numbered = (prefix: string, count: number) =>
  Object.fromEntries(range(1, count + 1).map((number) => [`${prefix}${number}`, 'float' as const]));

const rowAt = (values: ArrayLike<number>, width: number, row: number) =>
  range(row * width, (row + 1) * width).map((at) => values[at]);

function tokenTables(steps: Step[]): TidyTable[] {
  const width = steps[0].study.settings.w - 1;
  async function* tokens() {
    for (const { step, study, days } of steps) {
      const { ids } = await tokensOf(study);
      yield* stockDays(study, days, (cell) => ids[cell] >= 0 && [step, ids[cell]]);
    }
  }
  const codebook = () =>
    steps.map(({ step, study: { learned } }) =>
      range(0, learned.centroids.length / width).map((id) => [step, id, ...rowAt(learned.centroids, width, id)]),
    );
  return [
    { name: 'tokens', columns: { ...STOCK_DAY, step: 'integer', token: 'integer' }, rows: tokens },
    { name: 'codebook', columns: { step: 'integer', token: 'integer', ...numbered('z', width) }, rows: codebook },
  ];
}

function contextTables(steps: Step[]): TidyTable[] {
  const [{ study: first }] = steps;
  const { model, w, rank, context } = first.settings;
  const variant = VARIANTS[model as keyof typeof VARIANTS];
  if (!variant?.context) return [];
  async function* embeddings() {
    const { vectors, members } = await embeddingsOf(first);
    const days = steps.flatMap((step) => step.days);
    yield* stockDays(first, days, (cell) => members[cell] > 0 && rowAt(vectors, rank, cell));
  }
  async function* contexts() {
    for (const { step, study, days } of steps) {
      const { listed, stocks } = study.history;
      const hasSegment = (cell: number) => Math.floor(cell / stocks) - listed[cell % stocks] >= w - 1;
      // Each cell has its own vector, and then its context.
      const { values } = await rowsOf(study, variant);
      yield* stockDays(study, days, (cell) => hasSegment(cell) && [step, ...rowAt(values, w - 1, 2 * cell + 1)]);
    }
  }
  const tables: TidyTable[] = [
    { name: 'embeddings', columns: { ...STOCK_DAY, ...numbered('e', rank) }, rows: embeddings },
    { name: 'contexts', columns: { ...STOCK_DAY, step: 'integer', ...numbered('g', w - 1) }, rows: contexts },
  ];
  // The steady context is made without embeddings.
  return context === 'steady' ? tables.slice(1) : tables;
}

function sampleTables(steps: Step[]): TidyTable[] {
  const [{ study: first }] = steps;
  const { history, target, market, settings } = first;
  function* labels() {
    const outcomes = outcomesOf(target, history, warmUpDays(settings));
    const known = labelsFrom(outcomes);
    for (const day of range(predictionDay(first.split.train), predictionDay(first.split.end))) {
      const cells = [...history.active(day, warmUpDays(settings))].filter((cell) => known[cell] !== UNLABELLED);
      yield cells.map((cell) => [
        market.dates[day],
        market.symbols[cell % history.stocks],
        known[cell],
        outcomes[cell],
      ]);
    }
  }
  const splits = () =>
    steps.flatMap(({ step, study: { split }, end }) =>
      Object.entries({
        train: predictionDays(target, split.train, split.validation),
        validation: predictionDays(target, split.validation, split.test),
        test: range(predictionDay(split.test), predictionDay(end)),
      }).map(([part, days]) => days.map((day) => [market.dates[day], step, part])),
    );
  return [
    { name: 'labels', columns: { ...STOCK_DAY, label: 'integer', outcome: 'double' }, rows: labels },
    { name: 'splits', columns: { date: 'date', step: 'integer', part: 'text' }, rows: splits },
  ];
}

function predictionsTable({ test }: Run, steps: Step[]): TidyTable {
  const { market, split } = steps[0].study;
  function* rows() {
    for (const [at, date] of test.dates.entries()) {
      const day = split.test + at;
      const { step } = steps.find(({ end }) => day < end)!;
      yield test.symbols.flatMap((symbol, stock) => {
        const cell = at * test.symbols.length + stock;
        const [probability, label] = [test.probabilities[cell], test.labels[cell]];
        const outcome = label === UNLABELLED ? [null, null] : [label, test.outcomes[cell]];
        return Number.isNaN(probability)
          ? []
          : [[date, symbol, probability, ...outcome, market.dates[predictionDay(day)], step]];
      });
    }
  }
  const outcome = { label: 'integer', outcome: 'double' } as const;
  return {
    name: 'predictions',
    columns: { ...STOCK_DAY, probability: 'double', ...outcome, signal_date: 'date', step: 'integer' },
    rows,
  };
}

/** None for a target that is not traded. */
function tradingTables({ test }: Run, trading: Trading): TidyTable[] {
  const days = backtest(test, trading);
  function* positions() {
    for (const { day, date, weights } of days) {
      const returns = test.returns.subarray(day * test.symbols.length);
      yield test.symbols.flatMap((symbol, stock) =>
        weights[stock] ? [[date, symbol, weights[stock], returns[stock]]] : [],
      );
    }
  }
  const returns = () => [days.map((day) => [day.date, day.beforeCosts, day.net, day.market, day.turnover])];
  const figures = { gross: 'double', net: 'double', market: 'double', turnover: 'double' } as const;
  if (!days.length) return [];
  return [
    { name: 'positions', columns: { ...STOCK_DAY, weight: 'double', return: 'double' }, rows: positions },
    { name: 'returns', columns: { date: 'date', ...figures }, rows: returns },
  ];
}
