// A formula's value as a prediction: P = sigmoid(intercept + slope · atan((value − median)/spread)). The arctangent keeps
// a few extreme values from deciding the fit. The slope is positive, so the probabilities rank stocks as the formula does.
import * as v from 'valibot';
import { medianInPlace } from '../common/median.ts';
import { InputError } from '../common/errors.ts';
import type { Model } from './model.ts';
import { FormulaSchema, setting, type ValuesOf } from './settings.ts';
import type { Study } from './study.ts';

const SETTINGS = {
  formula: setting(
    'Formula',
    "a score in Qlib's language, higher where the label is likelier",
    v.optional(FormulaSchema, 'Mean($close, 5) / $close - 1'),
  ),
};

/** The least slope leaves every probability within 0.0001 of the training days' base rate. */
const [LEAST_SLOPE, MOST_SLOPE] = [1e-4, 10];
const NEWTON_STEPS = 50;

const sigmoid = (logit: number) => 1 / (1 + Math.exp(-logit));
/** A missing value counts as the median. */
const squash = (value: number, median: number, spread: number) => Math.atan((value - median) / spread) || 0;

/** [median, spread, intercept, slope], by maximum likelihood. */
export function calibrate(values: Float64Array, labels: ArrayLike<number>): Float64Array {
  const known = values.filter((value) => !Number.isNaN(value));
  if (!known.length) throw new InputError('The formula has no value on any training day.');
  const median = medianInPlace(known);
  const spread = 3 * medianInPlace(known.map((value) => Math.abs(value - median)).filter(Boolean)) || 1;
  const x = values.map((value) => squash(value, median, spread));

  let [intercept, slope] = [0, LEAST_SLOPE];
  for (let step = 0, moved = 1; step < NEWTON_STEPS && moved > 1e-10; step++) {
    // The gradient and the Hessian, whose diagonal starts at 1 so that a constant formula has an answer too.
    let [ga, gb, haa, hab, hbb] = [0, 0, 1, 0, 1];
    for (let i = 0; i < x.length; i++) {
      const p = sigmoid(intercept + slope * x[i]);
      ga += labels[i] - p;
      gb += (labels[i] - p) * x[i];
      haa += p * (1 - p);
      hab += p * (1 - p) * x[i];
      hbb += p * (1 - p) * x[i] * x[i];
    }
    const next = Math.min(MOST_SLOPE, Math.max(LEAST_SLOPE, slope + (haa * gb - hab * ga) / (haa * hbb - hab * hab)));
    const shift = (ga - hab * (next - slope)) / haa;
    [moved, intercept, slope] = [Math.abs(shift) + Math.abs(next - slope), intercept + shift, next];
  }
  return Float64Array.of(median, spread, intercept, slope);
}

async function fit(study: Study<ValuesOf<typeof SETTINGS>>) {
  const { history, labels, settings, notes } = study;
  const { formulaValues } = await import('../formulas/columns.ts');
  const values = await study.stage('formula', [settings.formula], () => formulaValues(history, settings.formula));
  const [median, spread, intercept, slope] = await study.learn('calibration', () => {
    const cells = study.trainingCells().filter((cell) => labels[cell] >= 0);
    return calibrate(
      Float64Array.from(cells, (cell) => values[cell]),
      cells.map((cell) => labels[cell]),
    );
  });
  if (slope === LEAST_SLOPE) {
    notes.push(
      "On the training days a higher value of the formula did not make the label likelier, so the probabilities keep its order but stay at those days' base rate. Its negative may do better.",
    );
  }
  const missing = 'Where the formula has no value, its median over the training days stands in.';
  return (cell: number) => {
    if (Number.isNaN(values[cell]) && !notes.includes(missing)) notes.push(missing);
    return sigmoid(intercept + slope * squash(values[cell], median, spread));
  };
}

export const FORMULA = {
  formula: {
    label: 'Formula',
    about: 'Your own score, turned into a probability on the training days',
    role: 'baseline',
    settings: SETTINGS,
    fit,
  } satisfies Model,
};
