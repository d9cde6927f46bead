// The models and periods that are ticked in the Compare section.
import { describePeriod } from '../../../analysis/compare/periods.ts';
import { DATE_PRESETS, periodOf, REGIMES, type Period } from '../../../market/split.ts';
import { modelOf, MODEL_NAMES, type ModelName } from '../../../models/catalogue.ts';
import type { Model } from '../../../models/model.ts';
import { view } from '../../stores/view.svelte.ts';
import { link } from '../../stores/compare-link.ts';

export const inRoles = (...roles: Model['role'][]) => MODEL_NAMES.filter((name) => roles.includes(modelOf(name).role));

export const LINE_UPS: Record<string, ModelName[]> = {
  'A quick five': ['craft', 'lstm', 'arma', 'momentum', 'reversal'],
  "The paper's 18": inRoles('method', 'competitor'),
  'CRAFT and its ablations': inRoles('method', 'ablation'),
  'CRAFT and simple baselines': ['craft', 'logistic', 'trees', 'token-table'],
  'The 18 and the ablations': inRoles('method', 'ablation', 'competitor'),
};

/** In the catalogue's order. Always-up is left out, since every table has it. */
export function chosenModels(): ModelName[] {
  const asked = link.compareModels ?? LINE_UPS['A quick five'];
  return inRoles('method', 'ablation', 'competitor', 'baseline').filter((name) => asked.includes(name));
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
  const ticked = link.compareRegimes.map((id) => (id === own.id ? current.id : id));
  const ids = all.some(({ id }) => ticked.includes(id)) ? ticked : [current.id];
  return all.map((period) => ({ ...period, chosen: ids.includes(period.id) }));
}
