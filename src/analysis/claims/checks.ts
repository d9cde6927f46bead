// The logic of a verdict. A claim is made of checks, and each check can be undecided as well as true or false.
import type { Figure } from '../../evaluation/daily.ts';
import { FIGURE_LABELS, show } from '../../evaluation/labels.ts';
import type { DetectableEdges } from '../../evaluation/power.ts';
import type { Spread } from '../compare/rows.ts';

export type Verdict = 'holds' | 'does not hold' | 'inconclusive' | 'not run';

export interface Check {
  label: string;
  verdict: Verdict;
  /** Empty if there is nothing to show. */
  ours: string;
  spread: string;
  /** The figure, or CRAFT's lead in it. */
  value?: number;
  /** For a comparison: the smallest edge that its days would detect. */
  detectable?: Partial<DetectableEdges>;
}

/** A mean over seeds, with its standard error: 0 if nothing is random, and NaN with too few seeds. */
export interface Estimate extends Spread {
  mean: number;
  error: number;
}

export const LEAST_SEEDS = 3;

/** How near one of the paper's figures ours must be to count as the same. */
export const TOLERANCES: Record<Figure, number> = { acc: 0.01, mcc: 0.02, asr: 0.3, rmdd: 0.03, totalReturn: 0.05 };

export const GENERAL_RULES = [
  `One mean is clearly above another when the gap is over twice its standard error across seeds. That needs ` +
    `${LEAST_SEEDS} seeds of each learned model; with fewer, or a smaller gap, the check is inconclusive. It says ` +
    'whether the order would repeat on these days, and not whether it would on others.',
  'CRAFT is best when it is clearly above all 17 competitors, and is not best when any one is clearly above it.',
  `A figure matches when our mean is within a tolerance of the paper's (${(Object.keys(TOLERANCES) as Figure[])
    .map((figure) => `${FIGURE_LABELS[figure]} ${show(figure, TOLERANCES[figure])}`)
    .join(', ')}), and fails when it is clearly outside it.`,
  'A claim that needs some number of checks holds once that many hold, and does not hold once too many have failed ' +
    'for that. It is not run while none of its checks has been, and is otherwise inconclusive.',
  "Backtests use the paper's rule. A seed that never trades has no ASR, RMDD or return, and simulated prices never count.",
];

export function estimateOf(spread: Spread, deterministic = false): Estimate | undefined {
  const { mean, deviation, count } = spread;
  if (mean === null) return undefined;
  return { ...spread, mean, error: deterministic ? 0 : count < LEAST_SEEDS ? NaN : deviation! / Math.sqrt(count) };
}

export function showSpread(figure: Figure, { deviation, count, error }: Estimate): string {
  if (count > 1) return `sd ${show(figure, deviation)} over ${count} seeds`;
  return error === 0 ? 'deterministic' : 'one seed';
}

/** Whether a gap is clearly above 0, given the standard errors of its parts. */
export function clearly(gap: number, ...errors: number[]): Verdict {
  const margin = 2 * Math.hypot(...errors);
  return gap > margin ? 'holds' : gap < -margin ? 'does not hold' : 'inconclusive';
}

export function within({ mean, error }: Estimate, low: number, high: number): Verdict {
  const inside = Math.min(mean - low, high - mean);
  return inside >= 0 && !Number.isNaN(error) ? 'holds' : clearly(inside, error);
}

export function whether(truth: boolean): Verdict {
  return truth ? 'holds' : 'does not hold';
}

export function atLeast(needed: number, verdicts: Verdict[]): Verdict {
  const count = (verdict: Verdict) => verdicts.filter((each) => each === verdict).length;
  if (count('not run') === verdicts.length) return 'not run';
  if (count('holds') >= needed) return 'holds';
  return verdicts.length - count('does not hold') < needed ? 'does not hold' : 'inconclusive';
}

export function all(verdicts: Verdict[]): Verdict {
  return atLeast(verdicts.length, verdicts);
}

export function notRun(label: string): Check {
  return { label, verdict: 'not run', ours: '', spread: '' };
}

/** Such as '3 of 14 held, 2 failed, 9 not run'. */
export function tally(checks: Check[]): string {
  const count = (verdict: Verdict) => checks.filter((check) => check.verdict === verdict).length;
  const others: [number, string][] = [
    [count('does not hold'), 'failed'],
    [count('inconclusive'), 'inconclusive'],
    [count('not run'), 'not run'],
  ];
  const rest = others.filter(([number]) => number).map((part) => part.join(' '));
  return [`${count('holds')} of ${checks.length} held`, ...rest].join(', ');
}
