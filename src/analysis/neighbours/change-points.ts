// When did a stock's company change? Each day's window is compared with the window that follows it, so this is
// hindsight: a date is known only a window later. Nothing that predicts may use it.
import { LEVEL } from '../../evaluation/significance.ts';
import type { History } from '../../market/history.ts';
import type { Method } from './method.ts';
import { testShifts } from './shift-test.ts';
import { sampleDays } from './timeline.ts';

const MOST_MARKED = 3;

export interface ChangePoint {
  day: number;
  size: number;
  /** The size that noise makes on average. */
  noise: number;
  /** With no change, the chance that the size passes this on any of the days is under 5%, by Bonferroni's bound. */
  limit: number;
}

export interface ChangeHistory {
  stock: number;
  points: ChangePoint[];
  /** The peaks above the limit, a window or more apart, the clearest first. */
  likeliest: ChangePoint[];
}

export async function changeHistories(history: History, method: Method, stocks: number[]): Promise<ChangeHistory[]> {
  const { most, fewest } = method.days;
  const days = sampleDays(history, method).filter((day) => day + fewest <= history.days);
  const found = stocks.map((): ChangePoint[] => []);
  for (const day of days) {
    // Near either end of the prices, both windows are shorter.
    const span = Math.min(most, day - 1, history.days - day);
    const shifts = await testShifts(history, { first: day, second: day + span, span }, stocks);
    stocks.forEach((stock, index) => {
      const shift = shifts.find((each) => each.stock === stock);
      if (!shift) return;
      found[index].push({ day, size: shift.size, noise: shift.noise, limit: shift.critical(LEVEL / days.length) });
    });
  }
  return stocks.map((stock, index) => ({ stock, points: found[index], likeliest: peaksOf(found[index], most) }));
}

function peaksOf(points: ChangePoint[], span: number): ChangePoint[] {
  const excess = ({ size, noise }: ChangePoint) => size ** 2 - noise ** 2;
  const above = points.filter(({ size, limit }) => size > limit).sort((a, b) => excess(b) - excess(a));
  return above
    .filter((point, place) => above.slice(0, place).every(({ day }) => Math.abs(day - point.day) >= span))
    .slice(0, MOST_MARKED);
}
