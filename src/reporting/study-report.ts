// A set of finished runs as one Markdown page: the tables of Compare and the verdicts of Reproduce.
import { groupBy } from '../common/arrays.ts';
import { fixed } from '../common/format.ts';
import { escapeMarkdown } from '../common/markup.ts';
import { someOf } from '../common/words.ts';
import { AT_POWER, claimPower } from './power.ts';
import { findSweeps, sweepSentence, sweepTable } from './sweep.ts';
import { tableToMarkdown, type TableData } from './table.ts';
import { judgeClaims, type ClaimInputs, type Judgement } from '../analysis/claims/judge.ts';
import { craftAgainstStrongest, testPairs } from '../analysis/compare/pairs.ts';
import { detailScenario, summarisePair } from '../analysis/compare/summary.ts';
import { compareRuns, type Scenario } from '../analysis/compare/table.ts';
import { acrossTable, standingsTable } from './comparison-tables.ts';
import { paperTrading } from '../evaluation/backtest.ts';
import { measure } from '../evaluation/metrics.ts';
import { earlierMethodNote } from '../experiment/method.ts';
import type { PricesId, Run } from '../experiment/record.ts';
import { backtestSentence, describeSettings, provenance, SEEDS_IN_TABLE, SEEDS_IN_TESTS } from './wording.ts';
import { TRIVIAL_HEADING } from './scores.ts';

export interface StudyResults extends Pick<ClaimInputs, 'markets'> {
  runs: Run[];
  /** Only their validation scores are shown. */
  sweeps: Run[];
}

const heading = (level: number, text: string) => `${'#'.repeat(level)} ${escapeMarkdown(text)}`;
const named = (...names: string[]) => names.map((name) => ({ name }));
const digits = (name: string, count: number) => ({ name, format: (value: number | null) => fixed(value, count) });

/** `prices` are those at hand, which tell whether an earlier method's runs would come out otherwise today. */
export function studyReport({ runs, sweeps, markets }: StudyResults, prices: PricesId[] = []): string {
  const scenarios = compareRuns(runs, [], paperTrading, prices);
  const pairs = testPairs(craftAgainstStrongest(scenarios)).map(summarisePair);
  const claims = Object.keys(markets ?? {}).length ? judgeClaims({ runs, sweeps, markets }) : [];
  const section = (title: string, table: TableData, ...notes: string[]) =>
    table.rows.length ? [heading(2, title), ...notes, tableToMarkdown(table)] : [];

  return [
    ...earlierMethods([...runs, ...sweeps], prices),
    ...section(
      'At a glance',
      glanceTable(scenarios),
      'CRAFT beside always giving the commoner label, as means over seeds.',
    ),
    ...section(
      'CRAFT against the most accurate competitor',
      acrossTable(pairs),
      `Each p is adjusted by Holm's method across these ${pairs.length} scenarios, with any of an earlier method taken separately. The detectable lead would be found ${AT_POWER}. ${SEEDS_IN_TESTS}`,
    ),
    ...section("The paper's claims", claimsTable(claims), 'Only the second column is from the paper.'),
    ...(claims.length
      ? [
          'The set-up differs from the paper’s:',
          [...new Set(claims.flatMap((claim) => claim.differences))]
            .map((text) => `- ${escapeMarkdown(text)}`)
            .join('\n'),
        ]
      : []),
    ...section('Neighbours', neighboursTable(markets), 'The five nearest, with their distances.'),
    ...section('The two recipes', recipesTable(runs)),
    ...(sweeps.length ? [heading(2, 'Sweeps'), 'Validation days alone, as means over seeds.'] : []),
    ...findSweeps(sweeps, runs).flatMap(({ title, name, summary }) => [
      heading(3, title),
      escapeMarkdown(sweepSentence(summary, name, 'acc')),
      tableToMarkdown(sweepTable(summary, name)),
    ]),
    ...(scenarios.length ? [heading(2, 'Every scenario'), SEEDS_IN_TABLE] : []),
    ...scenarios.flatMap((scenario) => [
      heading(3, scenario.label),
      `${scenario.testFrom} to ${scenario.testTo}, ${provenance(scenario.data)}. ${backtestSentence(scenario.trading, scenario)}`,
      tableToMarkdown(standingsTable(detailScenario(scenario).rows)),
    ]),
  ].join('\n\n');
}

