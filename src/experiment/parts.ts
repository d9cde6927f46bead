// A run is one fit, or several: one for each step of a walk forward, times each member of an ensemble.
import { range } from '../common/arrays.ts';
import { InputError } from '../common/errors.ts';
import type { Forecast } from '../evaluation/forecast.ts';
import { addMonths } from '../market/split.ts';
import type { Fit } from './record.ts';
import type { Settings } from './settings.ts';

const MOST_FITS = 500;

/** For each step in turn, the settings of each member. A step with no trading day is left out. */
export function planParts(dates: string[], settings: Settings): Settings[][] {
  const { testFrom, testTo, refitMonths, ensemble, seed } = settings;
  const periods = refitMonths ? [] : [{ testFrom, testTo }];
  const last = [testTo, dates.at(-1)!].sort()[0];
  for (let step = 0; refitMonths && addMonths(testFrom, step * refitMonths) <= last; step++) {
    const [from, next] = [step, step + 1].map((steps) => addMonths(testFrom, steps * refitMonths));
    const to = dates.findLast((date) => date < next && date <= testTo);
    if (to && to >= from) periods.push({ testFrom: from, testTo: to });
  }
  if (periods.length * ensemble > MOST_FITS) {
    throw new InputError(
      `This run would need ${periods.length * ensemble} fits, and the limit is ${MOST_FITS}. Refit less often, or use a smaller ensemble.`,
    );
  }
  // Ensembles with different seeds share no member.
  const members = range(0, ensemble).map((member) => ({ seed: seed * ensemble + member }));
  return (periods.length ? periods : [{ testFrom, testTo }]).map((period) =>
    members.map((member) => ({ ...settings, ...period, ...member })),
  );
}

/** The members that predict a date: those of the last step to begin by then. */
export function fitsFor(fits: Fit[], date: string): Fit[] {
  const { testFrom } = fits.findLast((fit) => fit.testFrom <= date) ?? fits[0];
  return fits.filter((fit) => fit.testFrom === testFrom);
}

export function meanOf(members: Float64Array[]): Float64Array {
  return members[0].map((_, i) => members.reduce((total, member) => total + member[i], 0) / members.length);
}

export function averageForecasts(members: Forecast[]): Forecast {
  return { ...members[0], probabilities: meanOf(members.map(({ probabilities }) => probabilities)) };
}
