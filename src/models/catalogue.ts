// Every model, in the order in which lists show them.
import { barFieldsOf } from '../formulas/formula.ts';
import type { TargetName } from '../targets/target.ts';
import { ALWAYS_UP } from './always-up.model.ts';
import { CLASSICAL } from './classical/classical.model.ts';
import { CRAFT } from './craft/craft.model.ts';
import { FORECASTERS } from './forecasters/forecasters.model.ts';
import { FORMULA } from './formula.model.ts';
import { MARKET_AWARE } from './market-aware/market-aware.model.ts';
import type { Model } from './model.ts';
import { RECURRENT } from './recurrent/recurrent.model.ts';
import { WARM_UP_SETTINGS, type ValuesOf } from './settings.ts';
import { SMOOTHED } from './smoothed/smoothed.model.ts';
import { TABULAR } from './tabular/tabular.model.ts';

const CATALOGUE = {
  ...CRAFT,
  ...RECURRENT,
  ...FORECASTERS,
  ...MARKET_AWARE,
  ...SMOOTHED,
  ...CLASSICAL,
  ...TABULAR,
  ...FORMULA,
  ...ALWAYS_UP,
};

export type ModelName = keyof typeof CATALOGUE;

export const MODEL_NAMES = Object.keys(CATALOGUE) as ModelName[];

export function modelOf(name: ModelName): Model {
  return CATALOGUE[name];
}

export function readsSetting(name: ModelName, setting: string): boolean {
  return setting in WARM_UP_SETTINGS || setting in modelOf(name).settings;
}

/** The same, given a run's other settings: a regression reads k only if its inputs are tokens. */
export function runReads(settings: ModelSpec, setting: string): boolean {
  return readsSetting(settings.model, setting) && !modelOf(settings.model).ignores?.(settings).includes(setting);
}

export function answersTarget(name: ModelName, target: TargetName): boolean {
  return modelOf(name).targets?.includes(target) ?? true;
}

type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The settings of all models together, since flags and links have one list of names. */
export const MODEL_SETTINGS: AllOf<(typeof CATALOGUE)[ModelName]['settings']> = Object.assign(
  {},
  ...MODEL_NAMES.map((name) => modelOf(name).settings),
);

/** Plain data, from which any thread can build the same model. */
export type ModelSpec = ValuesOf<typeof MODEL_SETTINGS> & { model: ModelName };

/** The formulas that a run reads. */
export function formulasOf(settings: ModelSpec): string[] {
  return (['formula', 'features'] as const).flatMap(
    (name) => (readsSetting(settings.model, name) && settings[name]) || [],
  );
}

/** Whether a run reads opens, highs, lows or volumes, which must then be loaded, and enter its key. */
export function readsBars(settings: ModelSpec): boolean {
  const model = modelOf(settings.model);
  return model.readsBars?.(settings) || barFieldsOf(formulasOf(settings).join()).length > 0;
}
