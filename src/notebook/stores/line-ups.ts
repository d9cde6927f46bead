// What the Compare section's controls stand for.
import { describePeriod } from '../../analysis/compare/table.ts';
import { DATE_PRESETS, periodOf, REGIMES, type Period } from '../../market/split.ts';
import { modelOf, MODEL_NAMES, type ModelName } from '../../models/catalogue.ts';
import type { Model } from '../../models/model.ts';
import { describe } from './markets.svelte.ts';
import { view } from './view.svelte.ts';
import type { Prices } from '../../services/wanted.ts';

export const inRoles = (...roles: Model['role'][]) => MODEL_NAMES.filter((name) => roles.includes(modelOf(name).role));

export const LINE_UPS: Record<string, ModelName[]> = {
  'A quick five': ['craft', 'lstm', 'arma', 'momentum', 'reversal'],
  "The paper's 18": inRoles('method', 'competitor'),
  'CRAFT and its ablations': inRoles('method', 'ablation'),
  'All 21': inRoles('method', 'ablation', 'competitor'),
};

/** In the catalogue's order. Always-up is left out, since every table has it. */
export function chosenModels(): ModelName[] {
  const asked = view.page.compareModels ?? LINE_UPS['A quick five'];
  return LINE_UPS['All 21'].filter((name) => asked.includes(name));
}

export interface PeriodChoice extends Period {
  id: string;
  label: string;
  trainFrom?: string;
  chosen: boolean;
}

/** The regimes and presets, after the Data section's period if that is none of them. That one is the default. */
export function periodChoices(): PeriodChoice[] {
  const label = describePeriod(view.settings);
  const named = Object.entries({ ...REGIMES, ...DATE_PRESETS }).map(([id, period]) => ({ id, ...period }));
  const own = { id: 'current', label: "The Data section's period", ...periodOf(view.settings) };
  const current = named.find((period) => period.label === label) ?? own;
  const all = current === own ? [own, ...named] : named;
  const ticked = view.page.compareRegimes.map((id) => (id === own.id ? current.id : id));
  const ids = all.some(({ id }) => ticked.includes(id)) ? ticked : [current.id];
  return all.map((period) => ({ ...period, chosen: ids.includes(period.id) }));
}

/** Training takes every day before validation, so a preset drops the prices from before its first day. */
export async function pricesFrom(prices: Prices, from?: string): Promise<Prices> {
  const cut = from && prices.dates[0] < from && from < prices.dates.at(-1)!;
  const { choice, hash, cleaned, name, dates, symbols } = cut ? await describe({ ...prices.choice, from }) : prices;
  return { choice, hash, cleaned, name, dates, symbols };
}

export const WHY_PRESETS =
  "AAAI24 and CIKM24 are only date presets, laid over prices that you bring: the CSI 300's for the first, and the " +
  "S&P 500's for the second. Those benchmarks' own files are Python pickles of normalised features with five-day " +
  'labels. They hold no closes, so they can feed neither CRAFT nor a backtest, and the paper does not say where its ' +
  'prices for them came from. Both train from 2008 where the prices reach that far, and test from July 2020 to the ' +
  'end of 2022 or 2023.';
