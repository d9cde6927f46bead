// How well a score ranks the stocks, in words.
import { fixed } from '../common/format.ts';
import { blocksIn, criticalValue, errorsToDetect } from '../evaluation/power.ts';
import type { RankIc } from '../evaluation/signal.ts';
import { LEVEL } from '../evaluation/significance.ts';
import { AT_POWER } from './power.ts';

export function signalSentence({ ic, horizon }: { ic: RankIc; horizon: number }): string {
  const { mean, error, t, days } = ic;
  if (mean === null) return 'There is no rank IC, since the scores never differ between the stocks of a day.';
  const finding = `The mean rank IC is ${fixed(mean, 3)}`;
  if (error === null || t === null) return `${finding}, but these days cannot give it a t-statistic.`;
  const blocks = blocksIn(days, 2 * horizon);
  if (Math.abs(t) > criticalValue(LEVEL / 2, blocks))
    return `${finding} (t = ${fixed(t, 1)}): further from 0 than luck would explain.`;
  const smallest = fixed(error * errorsToDetect(LEVEL / 2, blocks), 3);
  return `${finding} (t = ${fixed(t, 1)}), which could be luck. The smallest that ${days} days would detect is ${smallest}, ${AT_POWER}.`;
}
