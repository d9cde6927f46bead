// The trading rules. To add one, add an entry to RULES: the backtest, the page and the command line all read it.
import { asSet } from '../common/format.ts';

/** 1 for the long leg, and −1 for the short. */
export type Side = 1 | -1;

export interface Rule {
  /** In a menu. */
  label: string;
  /** In a sentence. */
  describe(gate: number): string;
  readsGate: boolean;
  /** Whether it reads only the order of the stocks, and so can trade any score. */
  byRank?: boolean;
  /** What pays the cost: every new position, as if none were kept from the tranche before, or only what is traded. */
  charges: 'positions' | 'trades' | 'nothing';
  /** Whether both legs draw on one capital. Otherwise each has the whole of it. */
  sharedCapital: boolean;
  /** Each stock's share of one leg's capital, from the probabilities of the stocks that can be traded. */
  leg(probabilities: number[], side: Side, gate: number): number[];
}

export const RULES = {
  gate: {
    label: "The paper's: a gate",
    describe: (gate) => `the paper's rule, with a gate of ${asSet(gate, 2)}`,
    readsGate: true,
    charges: 'positions',
    sharedCapital: false,
    leg(probabilities, side, gate) {
      const passes = probabilities.map((p) => (side > 0 ? p > gate : p + gate < 1));
      const size = passes.filter(Boolean).length;
      return passes.map((passed) => (passed ? 1 / size : 0));
    },
  },
  sign: {
    label: "The released code's: every stock",
    describe: () => "the released code's rule, ±1/N on every stock",
    readsGate: false,
    charges: 'nothing',
    sharedCapital: true,
    leg: (probabilities, side) => probabilities.map((p) => (p > 0.5 === side > 0 ? 1 / probabilities.length : 0)),
  },
  rank: {
    label: 'Ours: top and bottom fifths',
    describe: () => 'our rank rule, on the top and bottom fifths',
    readsGate: false,
    byRank: true,
    charges: 'trades',
    sharedCapital: false,
    leg(probabilities, side) {
      if (probabilities.length < 2) return [];
      const scores = probabilities.map((p) => side * p);
      const places = Math.max(1, Math.floor(scores.length / 5));
      const edge = scores.toSorted((a, b) => b - a)[places - 1];
      // Stocks that tie at the edge of the fifth share what is left of it.
      const left = 1 - scores.filter((score) => score > edge).length / places;
      const tied = scores.filter((score) => score === edge).length;
      return scores.map((score) => (score > edge ? 1 / places : score === edge ? left / tied : 0));
    },
  },
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;
export const RULE_NAMES = Object.keys(RULES) as RuleName[];
export const RULE_OPTIONS = RULE_NAMES.map((name) => [name, RULES[name].label] as const);

export const ruleOf = ({ rule }: { rule: RuleName }): Rule => RULES[rule];
