// Which prices the page shows: a dataset, how it is read, and its filters. Links, jobs and saved runs hold one.
import * as v from 'valibot';
import { numberFrom, wholeNumber } from '../common/schemas.ts';
import { someOf } from '../common/words.ts';
import { DateSchema } from '../experiment/settings.ts';
import { DEFAULT_SIMULATION } from '../market/simulate.ts';

export const SIMULATED = 'simulated';

const date = v.optional(DateSchema);
const list = v.array(v.string('must be text'), 'must be a list');

export const DataChoiceSchema = v.object({
  data: v.optional(v.string(), SIMULATED),
  signal: v.optional(numberFrom(0, 1), DEFAULT_SIMULATION.signal),
  marketSeed: v.optional(wholeNumber(0, 2 ** 31 - 1), DEFAULT_SIMULATION.seed),
  stocks: v.optional(list),
  exclude: v.optional(list),
  from: date,
  to: date,
  /** The hash of its answers, sector table and index, under which the dataset keeps them. */
  readWith: v.optional(v.string('must be text')),
});
export type DataChoice = v.InferOutput<typeof DataChoiceSchema>;

export function defaultChoice(data = SIMULATED): DataChoice {
  return v.parse(DataChoiceSchema, { data });
}

export const FILTERS = ['stocks', 'exclude', 'from', 'to'];

export function filtersOf({ stocks, exclude, from, to }: Partial<DataChoice>) {
  return { stocks, exclude, from, to };
}

/** A label, followed by any filters in brackets. */
export function withFilters(label: string, { data, stocks, exclude, from, to }: DataChoice): string {
  const filters = [
    stocks && `only ${someOf(stocks, 3)}`,
    exclude && `without ${someOf(exclude, 3)}`,
    from && `from ${from}`,
    to && `to ${to}`,
  ].filter(Boolean);
  return filters.length && data !== SIMULATED ? `${label} (${filters.join('; ')})` : label;
}
