import { mean, range } from '../common/arrays.ts';

const DAY_MS = 86_400_000;
const STOCK_DAYS_A_YEAR = 252;

/** With fewer dates than this, gaps of up to `LONG_WEEKEND` days are taken for holidays in daily prices. */
const FEW_DATES = 10;
const LONG_WEEKEND = 5;

/**
 * The periods in a year, from the spacing of a calendar's dates. Daily prices from an exchange that opens five days a week
 * have 252, whatever its holidays.
 */
export function periodsAYear(dates: string[]): number {
  const times = dates.map((date) => Date.parse(date));
  const gaps = times.slice(1).map((time, day) => (time - times[day]) / DAY_MS);
  const usualGap = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1] ?? 1;
  if (usualGap > (dates.length < FEW_DATES ? LONG_WEEKEND : 1)) {
    if (usualGap >= 6 && usualGap <= 8) return 52;
    if (usualGap >= 27 && usualGap <= 35) return 12;
    const periods = 365.25 / mean(gaps);
    return periods < 1 ? periods : Math.round(periods);
  }

  const counts = range(0, 7).map((weekday) => times.filter((time) => new Date(time).getUTCDay() === weekday).length);
  const open = counts.map((count) => count >= Math.max(1, ...counts) / 2);
  if (open[0] && open[6] && open[5]) return 365;
  return open.filter(Boolean).length === 6 ? Math.round((STOCK_DAYS_A_YEAR * 6) / 5) : STOCK_DAYS_A_YEAR;
}
