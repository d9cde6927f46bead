import { fixed, NONE } from '../common/format.ts';
import { FIGURES, type Figure } from '../evaluation/daily.ts';
import { show, TEST_LABELS, TEST_NAMES, type TestName } from '../evaluation/labels.ts';
import type { PairSummary, RowDetail, RowSummary } from '../analysis/compare/summary.ts';
import { isOfCalls, NOT_APPLICABLE, SCORE_COLUMNS, scoreCells, withoutTrades } from './scores.ts';
import type { TableData } from './table.ts';

export const hasTraded = ({ seeds }: RowSummary) => seeds.some(({ daysTraded }) => daysTraded);

/** The mean with its deviation over seeds, and the interval in brackets. Either may be empty. */
export function figureParts(row: RowDetail, figure: Figure): [mean: string, interval: string] {
  const [{ mean, deviation }, interval] = [row.figures[figure], row.intervals[figure]];
  if (row.ranksOnly && isOfCalls(figure)) return [NOT_APPLICABLE, ''];
  const idle = !hasTraded(row) && withoutTrades(figure, row.figures.totalReturn.count > 0);
  if (idle || mean === null) return [idle || NONE, ''];
  return [
    show(figure, mean) + (deviation === null ? '' : ` ± ${show(figure, deviation)}`),
    interval && interval[0] < interval[1] ? `[${interval.map((end) => show(figure, end)).join(', ')}]` : '',
  ];
}

/** How a row was made, without its notes. */
export function setUpOf({ seeds, variant }: RowSummary): string {
  const count = seeds[0].seed === null ? '' : `${seeds.length} ${seeds.length > 1 ? 'seeds' : 'seed'}`;
  const traded = seeds.filter(({ daysTraded }) => daysTraded).length;
  const some = traded && traded < seeds.length ? ` (${traded} traded)` : '';
  return [count + some, variant].filter(Boolean).join(', ') || 'deterministic';
}

export function standingsTable(rows: RowDetail[]): TableData {
  return {
    columns: [{ name: 'Model' }, ...SCORE_COLUMNS, { name: 'Set-up' }],
    rows: rows.map((row) => [
      row.name,
      ...FIGURES.map((figure) => figureParts(row, figure).join(' ').trim()),
      [setUpOf(row), ...row.notes].join('. '),
    ]),
  };
}

export function seedsTable(rows: RowSummary[]): TableData {
  const count = (value: number | null) => String(value ?? NONE);
  return {
    columns: [
      { name: 'Model' },
      { name: 'Seed', format: count },
      ...SCORE_COLUMNS,
      { name: 'Days traded', format: count },
    ],
    rows: rows.flatMap(({ name, seeds }) =>
      seeds.map((seed) => [name, seed.seed, ...scoreCells(seed), seed.daysTraded]),
    ),
  };
}

const showP = (p: number | null) => (p !== null && p < 0.001 ? 'under 0.001' : fixed(p, 3));

export function testsTable({ a, tests }: PairSummary): TableData {
  const questions: Record<TestName, string> = {
    dieboldMariano: `Do they differ in accuracy? Below 0 favours ${a}.`,
    bootstrapDifference: 'The same, by redrawing blocks of days.',
    pesaranTimmermann: `Does ${a} beat chance, if every stock-day is a fresh trial?`,
    bootstrapSkill: 'The same, with days as the trials.',
    jobsonKorkie: `Do their Sharpe ratios differ? Above 0 favours ${a}.`,
  };
  return {
    columns: [
      { name: 'Test' },
      { name: 'Statistic', format: (value) => fixed(value, 2) },
      { name: 'p', format: showP },
      { name: 'Holm p', format: showP },
      { name: 'What it asks' },
    ],
    rows: TEST_NAMES.map((name) => {
      const { statistic = null, p = null, holm = null } = tests[name] ?? {};
      return [TEST_LABELS[name], statistic, p, holm, questions[name]];
    }),
  };
}

const SHORT: Record<TestName, string> = {
  dieboldMariano: 'DM',
  bootstrapDifference: 'Bootstrap gap',
  pesaranTimmermann: 'PT, pooled',
  bootstrapSkill: 'Bootstrap skill',
  jobsonKorkie: 'JKM',
};

export function acrossTable(pairs: PairSummary[]): TableData {
  return {
    columns: [
      { name: 'Scenario' },
      { name: 'Pair' },
      { name: 'Lead in ACC', format: (value) => fixed(value, 3) },
      { name: 'Detectable lead', format: (value) => fixed(value, 3) },
      ...TEST_NAMES.map((name) => ({ name: SHORT[name], format: showP })),
    ],
    rows: pairs.map(({ scenario, a, b, accuracies, detectable, tests }) => [
      scenario.label,
      `${a} against ${b}`,
      accuracies && accuracies[0] - accuracies[1],
      detectable.acc,
      ...TEST_NAMES.map((name) => tests[name]?.holm ?? null),
    ]),
  };
}
