import { fixed } from '../common/format.ts';
import { PAPER_TRADING } from '../evaluation/backtest.ts';
import { differenceTest, LEAST_DAYS, lossDifferences } from '../evaluation/bootstrap.ts';
import { accuracy, upRate } from '../evaluation/classification.ts';
import { daysOf, meanOverSeeds, onSameDays, pooled } from '../evaluation/daily.ts';
import type { Forecast } from '../evaluation/forecast.ts';
import { LEVEL } from '../evaluation/significance.ts';

/** Plain words on whether a forecast, or the mean over several seeds' forecasts, beat always saying "up". */
export function verdictOf(...seeds: Forecast[]): string {
  const days = meanOverSeeds(onSameDays(seeds.map((forecast) => daysOf(forecast, PAPER_TRADING))));
  const gain = accuracy(pooled(days)) - upRate(pooled(days));
  if (Math.abs(gain) < 1e-12) return 'It is exactly as accurate as always saying "up".';
  const points = 100 * Math.abs(gain);
  const gap = points < 0.1 ? 'under 0.1' : fixed(points, 1);
  const finding = `It is ${gap} points ${gain > 0 ? 'more' : 'less'} accurate than always saying "up"`;

  const alwaysUp = days.map(({ tp, tn, fp, fn }) => ({ tp: tp + fn, fp: fp + tn, tn: 0, fn: 0 }));
  const test = differenceTest(lossDifferences(days, alwaysUp), { horizon: seeds[0].horizon });
  if (!test)
    return `${finding}. Telling that from luck takes at least ${LEAST_DAYS} test days, on which the gap varies.`;
  const p = test.p < 0.001 ? 'p < 0.001' : `p = ${fixed(test.p, test.p < 0.1 ? 3 : 2)}`;
  const meaning = test.p <= LEVEL ? 'more than luck would explain' : 'a gap that luck could easily make';
  const downRate = 1 - upRate(pooled(days));
  const rival =
    gain > 0 && downRate > 0.5
      ? ` But most of these moves were down, so always saying "down" scores ${fixed(downRate, 4)}.`
      : '';
  return `${finding}: ${meaning} (${p}, by a day-block bootstrap).${rival}`;
}
