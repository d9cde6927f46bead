import { fixed, whole } from '../common/format.ts';
import { count } from '../common/words.ts';
import { PAPER_TRADING } from '../evaluation/backtest.ts';
import { differenceTest, lossDifferences } from '../evaluation/bootstrap.ts';
import { accuracy } from '../evaluation/classification.ts';
import { daysOf, meanOverSeeds, onSameDays, pooled, sizeOf } from '../evaluation/daily.ts';
import type { Forecast } from '../evaluation/forecast.ts';
import { detectableAccuracy, isNearlyConstant, POWER } from '../evaluation/power.ts';
import { scoreProbabilities, SCORES_NOTE } from '../evaluation/scores.ts';
import { LEVEL } from '../evaluation/significance.ts';
import { trivialAnswer } from '../evaluation/trivial.ts';
import { leastDays, overlapOf } from '../evaluation/overlap.ts';
import { AT_POWER, describeEdge } from './power.ts';
import { overlapNote } from './wording.ts';

/** Plain words on whether a forecast, or the mean over several seeds' forecasts, beat the trivial answer. */
export const verdictOf = (...seeds: Forecast[]) => judgeForecast(...seeds).verdict;

/** The verdict, and the smallest lead in accuracy that its test would detect. */
export const judgeForecast = (...seeds: Forecast[]) => judgeAfter(1, seeds);

/** The same, for one of several formulas that were tried, by Bonferroni's correction. */
export function judgeAfter(tries: number, seeds: Forecast[]) {
  if (seeds[0].ranksOnly) {
    const verdict = `${SCORES_NOTE} Their AUC is ${fixed(scoreProbabilities(seeds[0]).auc, 3)}, where chance gives 0.5.`;
    return { verdict, detectableEdge: { acc: null, power: POWER, level: LEVEL } };
  }
  const days = meanOverSeeds(onSameDays(seeds.map((forecast) => daysOf(forecast, PAPER_TRADING)))).filter(sizeOf);
  const [trivial, overlap] = [trivialAnswer(days, seeds[0]), overlapOf(seeds[0])];
  const gain = accuracy(pooled(days)) - accuracy(pooled(trivial.days));
  const resamples = 2000 * Math.ceil(tries / 10) - 1; // enough for the least p to pass after the correction
  const found = differenceTest(lossDifferences(days, trivial.days), { overlap, resamples });
  const test = found && { p: Math.min(1, tries * found.p) };
  const edge = detectableAccuracy(days, trivial.days, { overlap, tests: tries });

  const gap = Math.abs(gain) < 0.001 ? 'under 0.1' : fixed(100 * Math.abs(gain), 1);
  let verdict = `It is ${gap} points ${gain > 0 ? 'more' : 'less'} accurate than ${trivial.name}`;
  if (Math.abs(gain) < 1e-12) verdict = `It is exactly as accurate as ${trivial.name}.`;
  else if (!test)
    verdict += `. Telling that from luck takes at least ${leastDays(overlap)} test days, on which the gap varies.${overlapNote(overlap)}`;
  else {
    const p = test.p < 0.001 ? 'p < 0.001' : `p = ${fixed(test.p, test.p < 0.1 ? 3 : 2)}`;
    const meaning = test.p <= LEVEL ? 'more than luck would explain' : 'a gap that luck could easily make';
    const allowing = tries > 1 ? `, allowing for the ${whole(tries)} formulas tried on these prices` : '';
    verdict += `: ${meaning} (${p}, by a day-block bootstrap${allowing}).`;
  }
  if (edge && !(test && test.p <= LEVEL && gain > 0)) {
    const sample = `${whole(days.length)} days of ${count(Math.round(sizeOf(pooled(days)) / days.length), 'stock')}`;
    const lead = isNearlyConstant(days) ? 'For a model that gave each answer half the time, the' : 'The';
    verdict += ` ${lead} smallest edge that ${sample} would detect is ${describeEdge('acc', edge)}, ${AT_POWER}.`;
  }
  return { verdict, detectableEdge: { acc: edge, power: POWER, level: LEVEL } };
}
