import type { PairSummary } from '../analysis/compare/summary.ts';
import { whole } from '../common/format.ts';
import { leastDays } from '../evaluation/overlap.ts';
import { LEVEL } from '../evaluation/significance.ts';
import { AT_POWER, describeEdge } from './power.ts';
import { overlapNote } from './wording.ts';

/** What the tests of a pair found. It uses the bootstrap tests for accuracy, and Holm's p-values throughout. */
export function pairSentence(pair: PairSummary): string {
  const { a, b, keys, days, overlap, traded, tests, comparisons, detectable, ranksOnly } = pair;
  const { bootstrapDifference, bootstrapSkill, pesaranTimmermann, jobsonKorkie } = tests;
  const passes = (test: { holm: number } | null) => test !== null && test.holm <= LEVEL;
  const sharpe = !traded
    ? 'this target has no backtest, and so no Sharpe ratios'
    : !jobsonKorkie
      ? 'their Sharpe ratios cannot be compared, as one is undefined or their returns are the same'
      : passes(jobsonKorkie)
        ? `${jobsonKorkie.statistic > 0 ? a : b} has the higher Sharpe ratio by more than luck explains`
        : 'the gap in their Sharpe ratios could be luck';
  const byFigure = { acc: bootstrapDifference, mcc: bootstrapSkill, asr: jobsonKorkie };
  const missed = (...figures: (keyof typeof byFigure)[]) => {
    const edges = figures.flatMap((figure) =>
      detectable[figure] && !passes(byFigure[figure]) ? describeEdge(figure, detectable[figure]) : [],
    );
    const smallest =
      edges.length > 1 ? 'edges that these days would detect are' : 'edge that these days would detect is';
    return edges.length ? ` The smallest ${smallest} ${new Intl.ListFormat('en-GB').format(edges)}, ${AT_POWER}.` : '';
  };
  if (keys.includes('market')) return `The market makes no calls; of ${a} and ${b}, ${sharpe}.${missed('asr')}`;
  if (ranksOnly) return `Tests of accuracy do not apply to scores; of ${a} and ${b}, ${sharpe}.${missed('asr')}`;
  if (days < leastDays(overlap))
    return `${a} and ${b} share ${days} scored days, and a verdict needs ${leastDays(overlap)}.${overlapNote(overlap)}`;

  const difference = passes(bootstrapDifference)
    ? `${a} is ${bootstrapDifference!.statistic < 0 ? 'more' : 'less'} accurate than ${b} by more than luck explains`
    : `the gap in accuracy between ${a} and ${b} could be luck`;
  const pooledOnly = passes(pesaranTimmermann) ? ' once days, not stock-days, are counted as the evidence' : '';
  const skill = passes(bootstrapSkill) ? 'beat chance' : `are not shown to beat chance${pooledOnly}`;
  const allowing = comparisons > 1 ? `, and allowing for ${comparisons} comparisons` : '';
  return `Over ${whole(days)} days${allowing}, ${difference}; ${a}'s calls ${skill}; and ${sharpe}.${missed('acc', 'mcc', 'asr')}`;
}
