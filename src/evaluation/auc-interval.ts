// 95% intervals for an AUC, and for the difference between two. Each prediction's influence on the AUC is as in DeLong,
// DeLong and Clarke-Pearson (1988). Influences are summed by day, since the stocks of a day move together.
import type { Interval } from './bootstrap.ts';
import { callsOf, type Forecast } from './forecast.ts';
import { blockLength, leastDays, overlapOf } from './overlap.ts';
import { neweyWestError } from './significance.ts';

export interface Estimate {
  value: number;
  /** Null with too few days. */
  interval: Interval | null;
}

/** Both must predict the same stock-days. Null if all their labels are alike. */
export function compareAucs(a: Forecast, b: Forecast): Record<'a' | 'b' | 'difference', Estimate> | null {
  const [first, second] = [a, b].map(aucByDay);
  if (!first || !second) return null;
  const paired = first.influences.map((influence, day) => influence - second.influences[day]);
  return {
    a: estimate(first.auc, first.influences, overlapOf(a)),
    b: estimate(second.auc, second.influences, overlapOf(a)),
    difference: estimate(first.auc - second.auc, paired, overlapOf(a)),
  };
}

function aucByDay(forecast: Forecast) {
  const calls = callsOf(forecast).sort((x, y) => x.probability - y.probability);
  const positives = calls.filter((call) => call.wentUp).length;
  const negatives = calls.length - positives;
  if (!positives || !negatives) return null;

  // A call's share is that of the calls with the other label that it is rightly ordered against. A tie counts as half.
  const [shares, weights] = [0, 0].map(() => forecast.dates.map(() => 0));
  let auc = 0;
  for (let first = 0, end = 0, positivesBelow = 0; first < calls.length; first = end) {
    let tied = 0;
    while (calls[end]?.probability === calls[first].probability) tied += Number(calls[end++].wentUp);
    const ofPositive = (first - positivesBelow + (end - first - tied) / 2) / negatives;
    const ofNegative = 1 - (positivesBelow + tied / 2) / positives;
    for (const { day, wentUp } of calls.slice(first, end)) {
      shares[day] += wentUp ? ofPositive / positives : ofNegative / negatives;
      weights[day] += 1 / (wentUp ? positives : negatives);
    }
    auc += (tied * ofPositive) / positives;
    positivesBelow += tied;
  }
  return { auc, influences: shares.flatMap((share, day) => (weights[day] ? share - auc * weights[day] : [])) };
}

/** The critical value is Kiefer and Vogelsang's (2005), which allows for the standard error's own uncertainty. */
function estimate(value: number, influences: number[], overlap: number): Estimate {
  const days = influences.length;
  const lags = 3 * Math.max(overlap, blockLength(days, 1));
  if (days < Math.max(leastDays(1), 4 * overlap)) return { value, interval: null };
  const b = lags / days;
  const critical = 1.96 + 2.9694 * b + 0.416 * b ** 2 - 0.5324 * b ** 3;
  const margin = critical * days * (neweyWestError(influences, lags - 1) || 0);
  return { value, interval: [value - margin, value + margin] };
}
