// Everything that the page's address holds: whatever differs from its default, as #name=value&….
import * as v from 'valibot';
import { InputError } from '../../common/errors.ts';
import { TradingSchema } from '../../evaluation/backtest.ts';
import { FIGURES } from '../../evaluation/daily.ts';
import { DateSchema, parseOrExplain, SettingsSchema } from '../../experiment/settings.ts';
import { SWEEP_NAMES } from '../../analysis/sweep.ts';
import { DataChoiceSchema } from '../../services/data-choice.ts';
import { MODEL_NAMES } from '../../models/catalogue.ts';
import { oneOf, wholeNumber } from '../../common/schemas.ts';

const text = v.optional(v.string('must be text'));
const date = v.optional(DateSchema);
const list = v.array(v.string('must be text'), 'must be a list');

const GROUPS = {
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
    windowEnd: date,
    stockA: text,
    stockB: text,
    dateA: date,
    dateB: date,
    mapDate: date,
    insideStock: text,
    insideDate: date,
    positionsDate: date,
    sweep: v.optional(oneOf(SWEEP_NAMES), 'k'),
    sweepMetric: v.optional(oneOf(['acc', 'mcc']), 'acc'),
    sweepSeeds: v.optional(wholeNumber(1, 20), 2),
    compareModels: v.optional(v.array(oneOf(MODEL_NAMES), 'must be a list')),
    compareRegimes: v.optional(list, () => []),
    compareSeeds: v.optional(wholeNumber(1, 20), 1),
    /** The keys of the setting on show, and of the two rows that are tested. */
    compareShown: text,
    compareA: text,
    compareB: text,
    compareFigure: v.optional(oneOf(FIGURES), 'acc'),
    claimSeeds: v.optional(wholeNumber(1, 20), 5),
    auditModel: v.optional(oneOf(MODEL_NAMES), 'craft'),
    auditDate: date,
    auditLeaky: v.optional(v.boolean(), false),
  }),
};

export type View = { [Group in keyof typeof GROUPS]: v.InferOutput<(typeof GROUPS)[Group]> };

const SCHEMAS: Record<string, v.GenericSchema> = Object.assign(
  {},
  ...Object.values(GROUPS).map((group) => group.entries),
);

/** Throws an InputError that names what is wrong. */
export function readLink(hash: string): View {
  const given: Record<string, unknown> = {};
  for (const [name, value] of new URLSearchParams(hash.replace(/^#/, ''))) {
    if (!Object.hasOwn(SCHEMAS, name)) throw new InputError(`"${name.slice(0, 40)}" is not a setting.`);
    const json = v.safeParse(v.pipe(v.string(), v.parseJson()), value);
    given[name] = v.is(SCHEMAS[name], value) || !json.success ? value : json.output;
  }
  return Object.fromEntries(
    Object.entries(GROUPS).map(([name, group]) => [name, parseOrExplain(group, given)]),
  ) as View;
}

/** A value that is being typed, and is not yet valid, is left out. */
export function writeLink(view: View): string {
  const link = new URLSearchParams();
  for (const [name, value] of Object.values(view).flatMap(Object.entries)) {
    const written = JSON.stringify(value);
    if (value === undefined || written === JSON.stringify(v.getDefault(SCHEMAS[name])) || !v.is(SCHEMAS[name], value))
      continue;
    link.set(name, typeof value === 'string' ? value : written);
  }
  return `#${link}`;
}