function earlierMethods(runs: Run[], prices: PricesId[]): string[] {
  const noteOf = (run: Run) =>
    earlierMethodNote(
      run,
      prices.find(({ hash }) => hash === run.data.hash),
    ) ?? '';
  return [...groupBy(runs.filter(noteOf), noteOf)].map(([note, alike]) => {
    const names = alike.map(({ data, settings }) => `${data.name}, ${describeSettings(settings)}`);
    return escapeMarkdown(
      `${someOf(
        names.map((name) => `(${name})`),
        3,
      )}: ${note}`,
    );
  });
}

function glanceTable(scenarios: Scenario[]): TableData {
  return {
    columns: [
      ...named('Scenario', 'CRAFT'),
      digits('Seeds', 0),
      digits('ACC', 4),
      digits(TRIVIAL_HEADING, 4),
      digits('MCC', 4),
    ],
    rows: scenarios.flatMap(({ label, rows, trivial }) => {
      return rows
        .filter(({ model }) => model === 'craft')
        .map(({ variant, method, seeds, figures: { acc, mcc } }) => [
          label,
          method === 'earlier' ? `${variant}, earlier method` : variant,
          seeds.length,
          acc.mean,
          trivial.acc,
          mcc.mean,
        ]);
    }),
  };
}

function claimsTable(claims: Judgement[]): TableData {
  const ours = ({ summary }: Judgement) =>
    summary.map(({ label, ours, spread }) => `${label}: ${ours}${spread && ` (${spread})`}`).join('; ');
  return {
    columns: named('Claim', 'The paper', 'Ours', 'Verdict'),
    rows: claims.map((claim) => [
      claim.title,
      claim.paper,
      [ours(claim), claimPower(claim)].filter(Boolean).join('. '),
      claim.verdict,
    ]),
  };
}

function neighboursTable(markets: ClaimInputs['markets'] = {}): TableData {
  const rows = Object.entries(markets).flatMap(([market, { neighbours = [] }]) =>
    neighbours.map(({ symbol, date, neighbours }) => [
      market,
      symbol,
      date,
      neighbours
        .slice(0, 5)
        .map((near) => `${near.symbol} ${fixed(near.distance, 4)}`)
        .join(', '),
    ]),
  );
  return { columns: named('Market', 'Stock', 'Date', 'Neighbours'), rows };
}

/** The runs that have a twin under the other recipe. */
function recipesTable(runs: Run[]): TableData {
  const twins = groupBy(
    runs.filter((run) => run.training),
    ({ method, data, settings }) => `${method} ${data.hash} ${describeSettings({ ...settings, recipe: 'fast' })}`,
  );
  return {
    columns: [
      ...named('Prices', 'Run', 'Kept epoch'),
      digits('Validation loss', 3),
      digits('ACC', 4),
      digits(TRIVIAL_HEADING, 4),
      digits('MCC', 4),
      ...named('Days traded'),
    ],
    rows: [...twins.values()]
      .flatMap((pair) => (pair.length > 1 ? pair : []))
      .map(({ data, settings, training, test }) => {
        const { acc, baselineAcc, mcc, daysTraded, days } = measure(test, paperTrading(data));
        const { keptEpoch, validationLosses, validationLoss } = training!;
        return [
          data.name,
          describeSettings(settings),
          `${keptEpoch} of ${validationLosses.length}`,
          validationLoss,
          acc,
          baselineAcc,
          mcc,
          days ? `${daysTraded} of ${days}` : 'no backtest',
        ];
      }),
  };
}
