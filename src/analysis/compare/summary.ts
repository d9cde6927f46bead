// The comparison without its forecasts and days: small enough to send from a worker each time a run finishes.
import type { Interval } from '../../evaluation/bootstrap.ts';
import type { Figure } from '../../evaluation/daily.ts';
import type { PairResult } from './pairs.ts';
import { intervalsOf, type Row, type SeedResult } from './rows.ts';
import type { Scenario } from './table.ts';

export interface RowSummary extends Omit<Row, 'seeds' | 'equity'> {
  /** Its label, and whatever tells it from other rows with that label. Unique within its setting. */
  name: string;
  seeds: Omit<SeedResult, 'forecast' | 'days'>[];
}

export interface RowDetail extends RowSummary, Pick<Row, 'equity'> {
  intervals: Record<Figure, Interval | null>;
}

export interface SettingSummary<Summary = RowSummary> extends Omit<Scenario, 'rows'> {
  rows: Summary[];
}

export interface PairSummary extends Omit<PairResult, 'setting' | 'a' | 'b'> {
  setting: Pick<Scenario, 'key' | 'label'>;
  a: string;
  b: string;
}

export function summariseSetting(setting: Scenario): SettingSummary {
  const rows = setting.rows.map((row) => {
    const { key, label, variant, model, role, notes, figures, stockDays } = row;
    const seeds = row.seeds.map((seed) => ({ ...seed, forecast: undefined, days: undefined }));
    return { key, label, variant, model, role, notes, figures, stockDays, seeds, name: nameOf(row, setting) };
  });
  return { ...setting, rows };
}

/** With the equity curves, and the intervals, which are slow. */
export function detailScenario(setting: Scenario): SettingSummary<RowDetail> {
  const rows = summariseSetting(setting).rows.map((summary, index) => {
    const row = setting.rows[index];
    return { ...summary, equity: row.equity, intervals: intervalsOf(row) };
  });
  return { ...setting, rows };
}

export function summarisePair({ setting, a, b, ...result }: PairResult): PairSummary {
  const { key, label } = setting;
  return { ...result, setting: { key, label }, a: nameOf(a, setting), b: nameOf(b, setting) };
}

function nameOf(row: Row, { rows }: Scenario): string {
  const namesakes = rows.filter(({ label }) => label === row.label);
  if (namesakes.length === 1) return row.label;
  const partsOf = ({ variant }: Row) => variant.split(', ').filter(Boolean);
  const own = partsOf(row).filter((part) => !namesakes.every((other) => partsOf(other).includes(part)));
  const twins = namesakes.filter(({ variant }) => variant === row.variant);
  if (twins.length > 1) own.push(`no. ${twins.indexOf(row) + 1}`);
  return own.length ? `${row.label} (${own.join(', ')})` : row.label;
}
