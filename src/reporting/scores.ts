// A forecast's scores and backtest, as the page, the terminal and the reports show them.
import { asSet, fixed, NONE } from '../common/format.ts';
import { count, someOf } from '../common/words.ts';
import type { Trading } from '../evaluation/backtest.ts';
import { FIGURES, type Figure } from '../evaluation/daily.ts';
import { FIGURE_LABELS, show } from '../evaluation/labels.ts';
import type { Metrics } from '../evaluation/metrics.ts';
import { ruleOf } from '../evaluation/rules.ts';
import { describeSplit } from '../market/stock-splits.ts';
import { commonerLabel } from '../evaluation/trivial.ts';
import type { TableData } from './table.ts';
import { backtestSentence } from './wording.ts';

type Scores = Record<Figure, number | null> & { daysTraded: number };

export const headingOf = (figure: Figure) => (figure === 'totalReturn' ? 'Return' : FIGURE_LABELS[figure]);

/** For a column of `baselineAcc` whose rows may have different trivial answers. */
export const TRIVIAL_HEADING = 'Trivial ACC';

/** In place of a figure that needs probabilities. */
export const NOT_APPLICABLE = 'n/a';

export const isOfCalls = (figure: Figure) => figure === 'acc' || figure === 'mcc';

/** What stands in place of a figure of a backtest that made no trade, or of none at all. */
export function withoutTrades(figure: Figure, hasBacktest = true): string | undefined {
  return isOfCalls(figure) ? undefined : figure !== 'asr' ? NONE : hasBacktest ? 'no trades' : 'no backtest';
}

/** One run's accuracy and MCC get a digit more than means over seeds do. */
export const SCORE_COLUMNS = FIGURES.map((figure) => ({
  name: headingOf(figure),
  format: (value: number | null) => (isOfCalls(figure) ? fixed(value, 4) : show(figure, value)),
}));

/** For SCORE_COLUMNS. */
export function scoreCells(scores: Scores): (string | number | null)[] {
  return FIGURES.map(
    (figure) =>
      (scores.daysTraded ? undefined : withoutTrades(figure, scores.totalReturn !== null)) ??
      scores[figure] ??
      (isOfCalls(figure) ? NOT_APPLICABLE : null),
  );
}

/** The rank rule, in place of a gate that passed nothing. */
export function fallbackFor(
  trading: Trading,
  { days, daysTraded }: Pick<Metrics, 'days' | 'daysTraded'>,
): Trading | undefined {
  return ruleOf(trading).readsGate && days && !daysTraded ? { ...trading, rule: 'rank' } : undefined;
}

/** A forecast beside its trivial baselines. `byRank` adds a row for the rank rule. */
export function scoresTable(label: string, metrics: Metrics, byRank?: Metrics): TableData {
  const baseline = { ...metrics.market, acc: metrics.baselineAcc, mcc: 0, daysTraded: metrics.days };
  const { heading } = commonerLabel(metrics.alwaysUpAcc, metrics);
  return {
    columns: [{ name: '' }, ...SCORE_COLUMNS],
    rows: [
      [label, ...scoreCells(metrics)],
      ...(byRank ? [[`${label}, by the rank rule`, ...scoreCells(byRank)]] : []),
      [metrics.days ? `${heading}, and the market` : heading, ...scoreCells(baseline)],
    ],
  };
}

export function runsTable(runs: { name: string; prices: string; metrics: Metrics }[]): TableData {
  const [accuracy, ...others] = SCORE_COLUMNS;
  return {
    columns: [{ name: 'Run' }, { name: 'Prices' }, accuracy, { ...accuracy, name: TRIVIAL_HEADING }, ...others],
    rows: runs.map(({ name, prices, metrics }) => [
      name,
      prices,
      ...scoreCells(metrics).toSpliced(1, 0, metrics.baselineAcc),
    ]),
  };
}

export function describeBacktest(trading: Trading, metrics: Metrics): string {
  const { daysTraded, days } = metrics;
  return backtestSentence(trading, metrics) + (days ? ` Traded on ${daysTraded} of ${days} days.` : '');
}

/** For a backtest that its gate kept out of the market on nearly every day. */
export function gateNote(trading: Trading, { daysTraded, days }: Metrics): string | undefined {
  if (!ruleOf(trading).readsGate || daysTraded >= days / 10) return undefined;
  const gate = `the gate of ${asSet(trading.gate, 2)}`;
  const finding = daysTraded
    ? `Probabilities passed ${gate} on only ${daysTraded} of ${days} days.`
    : `No probability passed ${gate}, so nothing was traded.`;
  return `${finding} That is an ordinary outcome: a model that knows little stays near one half.`;
}

export function splitsNote({ suspectedSplits }: Pick<Metrics, 'suspectedSplits'>): string | undefined {
  if (!suspectedSplits.length) return undefined;
  const named = suspectedSplits
    .toSorted((a, b) => Number(b.held) - Number(a.held))
    .map((split) => describeSplit(split) + (split.held ? '' : " in the market's return alone"));
  return (
    `The backtest booked ${count(named.length, 'possible unadjusted split')}: ${someOf(named, 20)}. ` +
    'A split is no gain or loss, so check that the prices are adjusted.'
  );
}
