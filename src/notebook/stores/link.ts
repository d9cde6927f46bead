// The page's address holds whatever differs from its default, as #name=value&….
import * as v from 'valibot';
import { InputError } from '../../common/errors.ts';
import { TradingSchema } from '../../evaluation/backtest.ts';
import { DateSchema, parseOrExplain, SettingsSchema } from '../../experiment/settings.ts';
import { DataChoiceSchema } from '../../services/data-choice.ts';
import { oneOf, wholeNumber } from '../../common/schemas.ts';

export const text = v.optional(v.string('must be text'));
export const date = v.optional(DateSchema);
export const list = v.array(v.string('must be text'), 'must be a list');

/** What several sections read. A section declares its own controls with `linkPart`. */
export const SHARED = {
  data: DataChoiceSchema,
  settings: v.object(SettingsSchema.entries),
  /** Unless `longOnly` is set, the market decides it. */
  trading: v.object({ ...TradingSchema.entries, longOnly: v.optional(v.boolean()) }),
  page: v.object({
    /** The section in view. */
    at: text,
    backend: v.optional(oneOf(['auto', 'wasm', 'webgpu']), 'auto'),
    seeds: v.optional(wholeNumber(1, 20), 1),
    run: text,
    /** Other datasets to set beside the one on show. */
    markets: v.optional(list, () => []),
    stock: text,
  }),
};

export type View = { [Part in keyof typeof SHARED]: v.InferOutput<(typeof SHARED)[Part]> };

export type Parts = Record<string, v.ObjectSchema<v.ObjectEntries, undefined>>;

const schemasOf = (parts: Parts): Record<string, v.GenericSchema> =>
  Object.assign({}, ...Object.values(parts).map(({ entries }) => entries));

/** The values of each part. Throws an InputError that names what is wrong. */
export function readLink(hash: string, parts: Parts = SHARED): Record<string, object> {
  const schemas = schemasOf(parts);
  const given: Record<string, unknown> = {};
  for (const [name, value] of new URLSearchParams(hash.replace(/^#/, ''))) {
    if (!Object.hasOwn(schemas, name)) throw new InputError(`"${name.slice(0, 40)}" is not a setting.`);
    const json = v.safeParse(v.pipe(v.string(), v.parseJson()), value);
    given[name] = v.is(schemas[name], value) || !json.success ? value : json.output;
  }
  return Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, parseOrExplain(part, given)]));
}

/** A value that is being typed, and is not yet valid, is left out. */
export function writeLink(values: Record<string, object>, parts: Parts = SHARED): string {
  const schemas = schemasOf(parts);
  const link = new URLSearchParams();
  for (const [name, value] of Object.entries(Object.assign({}, ...Object.values(values)))) {
    const written = JSON.stringify(value);
    if (value === undefined || written === JSON.stringify(v.getDefault(schemas[name])) || !v.is(schemas[name], value))
      continue;
    link.set(name, typeof value === 'string' ? value : written);
  }
  return `#${link}`;
}
