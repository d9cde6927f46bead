// Which dates are the market's sessions. A stray date, such as a holiday row or a coin's weekend, would otherwise leave
// every other stock without a price on the day before the next session.
import type { Market } from '../market.ts';

/** A date is compared with this many before it. */
const RECENT_DATES = 20;
/** A weekday on which at most this share of the usual stocks trade, or only one, is no session. */
const STRAY_SHARE = 0.1;
/** Among fewer stocks, a weekday on which hardly any price moves may be chance. */
const LEAST_MOVING = 8;

/** The days that are no sessions. Each is judged from itself and earlier days, but for the first, which nothing predicts. */
export function strayDays({ dates, symbols, closes, members }: Market): number[] {
  const last = new Float64Array(symbols.length).fill(NaN);
  /** Stocks that have moved on a stray weekend keep a calendar of their own, and prove nothing about a holiday. */
  const ownCalendar = new Uint8Array(symbols.length);
  const priced: number[] = [];
  const moved: number[] = [];
  const stray = [];

  for (const [day, date] of dates.entries()) {
    const movers = [];
    let count = 0;
    for (let stock = 0, cell = day * symbols.length; stock < symbols.length; stock++, cell++) {
      if (Number.isNaN(closes[cell]) || ownCalendar[stock]) continue;
      if (members?.[cell] !== 0) {
        count++;
        if (closes[cell] !== last[stock]) movers.push(stock);
      }
      last[stock] = closes[cell];
    }
    const weekend = new Date(date).getUTCDay() % 6 === 0;
    const isFew = (stocks: number, usual: number) =>
      usual > 0 && (weekend ? stocks <= usual / 2 : stocks < usual / 2 && stocks <= Math.max(1, STRAY_SHARE * usual));
    const usuallyMoved = day > 4 ? usualOf(moved) : 0;
    const padded = (weekend || usuallyMoved >= LEAST_MOVING) && isFew(movers.length, usuallyMoved);
    if (day === 1 && priced[0] <= Math.max(1, STRAY_SHARE * count) && priced[0] < count / 3) stray.push(0);
    if (padded || isFew(count, usualOf(priced))) {
      stray.push(day);
      if (weekend) for (const stock of movers) ownCalendar[stock] = 1;
    }
    priced.push(count);
    moved.push(movers.length);
  }
  return stray;
}

/** The upper quartile of the latest counts, which is a session's even where many dates are not. */
function usualOf(counts: number[]): number {
  const recent = counts.slice(-RECENT_DATES).sort((a, b) => b - a);
  return recent[recent.length >> 2] ?? 0;
}
