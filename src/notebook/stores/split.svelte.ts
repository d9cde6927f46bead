import { parseSettings } from '../../experiment/settings.ts';
import { periodOf, proposePeriod, splitDays, splitProblem, type Period, type Split } from '../../market/split.ts';
import { warmUpDays } from '../../models/settings.ts';
import { data } from './data.svelte.ts';
import { Failure } from './failure.ts';
import { attempt, view } from './view.svelte.ts';

/** The settings that decide the split. */
export function splitSettings() {
  const { window, length, trainMonths } = view.settings;
  return { ...periodOf(view.settings), window, length, trainMonths };
}

const current = $derived.by((): { days?: Split; problem?: Failure; proposal?: Period } => {
  const { market } = data.shown!;
  const { value: settings, problem } = attempt(() =>
    parseSettings({ ...splitSettings(), horizon: view.settings.horizon, w: 2, rank: 1 }),
  );
  if (!settings) return { problem };
  const warmUp = warmUpDays(settings);
  const { value: days, problem: refusal } = attempt(() => splitDays(market, settings, warmUp));
  const proposal = days ? undefined : proposePeriod(market, warmUp, settings.horizon);
  return { days, proposal, problem: proposal ? new Failure(splitProblem(market, settings, warmUp)) : refusal };
});

/** How the settings split the market on show, or why they cannot, with a period that would fit. */
export const currentSplit = () => current;
