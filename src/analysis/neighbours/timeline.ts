// Who was among a stock's nearest, through time.
import { mean, range } from '../../common/arrays.ts';
import { neighboursOf } from '../../features/neighbours.ts';
import type { History } from '../../market/history.ts';
import type { Method } from './method.ts';
import { TOP } from './names.ts';

const DAYS_PER_WINDOW = 12;
const MOST_DAYS = 480;
const ROWS = 14;

export interface Timeline {
  stock: number;
  days: number[];
  /** The stocks most often in its list, the earliest first, each with its place on each of those days, or null. */
  rows: { stock: number; places: (number | null)[] }[];
}

/** Evenly spaced days with a window before them, close enough to follow the method's changes. */
export function sampleDays(history: History, { days: { most, fewest } }: Method): number[] {
  const step = Math.ceil(Math.max(most / DAYS_PER_WINDOW, history.days / MOST_DAYS));
  return range(fewest + 1, history.days).filter((day) => day % step === 0);
}

export async function timelinesOf(history: History, method: Method, stocks: number[]): Promise<Timeline[]> {
  const days = sampleDays(history, method);
  const lists: number[][][] = [];
  for (const day of days) {
    const embeddings = await method.embed(day);
    const nearest = (stock: number) => neighboursOf(embeddings, 0, stock).slice(0, TOP);
    lists.push(stocks.map((stock) => nearest(stock).map((near) => near.stock)));
  }
  return stocks.map((stock, index) => {
    const rows = [...new Set(lists.flatMap((list) => list[index]))].map((other) => {
      const places = lists.map((list) => list[index].indexOf(other) + 1 || null);
      return { stock: other, places, seen: days.filter((_, column) => places[column]) };
    });
    const frequent = rows.sort((a, b) => b.seen.length - a.seen.length).slice(0, ROWS);
    return { stock, days, rows: frequent.sort((a, b) => mean(a.seen) - mean(b.seen)) };
  });
}
