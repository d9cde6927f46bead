// A predictions file may date a row by the day that it predicts, or by the day on which it was made. Read the wrong way,
// it is scored on a move that its model had already seen.
import { mean, sampleDeviation, sum } from '../common/arrays.ts';
import { fixed } from '../common/format.ts';
import type { History } from '../market/history.ts';
import { pearson, ranksOf } from './scores.ts';

/** What the date of a row means. */
export const DATINGS = { target: 'The day predicted', signal: 'The day the prediction was made' };
export type Dated = keyof typeof DATINGS;

/** A prediction, and the stock-day that its row names. */
export interface DatedPrediction {
  cell: number;
  probability: number;
}

/** Rank correlations with a day's returns: about the most that real forecasts reach, and the least worth a warning. */
const [PLAUSIBLE, SUSPECT] = [0.1, 0.25];

/** Why the rows seem not to be dated as `dated` says, and the dating that would explain them if there is one. */
export function checkDating(history: History, predictions: DatedPrediction[], dated: Dated) {
  const correlate = (shift: number) => correlationWithReturns(history, predictions, shift);
  const scored = correlate(dated === 'signal' ? 1 : 0);
  if (scored.implausible) {
    const finding =
      `These predictions are implausibly ${scored.correlation > 0 ? 'right' : 'wrong'} about the day ` +
      `${dated === 'signal' ? 'after their date' : 'that they are dated'} (a rank correlation of ` +
      `${fixed(scored.correlation, 2)} with its returns).`;
    return dated === 'signal'
      ? { warning: `${finding} Their model has probably seen that day's prices.` }
      : {
          warning: `${finding} Each row is probably dated by the day on which it was made, not the day that it predicts.`,
          likely: 'signal' as Dated,
        };
  }
  if (dated === 'target') return undefined;
  const before = correlate(-1);
  if (!before.implausible || Math.abs(correlate(0).correlation) > Math.abs(before.correlation) / 3) return undefined;
  return {
    warning:
      'These predictions follow the returns of the day before their date, and not those of the date itself. Each row is ' +
      'probably dated by the day that it predicts, and so is being scored a day late.',
    likely: 'target' as Dated,
  };
}

/** Spearman's correlation with the returns `shift` days after each row's date. Days, not rows, are the evidence. */
function correlationWithReturns(history: History, predictions: DatedPrediction[], shift: number) {
  const { stocks } = history;
  const known = predictions
    .map(({ cell, probability }) => ({ cell: cell + shift * stocks, probability }))
    .filter(({ cell }) => history.priced(cell) && history.priced(cell - stocks));
  const x = ranksOf(known.map(({ probability }) => probability));
  const y = ranksOf(known.map(({ cell }) => history.change(cell)));
  const correlation = pearson(x, y) ?? 0;

  // The standard error, clustered by day, and never below that of independent rows.
  const [centre, scale] = [mean(x), sampleDeviation(x) * sampleDeviation(y)];
  const residuals = new Map<number, number>();
  known.forEach(({ cell }, i) => {
    const day = Math.floor(cell / stocks);
    residuals.set(day, (residuals.get(day) ?? 0) + ((x[i] - centre) * (y[i] - centre)) / scale - correlation);
  });
  const error = Math.sqrt(Math.max(known.length, sum([...residuals.values()].map((each) => each ** 2)))) / known.length;
  // Near Student's t at a level of 1 in 1,000, which asks more of fewer days.
  const critical = 3 + 20 / (residuals.size - 1);
  const size = Math.abs(correlation);
  return { correlation, implausible: size > SUSPECT && size - PLAUSIBLE > critical * error };
}
