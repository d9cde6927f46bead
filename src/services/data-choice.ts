// Which prices the page shows: a dataset, with its filters. Links and saved runs hold one.
import * as v from 'valibot';
import { numberFrom, wholeNumber } from '../common/schemas.ts';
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
});
export type DataChoice = v.InferOutput<typeof DataChoiceSchema>;

export function defaultChoice(data = SIMULATED): DataChoice {
  return v.parse(DataChoiceSchema, { data });
}
