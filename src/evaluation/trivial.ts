import { targetOf, type TargetChoice } from '../targets/target.ts';
import { upRate, type Confusion } from './classification.ts';
import { pooled } from './daily.ts';

/** Always giving the commoner label, where `rate` is the share of labels that are 1. `name` is for a sentence. */
export function commonerLabel(rate: number, target: Partial<TargetChoice>) {
  const label = Number(rate >= 0.5);
  const answer = targetOf(target).answers[label];
  /** Its accuracy on stock-days of which this share is labelled 1. */
  const accuracyAt = (share: number) => (label ? share : 1 - share);
  return { label, heading: `Always ${answer}`, name: `always saying "${answer}"`, acc: accuracyAt(rate), accuracyAt };
}

/** The commoner label on these days: its name in a sentence, and its counts on each day. */
export function trivialAnswer<Day extends Confusion>(days: Day[], target: Partial<TargetChoice> = {}) {
  const { label, name } = commonerLabel(upRate(pooled(days)), target);
  return {
    name,
    days: days.map((day): Day => {
      const [ones, zeros] = [day.tp + day.fn, day.fp + day.tn];
      return { ...day, ...(label ? { tp: ones, fp: zeros, tn: 0, fn: 0 } : { tp: 0, fp: 0, tn: zeros, fn: ones }) };
    }),
  };
}
