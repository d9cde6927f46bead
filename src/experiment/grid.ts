// An experiment file: lists of markets, regimes, models, seeds and settings, which multiply out into runs.
import * as v from 'valibot';
import { sum } from '../common/arrays.ts';
import { InputError, isInputError, messageOf } from '../common/errors.ts';
import { countJsonValues, MOST_JSON_VALUES } from '../common/json.ts';
import { DEFAULT_SIMULATION } from '../market/simulate.ts';
import { periodOf, REGIMES, type Regime } from '../market/split.ts';
import { formulasOf, MODEL_NAMES, modelOf } from '../models/catalogue.ts';
import { targetOf } from '../targets/target.ts';
import { numberFrom, oneOf, wholeNumber } from '../common/schemas.ts';
import { PurposeSchema, type Purpose } from './bundle.ts';
import { identityOf } from './key.ts';
import { DateSchema, essential, parseOrExplain, parseSettings, SettingsSchema, type Settings } from './settings.ts';

/** Version 2 adds a market's `answers`, and formulas. */
const VERSION = 2;
const MOST_RUNS = 100_000;

const text = v.pipe(v.string('must be text'), v.nonEmpty('must be text'));

const fields = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.strictObject(entries, ({ expected }) =>
    expected === 'never' ? 'is not a known field' : expected === 'Object' ? 'must be an object' : 'is needed',
  );

/** A lone value stands for a list of one. */
const list = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(
    v.unknown(),
    v.transform((value) => [value].flat()),
    v.check((values) => values.length <= MOST_RUNS, `must list at most ${MOST_RUNS} values`),
    v.array(item),
    v.nonEmpty('must list something'),
  );

/** The answers to the questions that a price file can leave open. */
const ANSWERS = {
  dateColumn: text,
  symbolColumn: text,
  closeColumn: text,
  sheet: text,
  wide: v.boolean('must be true or false'),
  oneStock: v.boolean('must be true or false'),
  dateOrder: oneOf(['dmy', 'mdy', 'ymd']),
  decimal: oneOf(['point', 'comma']),
  lateStamps: oneOf(['same-day', 'next-day']),
  encoding: text,
};

const ReadOptionsSchema = v.partial(
  fields({
    stocks: v.array(text, 'must be a list'),
    exclude: v.array(text, 'must be a list'),
    from: DateSchema,
    to: DateSchema,
    sectors: text,
    index: text,
    indexSymbol: text,
    ...ANSWERS,
    /** For single files, by their paths as messages give them. */
    answers: v.record(text, v.partial(fields(ANSWERS)), 'must be an object'),
    universe: text,
    membersOn: DateSchema,
  }),
);

const MarketSchema = v.pipe(
  v.unknown(),
  v.transform((market) => (typeof market === 'string' ? { files: market } : market)),
  fields({
    files: v.optional(list(text)),
    options: v.optional(ReadOptionsSchema),
    simulation: v.optional(
      fields({
        seed: v.optional(wholeNumber(0, 2 ** 31 - 1), DEFAULT_SIMULATION.seed),
        signal: v.optional(numberFrom(0, 1), DEFAULT_SIMULATION.signal),
      }),
    ),
    /** Of the prices once they are read, or its beginning. */
    hash: v.optional(v.pipe(text, v.regex(/^[0-9a-f]{8,64}$/, 'must be 8 to 64 hexadecimal digits'))),
  }),
  v.check(
    ({ files, options, simulation }) => (simulation ? !files && !options : !!files),
    'must have either files (and their options) or a simulation',
  ),
);
export type GridMarket = v.InferOutput<typeof MarketSchema>;

const PeriodSchema = fields({
  testFrom: DateSchema,
  testTo: DateSchema,
  validationMonths: SettingsSchema.entries.validationMonths,
});

const RegimeSchema = v.pipe(
  oneOf(Object.keys(REGIMES) as Regime[]),
  v.transform((name) => periodOf(REGIMES[name])),
);

const SettingNameSchema = v.picklist(Object.keys(SettingsSchema.entries), 'is not a setting');

const PART = {
  purpose: v.optional(PurposeSchema),
  markets: v.optional(list(MarketSchema)),
  regimes: v.optional(list(v.lazy((input) => (typeof input === 'string' ? RegimeSchema : PeriodSchema)))),
  models: v.optional(list(oneOf(MODEL_NAMES))),
  seeds: v.optional(list(SettingsSchema.entries.seed)),
  settings: v.optional(v.record(SettingNameSchema, list(v.unknown()), 'must be an object')),
};

/** Each of `parts` is a product of its own, and takes what it does not say from the top level. */
const GridSchema = fields({
  version: v.picklist([1, VERSION], `must be 1 or ${VERSION}`),
  note: v.optional(text),
  ...PART,
  parts: v.optional(list(fields(PART))),
});
type Part = Pick<v.InferOutput<typeof GridSchema>, keyof typeof PART>;

