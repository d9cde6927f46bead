// A predictions file may date a row by the day that it predicts, or by the day on which it was made. Read the wrong way,
// it is scored on a move that its model had already seen.
import { mean, sampleDeviation, sum } from '../common/arrays.ts';
import { fixed } from '../common/format.ts';
import type { History } from '../market/history.ts';
import { pearson, ranksOf } from './scores.ts';

/** What the date of a row means. */
export const DATINGS = { target: 'The day predicted', signal: 'The day the prediction was made' };
export type Dated = keyof typeof DATINGS;

/** A prediction's probability, or its change, and the stock-day that its row names. */
export interface DatedValue {
  cell: number;
  value: number;
}

/** About the highest rank correlation with a day's returns that forecasts of real prices reach. */
const PLAUSIBLE = 0.1;
/** The least that gets a warning, for probabilities and for their changes. The simulated market's signal stays below. */
const SUSPECT = { levels: 0.5, changes: 0.3 };

/** Why the rows seem not to be dated as `dated` says, and the dating that would explain them if there is one. */
export function checkDating(history: History, probabilities: DatedValue[], dated: Dated) {
  const changes = changesOf(probabilities, history.stocks);
  const correlate = (shift: number) => {
    const both = [
      { ...correlationWithReturns(history, probabilities, shift, SUSPECT.levels), of: 'them' },
      { ...correlationWithReturns(history, changes, shift, SUSPECT.changes), of: 'their changes' },
    ];
    return both.find((each) => each.implausible) ?? both.sort((a, b) => b.size - a.size)[0];
  };
  const scored = correlate(dated === 'signal' ? 1 : 0);
  if (scored.implausible) {
    const finding =
      `These predictions are implausibly ${scored.correlation > 0 ? 'right' : 'wrong'} about the day ` +
      `${dated === 'signal' ? 'after their date' : 'that they are dated'} (a rank correlation of ` +
      `${fixed(scored.correlation, 2)} between ${scored.of} and its returns).`;
    return dated === 'signal'
      ? { warning: `${finding} Their model has probably seen that day's prices.` }
      : {
          warning: `${finding} Each row is probably dated by the day on which it was made, not the day that it predicts.`,
          likely: 'signal' as Dated,
        };
  }
  if (dated === 'target') return undefined;
  const before = correlate(-1);
  if (!before.implausible || correlate(0).size > before.size / 3) return undefined;
  return {
    warning:
      'These predictions follow the returns of the day before their date, and not those of the date itself. Each row is ' +
      'probably dated by the day that it predicts, and so is being scored a day late.',
    likely: 'target' as Dated,
  };
}

/** A slow signal, such as a month's momentum, hardly follows any one day's return. Its change on that day does. */
function changesOf(probabilities: DatedValue[], stocks: number): DatedValue[] {
  const last = new Float64Array(stocks).fill(NaN);
  return probabilities
    .toSorted((a, b) => a.cell - b.cell)
    .flatMap(({ cell, value }) => {
      const change = value - last[cell % stocks];
      last[cell % stocks] = value;
      return change ? { cell, value: change } : [];
    });
}

/** Spearman's correlation with the returns `shift` days after each row's date. Days, not rows, are the evidence. */
function correlationWithReturns(history: History, values: DatedValue[], shift: number, suspect: number) {
  const { stocks } = history;
  const known = values
    .map(({ cell, value }) => ({ cell: cell + shift * stocks, value }))
    .filter(({ cell }) => history.priced(cell) && history.priced(cell - stocks));
  const x = ranksOf(known.map(({ value }) => value));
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
  return { correlation, size, implausible: size > suspect && size - PLAUSIBLE > critical * error };
}
