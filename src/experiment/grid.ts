// An experiment file: lists of markets, regimes, models, seeds and settings, which multiply out into runs.
import * as v from 'valibot';
import { InputError, messageOf } from '../common/errors.ts';
import { DEFAULT_SIMULATION } from '../market/simulate.ts';
import { periodOf, REGIMES, type Regime } from '../market/split.ts';
import { MODEL_NAMES } from '../models/catalogue.ts';
import { numberFrom, oneOf, wholeNumber } from '../common/schemas.ts';
import { PurposeSchema, type Purpose } from './bundle.ts';
import { identityOf } from './key.ts';
import { DateSchema, essential, parseOrExplain, parseSettings, SettingsSchema, type Settings } from './settings.ts';

export const GRID_VERSION = 1;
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
    v.array(item),
    v.nonEmpty('must list something'),
  );

const ReadOptionsSchema = v.partial(
  fields({
    stocks: v.array(text, 'must be a list'),
    exclude: v.array(text, 'must be a list'),
    from: DateSchema,
    to: DateSchema,
    sectors: text,
    index: text,
    indexSymbol: text,
    dateColumn: text,
    symbolColumn: text,
    closeColumn: text,
    wide: v.boolean('must be true or false'),
    oneStock: v.boolean('must be true or false'),
    dateOrder: oneOf(['dmy', 'mdy', 'ymd']),
    decimal: oneOf(['point', 'comma']),
    lateStamps: oneOf(['same-day', 'next-day']),
    encoding: text,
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

const PART = {
  purpose: v.optional(PurposeSchema),
  markets: v.optional(list(MarketSchema)),
  regimes: v.optional(list(v.lazy((input) => (typeof input === 'string' ? RegimeSchema : PeriodSchema)))),
  models: v.optional(list(oneOf(MODEL_NAMES))),
  seeds: v.optional(list(SettingsSchema.entries.seed)),
  settings: v.optional(v.record(v.string(), list(v.unknown()), 'must be an object')),
};

/** Each of `parts` is a product of its own, and takes what it does not say from the top level. */
const GridSchema = fields({
  version: v.literal(GRID_VERSION, `must be ${GRID_VERSION}`),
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

/** The file's distinct runs, in an order that depends on the file alone. Throws an InputError that names the fault. */
export function readGrid(json: string, name: string): GridRun[] {
  try {
    const given = JSON.parse(json);
    if (given?.version > GRID_VERSION) {
      throw new Error(`Version ${given.version} is from a newer CRAFT Lab. This one reads ${GRID_VERSION}: update it.`);
    }
    const { parts = [{}], ...top } = parseOrExplain(GridSchema, given);
    const runs = new Map<string, GridRun>();
    for (const part of parts) {
      for (const run of multiply({ ...top, ...part, settings: { ...top.settings, ...part.settings } }, runs.size)) {
        const identity = identityOf({ hash: JSON.stringify(run.market) }, run.settings);
        if (runs.get(identity)?.purpose !== 'run') runs.set(identity, run);
      }
    }
    return [...runs.values()];
  } catch (error) {
    throw new InputError(`${name}${error instanceof SyntaxError ? ' is not valid JSON' : ''}: ${messageOf(error)}`);
  }
}

function multiply({ markets, regimes, models, seeds, settings = {}, purpose = 'run' }: Part, before: number) {
  if (!markets) throw new Error('It names no prices. Add "markets": ["USA.csv"].');
  const named = (name: string, values?: unknown[]) => values?.map((value) => ({ [name]: value }));
  const axes: object[][] = [
    regimes,
    named('model', models),
    ...Object.entries(settings).map(([name, values]) => named(name, values)),
    named('seed', seeds),
  ].filter((axis) => axis !== undefined);

  const names = axes.flatMap(([first]) => Object.keys(first));
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw new Error(`${twice} is given both under settings and by a list of its own. Keep one.`);
  if (before + axes.reduce((count, axis) => count * axis.length, markets.length) > MOST_RUNS)
    throw new Error(`The lists multiply out to over ${MOST_RUNS} runs. Shorten them, or split the file.`);

  const product = axes
    .reduce((all, axis) => all.flatMap((some) => axis.map((more) => ({ ...some, ...more }))), [{}])
    .map((chosen) => essential(parseSettings(chosen)));
  return markets.flatMap((market) => product.map((settings): GridRun => ({ market, settings, purpose })));
}
