// The comparison without its forecasts and days: small enough to send from a worker each time a run finishes.
import type { Interval } from '../../evaluation/bootstrap.ts';
import type { Figure } from '../../evaluation/daily.ts';
import type { PairResult } from './pairs.ts';
import { intervalsOf, type Row, type SeedResult } from './rows.ts';
import type { Scenario } from './table.ts';

export interface RowSummary extends Omit<Row, 'seeds' | 'equity'> {
  seeds: Omit<SeedResult, 'forecast' | 'days'>[];
}

export interface RowDetail extends RowSummary, Pick<Row, 'equity'> {
  intervals: Record<Figure, Interval | null>;
}

export interface ScenarioSummary<Summary = RowSummary> extends Omit<Scenario, 'rows'> {
  rows: Summary[];
}

export interface PairSummary extends Omit<PairResult, 'scenario' | 'a' | 'b'> {
  scenario: Pick<Scenario, 'key' | 'label'>;
  /** The rows' names. */
  a: string;
  b: string;
  keys: [a: string, b: string];
}

export function summariseScenario(scenario: Scenario): ScenarioSummary {
  return { ...scenario, rows: scenario.rows.map(summariseRow) };
}

/** With the equity curves, and the intervals, which are slow. */
export function detailScenario(scenario: Scenario): ScenarioSummary<RowDetail> {
  const rows = scenario.rows.map((row) => ({ ...summariseRow(row), equity: row.equity, intervals: intervalsOf(row) }));
  return { ...scenario, rows };
}

export function summarisePair({ scenario: { key, label }, a, b, ...result }: PairResult): PairSummary {
  return { ...result, scenario: { key, label }, a: a.name, b: b.name, keys: [a.key, b.key] };
}

function summariseRow(row: Row) {
  const seeds = row.seeds.map((seed) => ({ ...seed, forecast: undefined, days: undefined }));
  return { ...row, seeds, equity: undefined };
}
