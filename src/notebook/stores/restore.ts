// Sets the page's controls back to those of a saved run.
import { isLongOnlyMarket } from '../../evaluation/backtest.ts';
import { askForPrices, isMadeOn } from '../../experiment/key.ts';
import type { Run } from '../../experiment/record.ts';
import { DEFAULT_SETTINGS } from '../../experiment/settings.ts';
import { periodOf } from '../../market/split.ts';
import { readsBars } from '../../models/catalogue.ts';
import type { SavedRun } from '../../services/storage.ts';
import { data } from './data.svelte.ts';
import { describe } from './markets.svelte.ts';
import { goTo } from './navigation.ts';
import { notify } from './notices.svelte.ts';
import { view } from './view.svelte.ts';

/** Whether the run was made on the prices on show, whose opens, highs, lows and volumes are read only for a model that needs them. */
export async function isMadeOnShown(run: Run): Promise<boolean> {
  const { shown } = data;
  if (shown?.hash !== run.data.hash) return false;
  return isMadeOn(run, readsBars(run.settings) ? await describe(shown.choice, true) : shown);
}

/** Shows a run on its own prices and period. If they do not open, it says why and returns false. */
export async function showOnOwnPrices({ id, run, data: choice }: SavedRun): Promise<boolean> {
  if (!(await data.reopen(run.data, choice))) return (goTo('data'), false);
  if (!(await isMadeOnShown(run))) return (notify(askForPrices(run)), false);
  Object.assign(view.settings, periodOf(run.settings));
  view.page.run = id;
  return true;
}

/** The settings come back even if the prices do not. */
export async function restoreRun(saved: SavedRun): Promise<void> {
  await showOnOwnPrices(saved);
  view.settings = { ...DEFAULT_SETTINGS, ...saved.run.settings };
}

/** Applies the trading settings that came in the run's bundle, if there were any. */
export function restoreTrading({ trading, run }: SavedRun): void {
  if (!trading) return;
  const isMarketDefault = trading.longOnly === isLongOnlyMarket(run.data.name);
  view.trading = { ...trading, longOnly: isMarketDefault ? undefined : trading.longOnly };
}
