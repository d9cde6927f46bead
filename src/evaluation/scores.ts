// Scores of the probabilities themselves, where accuracy asks only which side of a half they fall on.
import { mean, range, sum } from '../common/arrays.ts';
import { Moments } from '../features/moments.ts';
import { callsOf, type Call, type Forecast } from './forecast.ts';

export const SCORES_NOTE =
  'These are scores, not probabilities: accuracy, MCC and the Brier score do not apply, and they are traded by rank.';

export interface Scores {
  /** Null for scores that are not probabilities. */
  brier: number | null;
  /** Null if every stock went the same way. */
  auc: number | null;
  /** Spearman's correlation of probabilities with the target's outcomes on each day. Null where either is constant. */
  dailyRankIc: (number | null)[];
  meanRankIc: number | null;
}

export function scoreProbabilities(forecast: Forecast): Scores {
  const calls = callsOf(forecast);
  const days = forecast.dates.map((): Call[] => []);
  for (const call of calls) days[call.day].push(call);
  const outcomeOf = ({ day, stock }: Call) => forecast.outcomes[day * forecast.symbols.length + stock];
  const dailyRankIc = days.map((day) =>
    pearson(ranksOf(day.map((call) => call.probability)), ranksOf(day.map(outcomeOf))),
  );
  const defined = dailyRankIc.filter((ic) => ic !== null);
  return {
    brier: forecast.ranksOnly
      ? null
      : mean(calls.map(({ probability, wentUp }) => (probability - Number(wentUp)) ** 2)),
    auc: areaUnderCurve(calls),
    dailyRankIc,
    meanRankIc: defined.length ? mean(defined) : null,
  };
}

/** Null if either series is constant. */
export function pearson(a: number[], b: number[]): number | null {
  const moments = new Moments();
  a.forEach((value, i) => moments.add(value, b[i]));
  const correlation = moments.correlation();
  return Number.isNaN(correlation) ? null : correlation;
}

/** The chance that a label of 1 was given a higher probability than a label of 0. A tie counts half. */
export function areaUnderCurve(calls: Pick<Call, 'probability' | 'wentUp'>[]): number | null {
  const ofRises = ranksOf(calls.map((call) => call.probability)).filter((_, i) => calls[i].wentUp);
  const [rises, falls] = [ofRises.length, calls.length - ofRises.length];
  return rises && falls ? (sum(ofRises) - (rises * (rises + 1)) / 2) / (rises * falls) : null;
}

/** From 1, with ties averaged. */
export function ranksOf(values: number[]): number[] {
  const order = range(0, values.length).sort((a, b) => values[a] - values[b]);
  const ranks = values.slice();
  for (let first = 0, end = 1; first < order.length; first = end++) {
    while (end < order.length && values[order[end]] === values[order[first]]) end++;
    for (let place = first; place < end; place++) ranks[order[place]] = (first + 1 + end) / 2;
  }
  return ranks;
}
