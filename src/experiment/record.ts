// What a finished run leaves behind. It is plain data, and holds all that is needed to score it without its prices.
import * as v from 'valibot';
import { TARGET_NAMES } from '../targets/target.ts';
import { DateSchema, SettingsSchema } from './settings.ts';

const floats = v.custom<Float32Array>((input) => input instanceof Float32Array);
const doubles = v.custom<Float64Array>((input) => input instanceof Float64Array);
const flags = v.custom<Uint8Array>((input) => input instanceof Uint8Array);
const labels = v.custom<Int8Array>((input) => input instanceof Int8Array);
const count = v.pipe(v.number(), v.integer(), v.minValue(0));

const ForecastSchema = v.pipe(
  v.object({
    dates: v.pipe(v.array(DateSchema), v.nonEmpty()),
    symbols: v.pipe(v.array(v.string()), v.nonEmpty()),
    target: v.picklist(TARGET_NAMES),
    horizon: v.pipe(count, v.minValue(1)),
    probabilities: doubles,
    outcomes: doubles,
    labels,
    returns: doubles,
    tradable: flags,
    active: flags,
  }),
  v.check(({ dates, symbols, probabilities, outcomes, labels, returns, tradable, active }) =>
    [probabilities, outcomes, labels, returns, tradable, active].every(
      (grid) => grid.length === dates.length * symbols.length,
    ),
  ),
);

const FitSchema = v.object({
  /** It predicts from this date on, and learned only from earlier ones. */
  testFrom: DateSchema,
  /** Its codebook, scales and whatever else came from the training days. */
  learned: v.record(v.string(), v.union([floats, doubles])),
  weights: v.optional(floats),
});
export type Fit = v.InferOutput<typeof FitSchema>;

const PRICES_ID = {
  /** Of the closes, as they were read. */
  hash: v.string(),
  /** For a model that reads more than closes. */
  barsHash: v.optional(v.string()),
  /** Present if cleaning changed the prices, from this date on. */
  cleaned: v.optional(v.object({ from: DateSchema, hash: v.string() })),
};
/** What identifies prices. A name is only ever a label. */
export type PricesId = v.InferOutput<v.ObjectSchema<typeof PRICES_ID, undefined>>;

export const RunSchema = v.object({
  /** The version of the method that made it. */
  method: count,
  settings: SettingsSchema,
  data: v.object({
    name: v.string(),
    simulated: v.boolean(),
    ...PRICES_ID,
    stocks: count,
    from: DateSchema,
    to: DateSchema,
  }),
  backend: v.object({ name: v.picklist(['wasm', 'webgpu']), device: v.string(), reason: v.string() }),
  test: ForecastSchema,
  validation: v.object({ acc: v.number(), mcc: v.number() }),
  /** The scored days behind those scores. Release 0.1.0 did not keep them. */
  validationDays: v.optional(v.array(v.object({ date: DateSchema, tp: count, tn: count, fp: count, fn: count }))),
  /** Of the first fit. */
  training: v.optional(
    v.object({
      stepsPerEpoch: count,
      losses: floats,
      validationLosses: v.array(v.number()),
      movement: v.optional(v.object({ losses: floats, validationLosses: v.array(v.number()) })),
      movementWeight: v.optional(v.number()),
      noSkill: v.optional(v.object({ movement: v.number(), tokens: v.nullable(v.number()) })),
      keptEpoch: count,
      validationLoss: v.number(),
      stockDaysPerSecond: v.number(),
      threads: count,
    }),
  ),
  /** Step by step, and within a step member by member. */
  fits: v.pipe(v.array(FitSchema), v.nonEmpty()),
  meanSquaredDistance: v.nullable(v.number()),
  /** Of the first fit's codebook, on its training days. */
  tokenSummary: v.optional(v.object({ used: count, effective: v.number(), kept: v.array(v.number()) })),
  /** Of the first fit, for a regression or for trees. */
  explanation: v.optional(
    v.object({
      kind: v.picklist(['coefficients', 'importances']),
      features: v.array(v.object({ name: v.string(), value: v.number() })),
    }),
  ),
  notes: v.array(v.string()),
  /** Of each stage that was not cached, and `total`. */
  seconds: v.record(v.string(), v.number()),
});

export type Run = v.InferOutput<typeof RunSchema>;
