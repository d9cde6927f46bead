// What is predicted. Labels, the gaps between the parts of a split, holding periods and bootstrap blocks follow from it.
import { range } from '../common/arrays.ts';
import { count } from '../common/words.ts';
import type { History } from '../market/history.ts';
import { excessReturns, returnsAhead, USUAL_DAYS, volatilityChanges, type Span } from './outcomes.ts';

/** The label of a prediction whose outcome is not known, which is neither trained on nor scored. */
export const UNLABELLED = -1;

export const LONGEST_HORIZON = 60;

interface Declaration {
  /** In a menu. */
  label: string;
  /** The names of the labels 0 and 1. The trivial answer is always to give the commoner of them. */
  answers: [no: string, yes: string];
  /** Ends the words "the stock…", when the label is 1. */
  verb: string;
  /** The name of `outcomes`, which rank correlations and quantiles are of. */
  outcome: string;
  /** Whether a prediction says what to buy and sell. If so, each position is held for the horizon. */
  traded: boolean;
  /** The days before a prediction that its outcome is measured against. */
  readsBack: number;
  /** The days beyond the horizon for which tests take outcomes to depend on one another. */
  extraOverlap: number;
  /** The label is 1 where this is above 0, so a tie counts as 0. Nothing else may read the days after a prediction. */
  outcomes(history: History, span: Span): Float64Array;
}

export const TARGETS = {
  up: {
    label: 'Up',
    answers: ['down', 'up'],
    verb: 'rises',
    outcome: 'return',
    traded: true,
    readsBack: 0,
    extraOverlap: 0,
    outcomes: returnsAhead,
  },
  'beats-market': {
    label: 'Beats the market',
    answers: ['behind', 'ahead'],
    verb: 'beats the median stock',
    outcome: 'return above the median',
    traded: true,
    readsBack: 0,
    extraOverlap: 0,
    outcomes: excessReturns,
  },
  volatile: {
    label: 'Volatile',
    answers: ['calm', 'volatile'],
    verb: 'moves more than usual',
    outcome: 'change in volatility',
    traded: false,
    readsBack: USUAL_DAYS,
    // Volatility comes in spells. This is enough for the tests to keep their level where a spell's half-life is 35 days.
    extraOverlap: 7,
    outcomes: volatilityChanges,
  },
} satisfies Record<string, Declaration>;

export type TargetName = keyof typeof TARGETS;
export const TARGET_NAMES = Object.keys(TARGETS) as TargetName[];

/** Both a run's settings and a forecast are one of these. */
export interface TargetChoice {
  target: TargetName;
  /** The trading days from the close at which a prediction is made to the close that settles it. */
  horizon: number;
}

export type Target = ReturnType<typeof targetOf>;

export function targetOf({ target = 'up', horizon = 1 }: Partial<TargetChoice>) {
  const declared: Declaration = TARGETS[target];
  return {
    ...declared,
    name: target,
    horizon,
    /** Whether it is the paper's target: up, over 1 day. */
    isDefault: target === 'up' && horizon === 1,
    /** Such as "volatile over 5 days". Links hold this text, in the keys of scenarios and uploads. */
    title: `${declared.label.toLowerCase()} over ${count(horizon, 'day')}`,
    /** Such as "P(volatile)". */
    probability: `P(${declared.answers[1]})`,
    /** Such as "the 5 trading days". */
    days: horizon === 1 ? 'the trading day' : `the ${horizon} trading days`,
    /** Such as "rises over the next 5 trading days". */
    event: `${declared.verb} ${horizon === 1 ? 'on the next trading day' : `over the next ${horizon} trading days`}`,
  };
}

export const PAPER_TARGET: TargetChoice = { target: 'up', horizon: 1 };
export const UP = targetOf(PAPER_TARGET);

/** For names and keys, which leave the paper's target unsaid. */
export function titleUnlessDefault(choice: Partial<TargetChoice>): string[] {
  const { isDefault, title } = targetOf(choice);
  return isDefault ? [] : [title];
}

/** A prediction is made at one close, and dated by the next trading day: the first day of its outcome. */
export function predictionDay(outcomeDay: number): number {
  return outcomeDay - 1;
}

/** The days on which the predictions are made whose whole outcome lies in the days `from` up to `to`. */
export function predictionDays({ horizon }: Pick<Target, 'horizon'>, from: number, to: number): number[] {
  return range(predictionDay(from), Math.max(predictionDay(from), to - horizon));
}

/** Of the predictions made on the days `from` up to `to`, [D, N]. */
export function outcomesOf(target: Target, history: History, warmUp = 0, from = 0, to = history.days): Float64Array {
  return target.outcomes(history, { from, to, horizon: target.horizon, warmUp });
}

export function labelsFrom(outcomes: Float64Array): Int8Array {
  const labels = new Int8Array(outcomes.length);
  for (let i = 0; i < labels.length; i++) labels[i] = Number.isNaN(outcomes[i]) ? UNLABELLED : Number(outcomes[i] > 0);
  return labels;
}

/** For every cell, [T, N]. */
export function labelsOf(target: Target, history: History, warmUp = 0): Int8Array {
  return labelsFrom(outcomesOf(target, history, warmUp));
}
