import type { Call } from './forecast.ts';

export interface Confusion {
  tp: number;
  tn: number;
  fp: number;
  fn: number;
}

export function confusionOf(calls: Pick<Call, 'saidUp' | 'wentUp'>[]): Confusion {
  const counts = { tp: 0, tn: 0, fp: 0, fn: 0 };
  for (const { saidUp, wentUp } of calls) counts[saidUp ? (wentUp ? 'tp' : 'fp') : wentUp ? 'fn' : 'tn']++;
  return counts;
}

export function accuracy({ tp, tn, fp, fn }: Confusion): number {
  return (tp + tn) / (tp + tn + fp + fn);
}

/** The accuracy of always saying "up". */
export function upRate({ tp, tn, fp, fn }: Confusion): number {
  return (tp + fn) / (tp + tn + fp + fn);
}

/** Matthews' correlation. 0 when the calls, or the outcomes, are all one way. */
export function matthews({ tp, tn, fp, fn }: Confusion): number {
  const root = Math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn));
  return root && (tp * tn - fp * fn) / root;
}
