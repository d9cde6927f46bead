// Names for periods, including the one that an earlier method used for the recent regime.
import { DATE_PRESETS, periodOf, REGIMES, type Period } from '../../market/split.ts';

const RECENT_IN_METHOD_1 = {
  ...REGIMES.recent,
  label: `${REGIMES.recent.label}, with release 0.1.0's 6-month validation`,
  validationMonths: 6,
};

export function periodKey(period: Period): string {
  return Object.values(periodOf(period)).join(' ');
}

/** The name of a regime or a preset, or else the dates. */
export function describePeriod(period: Period): string {
  const named = [...Object.values(REGIMES), ...Object.values(DATE_PRESETS), RECENT_IN_METHOD_1];
  const label = named.find((each) => periodKey(each) === periodKey(period))?.label;
  return label ?? `${period.testFrom} to ${period.testTo}, ${period.validationMonths}-month validation`;
}

/** One of today's periods, as a version of the method defined it. */
export function periodInMethod(period: Period, method: number): Period {
  return periodOf(method === 1 && periodKey(period) === periodKey(REGIMES.recent) ? RECENT_IN_METHOD_1 : period);
}
