// The trading rules side by side.
import { asSet, fixed, NONE, percent, whole } from '../common/format.ts';
import { errorsToDetect } from '../evaluation/power.ts';
import type { RuleComparison, RuleResult } from '../evaluation/rule-comparison.ts';
import { ruleOf } from '../evaluation/rules.ts';
import { LEVEL } from '../evaluation/significance.ts';
import { AT_POWER, describeEdge } from './power.ts';
import type { TableData } from './table.ts';

const ratio = (value: number | null) => fixed(value, 2);
const counted = (value: number | null) => (value === null ? NONE : whole(value));

export function rulesTable({ rules, market }: RuleComparison): TableData {
  const row = ({ trading, daysTraded, positions, totalReturn, asr, beta, shuffled }: RuleResult) => [
    ruleOf(trading).label + (ruleOf(trading).readsGate ? ` of ${asSet(trading.gate, 2)}` : ''),
    daysTraded ? asr : 'no trades',
    shuffled ? shuffled.range.map((end) => fixed(end, 1)).join(' to ') : NONE,
    daysTraded ? totalReturn : null,
    shuffled?.totalReturn ?? null,
    daysTraded,
    positions,
    beta,
  ];
  return {
    columns: [
      { name: 'Rule' },
      { name: 'Sharpe ratio', format: ratio },
      { name: 'Shuffled', format: ratio },
      { name: 'Return', format: percent },
      { name: 'Shuffled return', format: percent },
      { name: 'Days traded', format: counted },
      { name: 'Positions', format: counted },
      { name: 'Beta', format: ratio },
    ],
    rows: [...rules.map(row), ['The market', market.asr, NONE, market.totalReturn, null, rules[0].days, null, 1]],
  };
}

/** Whether any rule earned more than its shuffled predictions do. */
export function rulesSentence({ rules, shuffles }: RuleComparison): string {
  const judged = rules.flatMap(({ trading, asr, shuffled }) =>
    shuffled && asr !== null ? { trading, asr, shuffled } : [],
  );
  if (!judged.length) return 'There are too few days, or too few trades, to compare with shuffled predictions.';
  const above = judged.filter(({ asr, shuffled }) => asr > shuffled.range[1] + 1e-9);
  if (above.length) {
    const names = above.map(({ trading }) => ruleOf(trading).describe(trading.gate)).join('; and by ');
    return `The Sharpe ratio is above the range of shuffled predictions by ${names}. Luck does that for a rule a few times in 100.`;
  }
  const deviation = Math.max(...judged.map(({ shuffled }) => shuffled.deviation));
  const edge = describeEdge('asr', deviation * errorsToDetect(LEVEL / 2, shuffles));
  return `No rule does better than shuffled predictions. The smallest edge that ${rules[0].days} days would detect is ${edge}, ${AT_POWER}.`;
}
