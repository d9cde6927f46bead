// What is predicted. Labels, the gaps between the parts of a split, holding periods and bootstrap blocks follow from it.
import { range } from '../common/arrays.ts';
import type { History } from '../market/history.ts';

/** The label of a prediction whose outcome is not known, which is neither trained on nor scored. */
export const UNLABELLED = -1;

export interface Target {
  /** The trading days from the close at which a prediction is made to the close that settles it. */
  horizon: number;
  /** 1, 0 or UNLABELLED, for the prediction made in a cell. Nothing else may read the days after a cell. */
  label(history: History, cell: number): number;
}

/** The paper's target: the next close is higher. An unchanged price counts as down. */
export const UP: Target = {
  horizon: 1,
  label(history, cell) {
    const next = cell + history.stocks;
    return history.priced(cell) && history.priced(next) ? Number(history.change(next) > 0) : UNLABELLED;
  },
};

/** A prediction is made at one close, and dated by the next trading day: the first day of its outcome. */
export function predictionDay(outcomeDay: number): number {
  return outcomeDay - 1;
}

/** The days on which the predictions are made whose whole outcome lies in the days `from` up to `to`. */
export function predictionDays({ horizon }: Target, from: number, to: number): number[] {
  return range(predictionDay(from), to - horizon);
}

/** The labels of the predictions made on the days `from` up to `to`, [D, N]. */
export function labelsOf(target: Target, history: History, from = 0, to = history.days): Int8Array {
  const labels = new Int8Array((to - from) * history.stocks);
  for (let i = 0; i < labels.length; i++) labels[i] = target.label(history, from * history.stocks + i);
  return labels;
}
