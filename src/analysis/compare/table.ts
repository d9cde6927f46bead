// The comparison table: runs and uploaded forecasts, grouped by scenario (prices, period and target) and then by model.
import { groupBy } from '../../common/arrays.ts';
import { whole } from '../../common/format.ts';
import { paperTrading, type Trading } from '../../evaluation/backtest.ts';
import { callsOf, cutForecast, type Forecast } from '../../evaluation/forecast.ts';
import { identitiesOf } from '../../experiment/key.ts';
import { cleaningOf, earlierMethodNote, methodMarks } from '../../experiment/method.ts';
import type { PricesId, Run } from '../../experiment/record.ts';
import type { Period } from '../../market/split.ts';
import { modelOf, MODEL_NAMES } from '../../models/catalogue.ts';
import { titleUnlessDefault, type TargetChoice } from '../../targets/target.ts';
import { describeVariant, nameRows } from './names.ts';
import { describePeriod, periodKey } from './periods.ts';
import { referenceRows, remember, rowOf, seedResult, type Row } from './rows.ts';

type Prices = Pick<Run['data'], 'name' | 'simulated' | 'hash' | 'cleaned'>;

export type ComparedRun = Pick<Run, 'method' | 'settings' | 'data' | 'test' | 'notes'>;

/** Someone's predictions, laid beside prices by `forecastFromRows`. */
export interface Upload {
  /** Of its predictions. This identifies it, and the label does not. */
  hash: string;
  label: string;
  data: Prices;
  forecast: Forecast;
  notes?: string[];
}

/** One target on one set of prices in one period. All its rows are scored against the same outcomes. */
export interface Scenario extends TargetChoice {
  key: string;
  label: string;
  data: Prices;
  testFrom: string;
  testTo: string;
  trading: Trading;
  /** Always giving the commoner label. */
  trivial: { name: string; acc: number };
  /** In the catalogue's order, then the uploads and the references. */
  rows: Row[];
}

/** An upload covers a test period if it predicts at least this share of the stock-days. */
const LEAST_COVERAGE = 0.9;

/**
 * Of two runs with one identity, the later in the list is kept. An upload joins each scenario on its prices in which it
 * has something to score, cut to those days. Unless one of them scores all of it, it also gets a scenario of its own.
 * `currentPrices` show which of the earlier runs would be on cleaned prices today.
 */
export function compareRuns(
  runs: ComparedRun[],
  uploads: Upload[] = [],
  tradingFor: (data: Prices) => Trading = paperTrading,
  currentPrices: PricesId[] = [],
): Scenario[] {
  const known = [...currentPrices, ...runs.map(({ data }) => data).filter(({ cleaned }) => cleaned)];
  const current = (data: PricesId) => known.find(({ hash }) => hash === data.hash) ?? data;
  const scenarioOf = (key: string, data: Prices, given: Dates & TargetChoice, period: string) => {
    const { testFrom, testTo, target, horizon } = given;
    const cleaning = cleaningOf(data, testTo, horizon);
    const which = cleaning ? `prices cleaned as ${cleaning.slice(0, 6)}` : 'earlier method, prices not cleaned';
    const label =
      [data.name, period, ...titleUnlessDefault(given)].join(', ') +
      `${cleaning === cleaningOf(current(data), testTo, horizon) ? '' : ` (${which})`}`;
    return { key, label, data, testFrom, testTo, target, horizon, trading: tradingFor(data) };
  };

  const scoredWhole = new Set<Upload>();
  const ofRuns = [...groupBy(runs, (run) => scenarioKey(run.data, run.settings))].map(([key, members]) => {
    const [{ data, settings }] = members;
    const scenario = scenarioOf(key, data, settings, describePeriod(settings));
    const joining = uploads.flatMap((upload) => {
      const { target, horizon } = upload.forecast;
      const cut =
        scenarioKey(upload.data, { ...settings, target, horizon }) === key && cutToPeriod(upload.forecast, settings);
      if (!cut) return [];
      if (cut.dates.length === upload.forecast.dates.length) scoredWhole.add(upload);
      return uploadRow(upload, cut, scenario.trading);
    });
    return withReferences(scenario, [...modelRows(members, scenario.trading, current(data)), ...joining]);
  });

  const spanKey = ({ data, forecast }: Upload) => {
    const [from, to] = [forecast.dates[0], forecast.dates.at(-1)!];
    return [data.hash, from, to, ...titleUnlessDefault(forecast), cleaningOf(data, to, forecast.horizon)]
      .join(' ')
      .trim();
  };
  const others = uploads.filter((upload) => !scoredWhole.has(upload));
  const ofUploads = [...groupBy(others, spanKey)].map(([key, members]) => {
    const [{ data, forecast }] = members;
    const [testFrom, testTo] = [forecast.dates[0], forecast.dates.at(-1)!];
    const scenario = scenarioOf(key, data, { ...forecast, testFrom, testTo }, `${testFrom} to ${testTo}`);
    const rows = members.map((upload) => uploadRow(upload, upload.forecast, scenario.trading));
    return withReferences(scenario, rows);
  });

  const scenarios = [...ofRuns, ...ofUploads];
  nameRows(scenarios.flatMap(({ rows }) => rows));
  for (const alike of groupBy(scenarios, ({ label }) => label).values())
    if (alike.length > 1) for (const scenario of alike) scenario.label += ` (${scenario.data.hash.slice(0, 6)})`;
  return scenarios;
}

