import { upRate, type Confusion } from './classification.ts';
import { pooled } from './daily.ts';

/** Always giving the label that is the commoner one on these days: its name in a sentence, and its counts on each day. */
export function trivialAnswer<Day extends Confusion>(days: Day[]): { name: string; days: Day[] } {
  const up = upRate(pooled(days)) >= 0.5;
  return {
    name: `always saying "${up ? 'up' : 'down'}"`,
    days: days.map((day) => {
      const [rises, falls] = [day.tp + day.fn, day.fp + day.tn];
      return { ...day, ...(up ? { tp: rises, fp: falls, tn: 0, fn: 0 } : { tp: 0, fp: 0, tn: falls, fn: rises }) };
    }),
  };
}
