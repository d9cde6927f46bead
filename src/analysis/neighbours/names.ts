// What the front ends need to know without loading the computations.
export const METHOD_NAMES = ['paper', 'steady'] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

export const METHOD_LABELS: Record<MethodName, string> = { paper: "The paper's", steady: 'Steady' };

/** A stock's list of neighbours has this many, as in the paper. */
export const TOP = 5;

/** To score a method, lists are made this many days apart, and judged on the days between. */
export const LATER_DAYS = 60;

/** The rise in a correlation. Only a positive one makes a neighbour, so a change below zero counts for nothing. */
export function gainOf({ before, after }: Record<'before' | 'after', number>): number {
  return Math.max(0, after) - Math.max(0, before);
}
