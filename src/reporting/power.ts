// The words in which a null result says what it could have seen.
import type { Judgement } from '../analysis/claims/judge.ts';
import { fixed, percent } from '../common/format.ts';
import { POWER, type DetectableEdges } from '../evaluation/power.ts';
import { LEVEL } from '../evaluation/significance.ts';

export const AT_POWER = `${percent(POWER, 0)} of the time at the ${percent(LEVEL, 0)} level`;

/** One edge, or the range of several. */
export function describeEdge(figure: keyof DetectableEdges, ...edges: number[]): string {
  const [scale, digits, unit] = (
    { acc: [100, 1, 'points of accuracy'], mcc: [1, 3, 'in MCC'], asr: [1, 1, 'in the Sharpe ratio'] } as const
  )[figure];
  const ends = [Math.min(...edges), Math.max(...edges)].map((edge) => scale * edge);
  return `${[...new Set(ends.map((end) => fixed(end, end < 0.1 ? Math.max(2, digits) : digits)))].join(' to ')} ${unit}`;
}

/** For a claim that is not shown to hold. Empty if none of its open or failed checks is a comparison. */
export function claimPower({ verdict, checks }: Pick<Judgement, 'verdict' | 'checks'>): string {
  const open = checks.filter((check) => verdict !== 'holds' && check.verdict !== 'holds');
  const edges = (['acc', 'mcc', 'asr'] as const).flatMap((figure) => {
    const found = open.flatMap(({ detectable }) => detectable?.[figure] ?? []);
    return found.length ? describeEdge(figure, ...found) : [];
  });
  return edges.length ? `The smallest edge that these days would detect is ${edges.join(', or ')}, ${AT_POWER}.` : '';
}