export interface GridRun {
  market: GridMarket;
  settings: Settings;
  purpose: Purpose;
}

/** The earliest version that can hold these runs, so that older releases read all the files that they can. */
export function versionFor(runs: GridRun[]): number {
  const isNew = ({ market, settings }: GridRun) =>
    market.options?.answers || market.options?.sheet || formulasOf(settings).length || !targetOf(settings).isDefault;
  const hasNewModel = ({ settings: { model, segments, context } }: GridRun) =>
    modelOf(model).role === 'baseline' || model === 'craft-raw' || segments !== 'ratio' || context !== 'paper';
  return runs.some(isNew) || runs.some(hasNewModel) ? VERSION : 1;
}

/**
 * The file's distinct runs, in an order that depends on the file alone. Runs on equal markets share one `market`.
 * Throws an InputError that names the fault.
 */
export function readGrid(json: string, name: string): GridRun[] {
  try {
    const products = readParts(json).map(productOf);
    // Repeats count too, since finding them takes as long as listing them.
    const sizes = products.map(({ markets, regimes, lists }) =>
      lists.reduce((size, [, values]) => size * values.length, markets.length * regimes.length),
    );
    if (sum(sizes) > MOST_RUNS) {
      const problem = `The lists multiply out to over ${MOST_RUNS} runs, counting repeats.`;
      throw new InputError(`${problem} Shorten them, or split the file.`, 'over-limit');
    }
    return distinctRuns(products);
  } catch (error) {
    if (error instanceof RangeError) throw new InputError(`${name}: Its lists are nested too deeply.`, 'over-limit');
    const message = `${name}${error instanceof SyntaxError ? ' is not valid JSON' : ''}: ${messageOf(error)}`;
    throw isInputError(error) ? new InputError(message, error.code, error.options) : new InputError(message);
  }
}

function readParts(json: string): Part[] {
  if (countJsonValues(json) > MOST_JSON_VALUES)
    throw new InputError(`It holds over ${MOST_JSON_VALUES} values. Split the file.`, 'over-limit');
  const given = JSON.parse(json);
  if (given?.version > VERSION) {
    const problem = `Version ${given.version} is from a newer CRAFT Lab. This one reads up to ${VERSION}: update it.`;
    throw new InputError(problem, 'newer-format');
  }
  const { parts = [{}], ...top } = parseOrExplain(GridSchema, given);
  return parts.map((part) => ({ ...top, ...part, settings: { ...top.settings, ...part.settings } }));
}

function productOf({ markets, regimes, models, seeds, settings = {}, purpose = 'run' }: Part) {
  if (!markets) throw new InputError('It names no prices. Add "markets": ["USA.csv"].');
  const twice = Object.entries({ ...regimes?.[0], model: models, seed: seeds }).find(
    ([name, value]) => value && name in settings,
  );
  if (twice) throw new InputError(`${twice[0]} is given both under settings and by a list of its own. Keep one.`);
  const lists = Object.entries({ ...(models && { model: models }), ...settings, ...(seeds && { seed: seeds }) });
  return { markets, purpose, regimes: regimes ?? [{}], lists: lists.map(keepListWhole) };
}

/** Where a setting is itself a list, a plain list is one value of it. Only a list of lists makes several runs. */
function keepListWhole([name, values]: [string, unknown[]]): [string, unknown[]] {
  const isList = SettingsSchema.entries[name as keyof Settings].wrapped.type === 'array';
  return [name, isList && !values.some(Array.isArray) ? [values] : values];
}

function distinctRuns(products: ReturnType<typeof productOf>[]): GridRun[] {
  // Each market is written out once, however many parts share it, and its number stands in for the hash of its prices.
  const byText = new Map<string, { market: GridMarket; hash: string }>();
  const numbered = new Map(
    [...new Set(products.map(({ markets }) => markets))].flat().map((market) => {
      const text = JSON.stringify(market);
      if (!byText.has(text)) byText.set(text, { market, hash: `${byText.size}` });
      return [market, byText.get(text)!];
    }),
  );
  const runs = new Map<string, GridRun>();
  for (const { markets, purpose, regimes, lists } of products) {
    const choices = lists
      .reduce<object[]>(
        (all, [name, values]) => all.flatMap((some) => values.map((value) => ({ ...some, [name]: value }))),
        regimes,
      )
      .map((chosen) => essential(parseSettings(chosen)));
    for (const given of markets) {
      const { market, hash } = numbered.get(given)!;
      for (const settings of choices) {
        const identity = identityOf({ hash }, settings);
        if (runs.get(identity)?.purpose !== 'run') runs.set(identity, { market, settings, purpose });
      }
    }
  }
  return [...runs.values()];
}
