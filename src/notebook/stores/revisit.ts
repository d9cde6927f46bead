import { periodOf } from '../../market/split.ts';
import { goTo } from './navigation.ts';
import { data } from './data.svelte.ts';
import type { SavedRun } from '../../services/storage.ts';
import { view } from './view.svelte.ts';

/** A bundle does not say where its prices are. */
export function canRevisit(saved: SavedRun): boolean {
  return !!saved.data || saved.run.data.hash === data.shown?.hash;
}

/** Shows a run on its own prices and period, or else goes to the reason why they did not open. */
export async function revisit({ id, run, data: choice }: SavedRun): Promise<boolean> {
  if (run.data.hash !== data.shown?.hash && !(await data.open(choice!))) return (goTo('data'), false);
  Object.assign(view.settings, periodOf(run.settings));
  Object.assign(view.page, { run: id, compareRegimes: [], compareShown: undefined });
  return true;
}
