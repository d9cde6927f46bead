// The comparison table: runs and uploaded forecasts, grouped by setting (prices and period) and then by model.
import { whole } from '../../common/format.ts';
import { isLongOnlyMarket, PAPER_TRADING, type Trading } from '../../evaluation/backtest.ts';
import { callsOf, cutForecast, type Forecast } from '../../evaluation/forecast.ts';
import { DATE_PRESETS, periodOf, REGIMES, type Period } from '../../market/split.ts';
import { modelOf, MODEL_NAMES } from '../../models/catalogue.ts';
import { describeVariant, referenceRows, remember, rowOf, seedResult, type Row } from './rows.ts';
import type { Run } from '../../experiment/record.ts';

type Prices = Pick<Run['data'], 'name' | 'simulated' | 'hash'>;

export type ComparedRun = Pick<Run, 'method' | 'settings' | 'data' | 'test' | 'notes'>;

/** Someone's predictions, laid beside prices by `forecastFromRows`. */
export interface Upload {
  label: string;
  data: Prices;
  forecast: Forecast;
  notes?: string[];
}

export interface Scenario {
  key: string;
  label: string;
  data: Prices;
  testFrom: string;
  testTo: string;
  trading: Trading;
  /** In the catalogue's order, then the uploads, always-up and the market. */
  rows: Row[];
}

export const SEEDS_IN_TABLE =
  'Each figure is the mean over seeds, with their standard deviation. Runs share a row only if they differ in nothing but the seed. An interval is for that mean, from redrawing blocks of days.';

export function paperTrading({ name }: Pick<Prices, 'name'>): Trading {
  return { ...PAPER_TRADING, longOnly: isLongOnlyMarket(name) };
}

/**
 * Of two runs of one experiment, the later in the list is kept. An upload joins each setting on its prices in which it
 * has something to score, cut to those days, or else stands as a setting of its own.
 */
export function compareRuns(
  runs: ComparedRun[],
  uploads: Upload[] = [],
  tradingFor: (data: Prices) => Trading = paperTrading,
): Scenario[] {
  const placed = new Set<Upload>();
  const settingKey = ({ data, settings }: ComparedRun) => [data.hash, ...Object.values(periodOf(settings))].join(' ');
  const ofRuns = [...groupBy(runs, settingKey)].map(([key, members]) => {
    const [{ data, settings }] = members;
    const trading = tradingFor(data);
    const joining = uploads.flatMap((upload, index) => {
      const forecast = upload.data.hash === data.hash && cutToPeriod(upload.forecast, settings);
      if (!forecast) return [];
      placed.add(upload);
      return uploadRow({ ...upload, forecast }, index, trading);
    });
    const { testFrom, testTo } = settings;
    const label = `${data.name}, ${describePeriod(settings)}`;
    return finish({ key, label, data, testFrom, testTo, trading, rows: [...modelRows(members, trading), ...joining] });
  });

  const spanKey = ({ data, forecast }: Upload) => [data.hash, forecast.dates[0], forecast.dates.at(-1)].join(' ');
  const alone = uploads.filter((upload) => !placed.has(upload));
  const ofUploads = [...groupBy(alone, spanKey)].map(([key, members]) => {
    const [{ data, forecast }] = members;
    const [testFrom, testTo, trading] = [forecast.dates[0], forecast.dates.at(-1)!, tradingFor(data)];
    const rows = members.map((upload) => uploadRow(upload, uploads.indexOf(upload), trading));
    return finish({ key, label: `${data.name}, ${testFrom} to ${testTo}`, data, testFrom, testTo, trading, rows });
  });
  return [...ofRuns, ...ofUploads];
}

/** The name of a regime or a preset, or else the dates. */
export function describePeriod(period: Period): string {
  const known = [...Object.values(REGIMES), ...Object.values(DATE_PRESETS)].find(
    (each) => JSON.stringify(periodOf(each)) === JSON.stringify(periodOf(period)),
  );
  return known?.label ?? `${period.testFrom} to ${period.testTo}, ${period.validationMonths}-month validation`;
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** A market's hash covers only its closes, so the notes on what else a model lacked also tell its runs apart. */
export function rowKey({ settings, notes }: ComparedRun): string {
  return [settings.model, describeVariant(settings), ...(modelOf(settings.model).bars ? notes : [])].join('|');
}

function modelRows(runs: ComparedRun[], trading: Trading): Row[] {
  const rows = [...groupBy(runs, rowKey)].map(([key, members]) => {
    const [{ settings }] = members;
    const { label, role, seeded } = modelOf(settings.model);
    const latest = [...new Map(members.map((run) => [run.settings.seed, run]))].sort(([a], [b]) => a - b);
    const notes = [...new Set(latest.flatMap(([, run]) => run.notes))];
    const seeds = latest.map(([seed, run]) => seedResult(seeded ? seed : null, run.test, trading));
    return rowOf({ key, label, variant: describeVariant(settings), model: settings.model, role, notes }, seeds);
  });
  return rows.sort((a, b) => MODEL_NAMES.indexOf(a.model!) - MODEL_NAMES.indexOf(b.model!));
}

function uploadRow({ label, forecast, notes = [] }: Upload, index: number, trading: Trading): Row {
  const heading = { key: `upload ${index}`, label, variant: 'uploaded', model: null, role: 'upload' as const };
  return rowOf({ ...heading, notes: [...notes] }, [seedResult(null, forecast, trading)]);
}

/** Adds the references, which stand for any run of always-up, and marks rows that cover other stock-days. */
function finish(setting: Scenario): Scenario {
  const references = referenceRows(setting.rows[0].seeds[0].forecast, setting.trading);
  const rows = setting.rows.filter((row) => row.role !== 'reference');
  const [{ stockDays }] = references;
  for (const row of rows.filter((row) => row.stockDays !== stockDays)) {
    row.notes.push(`Scored on ${whole(row.stockDays)} stock-days, where the references have ${whole(stockDays)}.`);
  }
  return { ...setting, rows: [...rows, ...references] };
}

function cutToPeriod(forecast: Forecast, { testFrom, testTo }: Period): Forecast | undefined {
  return remember(forecast, `${testFrom}:${testTo}`, () => {
    const cut = cutForecast(forecast, testFrom, testTo);
    return callsOf(cut).length ? cut : undefined;
  });
}
