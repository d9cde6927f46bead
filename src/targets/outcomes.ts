// What happens after each close, as [D, N] values that are NaN where it is not known. An outcome needs the stock's price
// at both ends of the horizon, and a halt between them does not matter.
import { medianInPlace } from '../common/median.ts';
import type { History } from '../market/history.ts';

/** The days whose mean absolute return is a stock's usual one. */
export const USUAL_DAYS = 60;

/** Means that are equal may differ by this share. */
const ROUNDING = 1e-10;

export interface Span {
  /** Predictions are made at the closes of the days `from` up to `to`. */
  from: number;
  to: number;
  horizon: number;
  /** The days of history after which a stock is active. */
  warmUp: number;
}

export function returnsAhead({ market: { closes }, stocks }: History, { from, to, horizon }: Span): Float64Array {
  return closes.slice(from * stocks, to * stocks).map((close, i) => closes[(from + horizon) * stocks + i] / close - 1);
}

/** The return less the median of the active stocks that have one. */
export function excessReturns(history: History, span: Span): Float64Array {
  const { stocks } = history;
  const returns = returnsAhead(history, span);
  for (let day = span.from; day < span.to; day++) {
    const row = returns.subarray((day - span.from) * stocks, (day - span.from + 1) * stocks);
    const median = medianOfActive(history, day, span.warmUp, (cell) => row[cell % stocks]);
    for (let stock = 0; stock < stocks; stock++) row[stock] -= median;
  }
  return returns;
}

/** Over a day's active stocks, leaving out any whose value is NaN. */
export function medianOfActive(history: History, day: number, warmUp: number, valueOf: (cell: number) => number) {
  const values = Float64Array.from(history.active(day, warmUp), valueOf);
  return medianInPlace(values.filter((value) => !Number.isNaN(value)));
}

/**
 * The mean absolute daily return over the horizon, divided by the usual one, less 1. Days without a price are in neither
 * mean. The stock must have been listed for all of the usual days, and have a price on half of them.
 */
export function volatilityChanges(history: History, span: Span): Float64Array {
  const { stocks, listed } = history;
  const { from, to, horizon } = span;
  const changes = returnsAhead(history, span);
  const [first, end] = [Math.max(0, from - USUAL_DAYS), Math.min(history.days, to + horizon)];
  // Running totals, so that the time does not grow with the horizon.
  const [sums, counts] = [new Float64Array(end), new Float64Array(end)];
  const meanOver = (after: number, last: number) => (sums[last] - sums[after]) / (counts[last] - counts[after]);
  for (let stock = 0; stock < stocks; stock++) {
    for (let day = first + 1, cell = day * stocks + stock; day < end; day++, cell += stocks) {
      const hasReturn = day > listed[stock] && history.priced(cell);
      sums[day] = sums[day - 1] + (hasReturn ? Math.abs(history.change(cell)) : 0);
      counts[day] = counts[day - 1] + Number(hasReturn);
    }
    for (let day = from, i = stock; day < to; day++, i += stocks) {
      const before = day - USUAL_DAYS;
      const isKnown =
        changes[i] > -Infinity && before >= listed[stock] && counts[day] - counts[before] >= USUAL_DAYS / 2;
      const change = isKnown ? meanOver(day, day + horizon) / meanOver(before, day) - 1 : NaN;
      changes[i] = Math.abs(change) < ROUNDING ? 0 : change < Infinity ? change : NaN;
    }
  }
  return changes;
}
