// How long a run will take, before it starts.
import { sum } from '../common/arrays.ts';
import type { Market } from '../market/market.ts';
import { splitDays } from '../market/split.ts';
import { modelOf } from '../models/catalogue.ts';
import { warmUpDays } from '../models/settings.ts';
import { fastRecipe } from '../training/recipes.ts';
import { planParts } from './parts.ts';
import { essential, type Settings } from './settings.ts';

const PAPER_EPOCHS = 200;

/** In floating-point operations. A paper recipe may stop early, so its figure is a ceiling. Throws if the split does not fit. */
export function estimateWork(market: Pick<Market, 'dates' | 'symbols'>, settings: Settings): number {
  return sum(
    planParts(market.dates, essential(settings)).flatMap((members) => members.length * workOfFit(market, members[0])),
  );
}

function workOfFit(market: Pick<Market, 'dates' | 'symbols'>, settings: Settings): number {
  const { cost } = modelOf(settings.model);
  const stocks = market.symbols.length;
  const split = splitDays(market, settings, warmUpDays(settings));
  if (!cost) return 0;
  const days = split.validation - split.train;
  const samples = stocks * days;
  const usual =
    settings.recipe === 'paper' ? { epochs: PAPER_EPOCHS, epochSamples: samples } : fastRecipe({ days, samples });
  const epochs = settings.epochs ?? usual.epochs;
  const predicted = (epochs * (split.test - split.validation) + split.end - split.validation) / 3;
  return cost(settings, stocks) * (epochs * usual.epochSamples + stocks * predicted);
}
