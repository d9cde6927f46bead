// The settings of a run, for the forms, the link, the command line and saved runs.
import * as v from 'valibot';
import { InputError } from '../common/errors.ts';
import { oneOf, wholeNumber } from '../common/schemas.ts';
import { isIsoDate } from '../market/read/stamp.ts';
import { REGIMES } from '../market/split.ts';
import { answersTarget, MODEL_NAMES, MODEL_SETTINGS, modelOf, runReads } from '../models/catalogue.ts';
import { setting } from '../models/settings.ts';
import { LONGEST_HORIZON, TARGET_NAMES, TARGETS, type TargetChoice } from '../targets/target.ts';

const DATE_RULE = 'must be a date written as YYYY-MM-DD';
export const DateSchema = v.pipe(v.string(DATE_RULE), v.check(isIsoDate, DATE_RULE));

const { testFrom, testTo, validationMonths } = REGIMES['ai-rally'];

const TARGET_SETTINGS = {
  target: setting('Target', 'what is predicted', v.optional(oneOf(TARGET_NAMES), 'up')),
  horizon: setting(
    'Horizon',
    'the trading days that a prediction is for',
    v.optional(wholeNumber(1, LONGEST_HORIZON), 1),
  ),
};

export const SettingsSchema = v.strictObject(
  {
    model: setting('Model', 'which model to run', v.optional(oneOf(MODEL_NAMES), 'craft')),
    ...TARGET_SETTINGS,
    testFrom: setting('The start of the test', 'the first test day', v.optional(DateSchema, testFrom)),
    testTo: setting('The end of the test', 'the last test day', v.optional(DateSchema, testTo)),
    validationMonths: setting(
      'Validation months',
      'before the test period',
      v.optional(wholeNumber(1, 120), validationMonths),
    ),
    refitMonths: setting(
      'Months between refits',
      'walk forward: fit again after every n months of the test period',
      v.optional(wholeNumber(1, 120)),
    ),
    trainMonths: setting(
      'Months of training',
      'a rolling training window, in place of all earlier days',
      v.optional(wholeNumber(2, 1200)),
    ),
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
  const refuse = (message: string, ...names: (keyof Settings)[]) => {
    throw new InputError(message, 'bad-setting', names);
  };
  if (!answersTarget(settings.model, settings.target)) {
    const { label, targets } = modelOf(settings.model);
    const [asked, ...own] = [settings.target, ...targets!].map((name) => `"${TARGETS[name].label.toLowerCase()}"`);
    refuse(`${label} has no answer for the target ${asked}, only for ${own.join(' and ')}.`, 'model', 'target');
  }
  if (d % heads) {
    const fits = heads * Math.ceil(d / heads);
    refuse(`d = ${d} is not divisible by ${heads} heads. Set d to ${fits}, or change the heads.`, 'd', 'heads');
  }
  if (w > span) {
    refuse(
      `w = ${w} is longer than the correlation window of ${span} days. Lower w, or lengthen the window.`,
      'w',
      'window',
    );
  }
  if (rank >= span) {
    refuse(
      `A rank of ${rank} needs a window of more than ${rank} days. Lower it, or lengthen the window.`,
      'rank',
      'window',
    );
  }
  if (testFrom > testTo) {
    refuse(`The test period begins on ${testFrom}, after its end on ${testTo}. Swap the dates.`, 'testFrom', 'testTo');
  }
  return settings;
}

export function parseTarget(input: unknown): TargetChoice {
  return parseOrExplain(v.object(TARGET_SETTINGS), input);
}

/** Throws an InputError that names the first value at fault: by its label if it has one, and otherwise by its path. */
export function parseOrExplain<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  const { entries } = schema as { entries?: Record<string, { label?: string }> };
  const field = path && entries && Object.hasOwn(entries, path) ? entries[path] : undefined;
  // A formula's error is a whole sentence, which quotes it.
  if (issue.type === 'raw_transform') throw new InputError(issue.message, 'bad-setting');
  const given = Number.isNaN(issue.input) ? 'not a number' : String(issue.input).slice(0, 40) || 'empty';
  const found = issue.expected === 'never' ? '' : `, but is ${given}`;
  const message = `${field?.label ?? path ?? 'The input'} ${issue.message}${found}.`;
  throw new InputError(message, 'bad-setting', field ? [path!] : []);
}

/** The settings with those that the model does not read put back to their defaults, so that equal runs look equal. */
export function essential(settings: Settings): Settings {
  const isRead = (name: string) => !(name in MODEL_SETTINGS) || runReads(settings, name);
  const read = Object.entries(settings).filter(([name, value]) => isRead(name) && value !== undefined);
  return v.parse(SettingsSchema, Object.fromEntries(read));
}
