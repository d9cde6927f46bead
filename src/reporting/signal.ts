// How well a score ranks the stocks, in words.
import { fixed } from '../common/format.ts';
import { blocksIn, overlapOf, widening } from '../evaluation/overlap.ts';
import { errorsToDetect } from '../evaluation/power.ts';
import { criticalT, type RankIc } from '../evaluation/signal.ts';
import { LEVEL } from '../evaluation/significance.ts';
import { targetOf, type TargetChoice } from '../targets/target.ts';
import { AT_POWER } from './power.ts';

/** `tries` scores share the 5% level. */
export function signalSentence({ ic, ...choice }: { ic: RankIc } & TargetChoice, tries = 1): string {
  const [overlap, { isDefault, outcome }] = [overlapOf(choice), targetOf(choice)];
  const critical = criticalT(ic.days, overlap, tries);
  const { mean, error, t, days } = ic;
  if (mean === null) return 'There is no rank IC, since the scores never differ between the stocks of a day.';
  const finding = `The mean rank IC${isDefault ? '' : ` with the ${outcome}`} is ${fixed(mean, 3)}`;
  if (error === null || t === null || critical === null)
    return `${finding}, but these days cannot give it a t-statistic.`;
  if (Math.abs(t) > critical) return `${finding} (t = ${fixed(t, 1)}): further from 0 than luck would explain.`;
  const smallest = fixed(
    error * errorsToDetect(LEVEL / 2 / tries, blocksIn(days, overlap)) * widening(days, overlap),
    3,
  );
  return `${finding} (t = ${fixed(t, 1)}), which could be luck. The smallest that ${days} days would detect is ${smallest}, ${AT_POWER}.`;
}