/** Links hold these keys. Prices that were cleaned differently have other stock-days, and so another key. */
export function scenarioKey(prices: PricesId, period: Period & Partial<TargetChoice>): string {
  const cleaning = cleaningOf(prices, period.testTo, period.horizon);
  return [prices.hash, periodKey(period), ...titleUnlessDefault(period), cleaning].join(' ').trim();
}

type Dates = Pick<Period, 'testFrom' | 'testTo'>;

function modelRows(runs: ComparedRun[], trading: Trading, current: PricesId): Row[] {
  const rows = [...groupBy(runs, (run) => identitiesOf(run).anySeed).values()].map((members) => {
    const [{ settings, data, method: version }] = members;
    const { label, role, seeded } = modelOf(settings.model);
    const bySeed = [...new Map(members.map((run) => [run.settings.seed, run]))].sort(([a], [b]) => a - b);
    const earlier = members.flatMap((run) => earlierMethodNote(run, current) ?? []);
    const notes = [...new Set([...earlier, ...bySeed.flatMap(([, run]) => run.notes)])];
    const changed = methodMarks({ hash: data.hash }, settings).length > 0;
    const method = earlier.length ? 'earlier' : changed ? 'current' : null;
    const variant = describeVariant(settings);
    const key = `${settings.model}|${variant}${earlier.length ? `|method ${version}` : ''}`;
    const seeds = bySeed.map(([seed, run]) => seedResult(seeded ? seed : null, run.test, trading));
    const heading = { key, label, variant, model: settings.model, role, notes };
    return rowOf({ ...heading, settings, method, hash: data.barsHash }, seeds);
  });
  // A row has one key in every scenario, so the hash of its volumes enters the key only where two rows need it.
  for (const alike of groupBy(rows, ({ key }) => key).values()) {
    for (const row of alike.length > 1 ? alike : []) {
      row.key += `|${row.hash}`;
      row.notes.push(`It read the highs, lows and volumes whose hash begins ${row.hash?.slice(0, 6)}.`);
    }
  }
  return rows.sort((a, b) => MODEL_NAMES.indexOf(a.model!) - MODEL_NAMES.indexOf(b.model!));
}

function uploadRow({ hash, label, forecast: { dates }, notes = [] }: Upload, scored: Forecast, trading: Trading): Row {
  const partial = scored.dates.length < dates.length;
  const outside =
    `${whole(dates.length - scored.dates.length)} of its ${whole(dates.length)} days lie outside this test period. ` +
    `All are scored in the scenario from ${dates[0]} to ${dates.at(-1)}, unless another test period holds them.`;
  const heading = { key: `upload ${hash}`, label, variant: 'uploaded', model: null, role: 'upload' as const, hash };
  const seeds = [seedResult(null, scored, trading)];
  return rowOf({ ...heading, partial, notes: partial ? [outside, ...notes] : [...notes] }, seeds);
}

/** Adds the references, of which always-up stands for any run of it. Rows that cover other stock-days say so. */
function withReferences(scenario: Omit<Scenario, 'rows' | 'trivial'>, given: Row[]): Scenario {
  const { rows: references, trivial } = referenceRows(given[0].seeds[0].forecast, scenario.trading);
  const rows = given.filter((row) => row.role !== 'reference');
  const [{ stockDays }] = references;
  for (const row of rows.filter((row) => row.stockDays !== stockDays)) {
    const { dates } = row.seeds[0].forecast;
    row.partial ||= row.role === 'upload' && row.stockDays < LEAST_COVERAGE * stockDays;
    row.notes.push(
      `Scored on ${whole(row.stockDays)} stock-days from ${dates[0]} to ${dates.at(-1)}, where the references have ${whole(stockDays)}.`,
    );
  }
  return { ...scenario, trivial, rows: [...rows, ...references] };
}

function cutToPeriod(forecast: Forecast, { testFrom, testTo }: Period): Forecast | undefined {
  return remember(forecast, `${testFrom}:${testTo}`, () => {
    const cut = cutForecast(forecast, testFrom, testTo);
    return callsOf(cut).length ? cut : undefined;
  });
}
