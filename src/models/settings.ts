// Settings that several models share. A model's other settings are declared in its own file.
import * as v from 'valibot';
import { messageOf } from '../common/errors.ts';
import { numberFrom, oneOf, wholeNumber } from '../common/schemas.ts';
import { SEGMENT_KINDS } from '../features/segments.ts';
import { parseFormula } from '../formulas/parse.ts';

/** A schema, from which the page's field and the command line's flag are made. */
export type Setting = v.OptionalSchema<v.GenericSchema, unknown> & { label: string; help: string };

export type ValuesOf<Settings extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Settings, undefined>>;

export function setting<Schema extends v.GenericSchema>(label: string, help: string, schema: Schema) {
  return { ...schema, label, help };
}

/** The values that a setting may take, if it is a choice. */
export function choicesOf({ wrapped }: Setting): string[] | undefined {
  return 'options' in wrapped ? (wrapped.options as string[]) : undefined;
}

/** These two decide which stocks are active, so every model reads them. */
export const WARM_UP_SETTINGS = {
  length: setting('Sequence days, L', 'L, the days in a sequence', v.optional(wholeNumber(1, 60), 10)),
  window: setting('Correlation days', 'the days in each correlation matrix', v.optional(wholeNumber(5, 120), 60)),
};
export type WarmUpSettings = ValuesOf<typeof WARM_UP_SETTINGS>;

/** The days of history that a stock needs before any model predicts it, so that all are scored on the same cells. */
export function warmUpDays({ window, length }: WarmUpSettings): number {
  return window + length;
}

export const TOKEN_SETTINGS = {
  k: setting('Tokens, k', 'the number of tokens', v.optional(wholeNumber(2, 1000), 200)),
  w: setting('Segment days, w', 'the days in a segment', v.optional(wholeNumber(2, 60), 10)),
  segments: setting(
    'Segments',
    'price ratios, daily returns, or daily returns over trailing volatility',
    v.optional(oneOf(SEGMENT_KINDS), 'ratio'),
  ),
};
export type TokenSettings = ValuesOf<typeof TOKEN_SETTINGS>;

/** Gives the standard spelling, so that spaces and brackets make no difference to a run's key. */
export const FormulaSchema = v.pipe(
  v.string('must be text'),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      return parseFormula(dataset.value).text;
    } catch (error) {
      return (addIssue({ message: messageOf(error) }), NEVER);
    }
  }),
);

const MOST_FEATURES = 200;

export const FEATURES = {
  features: setting(
    'Features',
    "a formula in Qlib's language, as a further input",
    v.optional(
      v.pipe(
        v.array(FormulaSchema, 'must be a list of formulas'),
        v.maxLength(MOST_FEATURES, `must be at most ${MOST_FEATURES} formulas`),
        v.transform((texts) => (texts.length ? [...new Set(texts)] : undefined)),
      ),
    ),
  ),
};
export type FeatureSettings = ValuesOf<typeof FEATURES>;

const OVERRIDE = "in place of the recipe's";

/** What every network reads. Those without a default come from the recipe. */
export const TRAINING_SETTINGS = {
  recipe: setting('Recipe', 'how the network is trained', v.optional(oneOf(['fast', 'paper']), 'fast')),
  seed: setting('Seed', 'for the start values, the shuffling and dropout', v.optional(wholeNumber(0, 2 ** 31 - 1), 0)),
  ensemble: setting(
    'Ensemble of',
    'average this many networks, each from its own seed',
    v.optional(wholeNumber(1, 50), 1),
  ),
  epochs: setting('Epochs', OVERRIDE, v.optional(wholeNumber(1, 10_000))),
  learningRate: setting('Learning rate', OVERRIDE, v.optional(numberFrom(1e-8, 1e30))),
  batchDays: setting('Days in a batch', OVERRIDE, v.optional(wholeNumber(1, 256))),
  dropout: setting('Dropout', OVERRIDE, v.optional(numberFrom(0, 0.9))),
};
export type TrainingSettings = ValuesOf<typeof TRAINING_SETTINGS>;
