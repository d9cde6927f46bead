// Names for periods, including the one that an earlier method used for the recent regime.
import { RECENT_IN_METHOD_1 } from '../../experiment/method.ts';
import { DATE_PRESETS, periodOf, REGIMES, type Period } from '../../market/split.ts';

export function periodKey(period: Period): string {
  return Object.values(periodOf(period)).join(' ');
}

/** The name of a regime or a preset, or else the dates. */
export function describePeriod(period: Period): string {
  const named = [...Object.values(REGIMES), ...Object.values(DATE_PRESETS), RECENT_IN_METHOD_1];
  const label = named.find((each) => periodKey(each) === periodKey(period))?.label;
  return label ?? `${period.testFrom} to ${period.testTo}, ${period.validationMonths}-month validation`;
}
