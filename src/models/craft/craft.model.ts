import * as v from 'valibot';
import { numberFrom, oneOf, wholeNumber } from '../../common/schemas.ts';
import { VOLATILITY_DAYS } from '../../features/segments.ts';
import { STEADY_DAYS } from '../../features/steady.ts';
import type { Model } from '../model.ts';
import {
  FEATURES,
  setting,
  TOKEN_SETTINGS,
  TRAINING_SETTINGS,
  WARM_UP_SETTINGS,
  warmUpDays,
  type ValuesOf,
} from '../settings.ts';

/** The defaults are the released code's. */
const SETTINGS = {
  ...TOKEN_SETTINGS,
  length: WARM_UP_SETTINGS.length,
  d: setting('Hidden size, d', 'the hidden size', v.optional(wholeNumber(4, 512), 64)),
  layers: setting('Layers', 'on the time axis', v.optional(wholeNumber(1, 8), 2)),
  heads: setting('Heads', 'of attention', v.optional(wholeNumber(1, 16), 2)),
  lambda: setting('Movement weight, λ', 'the weight of the movement loss', v.optional(numberFrom(0.001, 100), 0.1)),
  context: setting(
    'Global context',
    'whose tokens it averages; steady reads no tau and no rank',
    v.optional(oneOf(['paper', 'steady']), 'paper'),
  ),
  tau: setting('Temperature, τ', 'the temperature of the global context', v.optional(numberFrom(0.001, 1000), 1)),
  window: WARM_UP_SETTINGS.window,
  rank: setting('Embedding rank', 'the singular vectors in an embedding', v.optional(wholeNumber(1, 32), 10)),
  ...FEATURES,
  ...TRAINING_SETTINGS,
};
export type CraftSettings = ValuesOf<typeof SETTINGS>;

export const DEFAULT_CRAFT: CraftSettings = v.parse(v.object(SETTINGS), {});

/** The forward and backward pass for one stock-day, by the plain dense formulas. */
export function craftCost({ k, w, length, d, layers }: CraftSettings, stocks: number): number {
  const perRow = 2 * (w - 1) * d + layers * (12 * d * d + 2 * length * d) + d * k;
  return 6 * (length * perRow + 4 * d * d + 2 * stocks * d);
}

function lookBackOf(settings: CraftSettings): number {
  if (settings.features) return Infinity;
  // Steady neighbours date from the start of the month, up to 31 days earlier.
  const days = warmUpDays(settings) + (settings.context === 'steady' ? STEADY_DAYS.most + 31 : 0);
  return settings.segments === 'scaled' ? Math.max(days, VOLATILITY_DAYS + settings.length) : days;
}

const variant = (label: string, about: string, role: Model['role'] = 'ablation') =>
  ({
    label,
    about,
    role,
    settings: SETTINGS,
    ignores: ({ context }: CraftSettings) => (context === 'steady' ? ['tau', 'rank'] : []),
    seeded: true,
    threaded: true,
    inspectable: true,
    lookBack: lookBackOf,
    cost: craftCost,
    departures: () => ["Where not set here, CRAFT has the released code's defaults; the paper searched over them."],
  }) satisfies Model;

export const CRAFT = {
  craft: variant('CRAFT', 'Tokens, global context and attention on two axes', 'method'),
  'craft-cc': variant('CRAFT −CC', 'Raw segments in place of tokens, and no token loss'),
  'craft-gc': variant('CRAFT −GC', 'No global context'),
  'craft-sa': variant('CRAFT −SA', 'No attention across stocks'),
  'craft-raw': variant('CRAFT, raw inputs', 'Raw segments in place of tokens, with the token loss kept'),
};
