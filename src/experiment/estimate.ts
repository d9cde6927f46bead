// How long a run will take, before it starts.
import { sum } from '../common/arrays.ts';
import type { Market } from '../market/market.ts';
import { splitDays } from '../market/split.ts';
import { entryOf } from '../models/catalogue.ts';
import { warmUpDays } from '../models/settings.ts';
import { fastRecipe } from '../training/recipes.ts';
import { planParts } from './parts.ts';
import { DEFAULT_SETTINGS, essential, type Settings } from './settings.ts';

const PAPER_EPOCHS = 200;

/** CRAFT's forward and backward pass for one stock-day, by the plain dense formulas. */
export function flopsPerSample({ k, w, length, d, layers }: Settings, stocks: number): number {
  const perRow = 2 * (w - 1) * d + layers * (12 * d * d + 2 * length * d) + d * k;
  return 6 * (length * perRow + 4 * d * d + 2 * stocks * d);
}

/** In floating-point operations. A paper recipe may stop early, so its figure is a ceiling. Throws if the split does not fit. */
export function estimateWork(market: Pick<Market, 'dates' | 'symbols'>, settings: Settings): number {
  return sum(
    planParts(market.dates, essential(settings)).flatMap((members) => members.length * workOfFit(market, members[0])),
  );
}

function workOfFit(market: Pick<Market, 'dates' | 'symbols'>, settings: Settings): number {
  const { kind, cost } = entryOf(settings.model);
  const stocks = market.symbols.length;
  const split = splitDays(market, settings, warmUpDays(settings));
  if (kind === 'rule') return 0;
  const days = split.validation - split.train;
  const epochs =
    settings.epochs ??
    (settings.recipe === 'paper' ? PAPER_EPOCHS : fastRecipe({ days, samples: days * stocks }).epochs);
  const perSample =
    kind === 'craft'
      ? flopsPerSample(settings, stocks)
      : (cost?.[settings.size] ?? 1) * flopsPerSample(DEFAULT_SETTINGS, stocks);
  const predicted = (epochs * (split.test - split.validation) + split.end - split.validation) / 3;
  return perSample * stocks * (epochs * days + predicted);
}
