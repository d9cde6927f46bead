// Checks of what a caller passes to the API. The `neighbours` and `shifts` commands take the same queries.
import * as v from 'valibot';
import { METHOD_NAMES, TOP, type MethodName } from '../analysis/neighbours/names.ts';
import type { BackendChoice } from '../compute/backend.ts';
import { DATINGS, type Dated } from '../evaluation/dating.ts';
import { DateSchema, parseOrExplain, parseSettings } from '../experiment/settings.ts';
import { numberFrom, oneOf, wholeNumber } from '../common/schemas.ts';

export interface ShiftQuery {
  /** Two dates, as YYYY-MM-DD. A holiday stands for the trading day before it. */
  dates: string[];
  /** 'paper' by default. Only it reads `window` and `rank`. */
  method?: MethodName;
  window?: number;
}

export interface NeighbourQuery extends Omit<ShiftQuery, 'dates'> {
  symbol: string;
  /** YYYY-MM-DD. A holiday stands for the trading day before it. */
  date: string;
  /** 5 by default. */
  top?: number;
  rank?: number;
  backend?: BackendChoice;
}

const symbol = v.string('must be text');

const method = v.optional(oneOf(METHOD_NAMES));
const top = v.optional(wholeNumber(1, 100_000), TOP);
const TWO_DATES = 'must be two dates, such as 2021-12-31,2024-12-31';
const isDate = (text: unknown) => v.is(DateSchema, text);

const QuerySchema = v.object({ symbol, date: DateSchema, top, method }, 'is needed');
const ShiftSchema = v.object(
  {
    dates: v.custom<string[]>((dates) => Array.isArray(dates) && dates.length === 2 && dates.every(isDate), TWO_DATES),
    method,
  },
  'is needed',
);

const score = v.pipe(v.number('must be a number'), v.finite('must be finite'));

/** The first row decides whether all are probabilities or scores. */
export const predictionsSchema = ([first]: unknown[]) =>
  'score' in Object(first) && !('probability' in Object(first))
    ? v.array(v.object({ date: DateSchema, symbol, score }, 'is needed'))
    : v.array(v.object({ date: DateSchema, symbol, probability: numberFrom(0, 1) }, 'is needed'));

export const EXPORT_FORMATS = ['csv', 'parquet'] as const;
export const ExportSchema = v.object({ format: v.optional(oneOf(EXPORT_FORMATS), 'csv') });

export const DatedSchema = v.object({ dated: v.optional(oneOf(Object.keys(DATINGS) as Dated[])) });

export function readQuery(query: NeighbourQuery) {
  const { date, top, method } = parseOrExplain(QuerySchema, query);
  return { date, settings: { ...parseSettings({ window: query.window, rank: query.rank, w: 2 }), method, top } };
}

export function readShiftQuery(query: ShiftQuery) {
  const { dates, method } = parseOrExplain(ShiftSchema, query);
  return { dates, settings: { ...parseSettings({ window: query.window, rank: 1, w: 2 }), method } };
}
