// Checks of what a caller passes to the API. The `neighbours` command takes the same query.
import * as v from 'valibot';
import type { BackendChoice } from '../compute/backend.ts';
import { DATINGS, type Dated } from '../evaluation/dating.ts';
import { DateSchema, parseOrExplain, parseSettings } from '../experiment/settings.ts';
import { numberFrom, oneOf, wholeNumber } from '../common/schemas.ts';

export interface NeighbourQuery {
  symbol: string;
  /** YYYY-MM-DD. A holiday stands for the trading day before it. */
  date: string;
  /** 5 by default. */
  top?: number;
  window?: number;
  rank?: number;
  backend?: BackendChoice;
}

const symbol = v.string('must be text');

const QuerySchema = v.object({ symbol, date: DateSchema, top: v.optional(wholeNumber(1, 100_000), 5) }, 'is needed');

export const PredictionsSchema = v.array(
  v.object({ date: DateSchema, symbol, probability: numberFrom(0, 1) }, 'is needed'),
);

export const DatedSchema = v.object({ dated: v.optional(oneOf(Object.keys(DATINGS) as Dated[])) });

export function readQuery(query: NeighbourQuery) {
  const { date, top } = parseOrExplain(QuerySchema, query);
  return { date, top, settings: parseSettings({ window: query.window, rank: query.rank, w: 2 }) };
}
