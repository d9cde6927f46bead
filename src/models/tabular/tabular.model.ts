// The simple models that a network should beat. Their code is loaded when one is fitted.
import * as v from 'valibot';
import { numberFrom, oneOf, wholeNumber } from '../../common/schemas.ts';
import { VOLATILITY_DAYS } from '../../features/segments.ts';
import type { Model } from '../model.ts';
import { FEATURES, setting, TOKEN_SETTINGS, type ValuesOf, type WarmUpSettings } from '../settings.ts';
import type { Study } from '../study.ts';

const INPUTS = {
  inputs: setting(
    'Inputs',
    'what the regression and the trees read',
    v.optional(oneOf(['basic', 'segments', 'tokens', 'alpha158']), 'basic'),
  ),
  ...TOKEN_SETTINGS,
  ...FEATURES,
};
export type InputSettings = ValuesOf<typeof INPUTS>;

const LOGISTIC = {
  ...INPUTS,
  penalty: setting('L2 penalty', "on the regression's coefficients", v.optional(numberFrom(0.1, 1e9), 1)),
};
export type LogisticSettings = ValuesOf<typeof LOGISTIC>;

const BOOSTING = {
  trees: setting('Trees', 'the rounds of boosting', v.optional(wholeNumber(1, 2000), 60)),
  leaves: setting('Leaves', 'the most in a tree', v.optional(wholeNumber(2, 127), 15)),
  shrinkage: setting('Shrinkage', "the trees' learning rate", v.optional(numberFrom(0.001, 1), 0.1)),
  leafSamples: setting('Samples in a leaf', 'the fewest in a leaf', v.optional(wholeNumber(1, 1_000_000), 20)),
};
export type Boosting = ValuesOf<typeof BOOSTING>;
export type TreeSettings = InputSettings & Boosting;

/** No input of ours reads further back than the trailing volatility of daily returns. */
const lookBack = () => VOLATILITY_DAYS + 1;

type Given = InputSettings & WarmUpSettings;

const ON_A_TABLE = {
  role: 'baseline',
  readsBars: ({ inputs }: Given) => inputs === 'alpha158',
  ignores: ({ inputs }: Given) => (inputs === 'tokens' ? [] : inputs === 'segments' ? ['k'] : ['k', 'w', 'segments']),
  lookBack: ({ features }: Given) => (features ? Infinity : lookBack()),
} as const;

const fitBy =
  <Own>(load: () => Promise<{ fit(study: Study<Own>): ReturnType<NonNullable<Model['fit']>> }>) =>
  async (study: Study<Own>) =>
    (await load()).fit(study);

export const TABULAR = {
  logistic: {
    ...ON_A_TABLE,
    label: 'Logistic regression',
    about: 'A weighted sum of features, with an L2 penalty',
    settings: LOGISTIC,
    fit: fitBy(() => import('./logistic.ts')),
  },
  trees: {
    ...ON_A_TABLE,
    label: 'Boosted trees',
    about: 'Gradient-boosted trees, grown as LightGBM grows them',
    settings: { ...INPUTS, ...BOOSTING },
    fit: fitBy(() => import('./trees.ts')),
  },
  'token-table': {
    label: 'Token table',
    about: "How often the label was true after today's token",
    role: 'baseline',
    settings: TOKEN_SETTINGS,
    lookBack,
    fit: fitBy(() => import('./token-table.ts')),
  },
  har: {
    label: 'HAR',
    about: 'A regression on the volatility of the last day, week and month',
    role: 'baseline',
    settings: {},
    targets: ['volatile'],
    lookBack,
    fit: fitBy(() => import('./har.ts')),
  },
} satisfies Record<string, Model>;
