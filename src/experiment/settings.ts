// The one definition of an experiment, for the forms, the link, the command line and saved runs.
import * as v from 'valibot';
import { InputError } from '../common/errors.ts';
import { oneOf, wholeNumber } from '../common/schemas.ts';
import { isIsoDate } from '../market/read/stamp.ts';
import { REGIMES } from '../market/split.ts';
import { MODEL_NAMES, MODEL_SETTINGS, readsSetting } from '../models/catalogue.ts';

const DATE_RULE = 'must be a date written as YYYY-MM-DD';
export const DateSchema = v.pipe(v.string(DATE_RULE), v.check(isIsoDate, DATE_RULE));

const { testFrom, testTo, validationMonths } = REGIMES['ai-rally'];

export const SettingsSchema = v.strictObject(
  {
    model: v.optional(oneOf(MODEL_NAMES), 'craft'),
    testFrom: v.optional(DateSchema, testFrom),
    testTo: v.optional(DateSchema, testTo),
    validationMonths: v.optional(wholeNumber(1, 120), validationMonths),
    /** Walk forward: fit everything again after this many months of the test period. */
    refitMonths: v.optional(wholeNumber(1, 120)),
    /** A rolling training window. Without it, the window grows. */
    trainMonths: v.optional(wholeNumber(2, 1200)),
    ...MODEL_SETTINGS,
  },
  'is not a setting',
);
export type Settings = v.InferOutput<typeof SettingsSchema>;

export const DEFAULT_SETTINGS: Settings = v.parse(SettingsSchema, {});

/** Fills in the defaults. Throws an InputError that names the setting at fault. */
export function parseSettings(input: unknown): Settings {
  const settings = parseOrExplain(SettingsSchema, input);
  const { d, heads, w, rank, window: span, testFrom, testTo } = settings;
  const refuse = (message: string) => {
    throw new InputError(message);
  };
  if (d % heads) {
    refuse(
      `d = ${d} is not divisible by ${heads} heads. Set d to ${heads * Math.ceil(d / heads)}, or change the heads.`,
    );
  }
  if (w > span)
    refuse(`w = ${w} is longer than the correlation window of ${span} days. Lower w, or lengthen the window.`);
  if (rank >= span)
    refuse(`A rank of ${rank} needs a window of more than ${rank} days. Lower it, or lengthen the window.`);
  if (testFrom > testTo) refuse(`The test period begins on ${testFrom}, after its end on ${testTo}. Swap the dates.`);
  return settings;
}

export function parseOrExplain<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const found = issue.expected === 'never' ? '' : `, but is ${String(issue.input).slice(0, 40) || 'empty'}`;
  throw new InputError(`${v.getDotPath(issue) ?? 'The input'} ${issue.message}${found}.`);
}

/** The settings with those that the model does not read put back to their defaults, so that equal runs look equal. */
export function essential(settings: Settings): Settings {
  const isRead = (name: string) => !(name in MODEL_SETTINGS) || readsSetting(settings.model, name);
  const read = Object.entries(settings).filter(([name, value]) => isRead(name) && value !== undefined);
  return v.parse(SettingsSchema, Object.fromEntries(read));
}
