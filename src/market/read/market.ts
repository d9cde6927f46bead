import { InputError } from '../../common/errors.ts';
import { count, printable, quote, someOf } from '../../common/words.ts';
import type { Market } from '../market.ts';
import { Answers } from './answers.ts';
import { Ambiguity, type Question } from './context.ts';
import { readPrices, unmatchedFilters } from './files.ts';
import { forEachTable } from './formats.ts';
import { BAR_FIELDS } from './headings.ts';
import type { InputFile, ReadOptions } from './options.ts';
import { Panel } from './panel.ts';
import { membersOf } from './qlib.ts';
import { makeReport, type ReadReport } from './report.ts';
import { readSectors } from './sectors.ts';
import { stem, unpack, type OnProgress } from './sources.ts';
import { isIsoDate } from './stamp.ts';

export interface Loaded {
  market: Market;
  report: ReadReport;
}

const SINGLE_TABLE = /\.(csv|tsv|txt|parquet)(\.gz)?$/i;

/** Reads price files, folders and archives into one market. Bad or ambiguous input throws an InputError. */
export async function readMarket(files: InputFile[], options: ReadOptions = {}, onProgress?: OnProgress) {
  checkDates(options);
  const all = [...files, options.sectors, options.index].filter((file) => typeof file === 'object');
  const answers = new Answers(options, all.length === 1 && SINGLE_TABLE.test(all[0].name));
  return answers.settle<Loaded>(() => readOnce(files, options, answers, onProgress));
}

/** Like `readMarket`, but returns an ambiguity as a question, since an error loses its fields on leaving a worker. */
export function readMarketOrAsk(...request: Parameters<typeof readMarket>): Promise<Loaded | { question: Question }> {
  return readMarket(...request).catch((error) => {
    if (error instanceof Ambiguity) return { question: error.question };
    throw error;
  });
}

async function readOnce(files: InputFile[], options: ReadOptions, answers: Answers, onProgress?: OnProgress) {
  const { index, bars } = options;
  const sectors = new Map<string, string>();
  for await (const source of unpack(options.sectors ? [options.sectors] : [])) {
    await answers.read(source, (file) => forEachTable(file, (table, rows) => readSectors(table, rows, sectors)), true);
  }
  const panel = new Panel(options);
  const { log } = panel;
  await readPrices(files, panel, answers, onProgress);
  const unmatched = unmatchedFilters(panel);
  const indexPanel = typeof index === 'object' ? new Panel({ bars }, log) : panel;
  if (typeof index === 'object') await readPrices([index], indexPanel, answers);
  const series = index === undefined ? undefined : takeIndex(index, indexPanel);
  if (!panel.stocks.size) throw new InputError('There are no stocks besides the index. Load their prices too.');

  const { dates, symbols, simulated } = panel;
  const stocks = symbols.map((symbol) => panel.stocks.get(symbol)!);
  const market: Market = { name: nameOf(files), simulated, dates, symbols, closes: panel.grid(dates, stocks) };
  const fields = BAR_FIELDS.filter((field) => field !== 'amount' && stocks.some((stock) => stock.bars[field]));
  const grids = Object.fromEntries(fields.map((field) => [field, panel.grid(dates, stocks, field)]));
  if (bars) market.bars = grids;
  if (grids.volume) market.volumes = new Float32Array(grids.volume);
  const members = membersOf(market, panel);
  if (members) market.members = members;
  for (const warning of unmatched) log.warn(warning);
  if (options.sectors) {
    market.sectors = symbols.map((symbol) => sectors.get(symbol));
    const unknown = symbols.filter((symbol) => !sectors.has(symbol));
    if (unknown.length) log.warn(`The sector table lacks ${count(unknown.length, 'stock')}: ${someOf(unknown)}.`);
  }
  if (series) {
    const closes = indexPanel.grid(dates, [series]);
    const traded = (['amount', 'volume'] as const).find((field) => series.bars[field]?.some((value) => value > 0));
    market.index = { name: series.symbol, closes };
    if (bars && traded) market.index.traded = indexPanel.grid(dates, [series], traded);
    const lacking = dates.filter((_, day) => Number.isNaN(closes[day]));
    if (lacking.length === dates.length) {
      const period = `${dates[0]} to ${dates.at(-1)}`;
      throw new InputError(`The index has no value from ${period}. Load one that covers the prices.`);
    }
    if (lacking.length) log.warn(`The index lacks ${count(lacking.length, 'day')}: ${someOf(lacking, 3)}.`);
  }
  onProgress?.(1);
  return { market, report: makeReport(market, log, panel.duplicates) };
}

function takeIndex(index: InputFile | string, { symbols, stocks }: Panel) {
  if (typeof index === 'object' && symbols.length > 1)
    throw new InputError(`${index.name}: an index is one series, but this has ${someOf(symbols)}. Keep one.`);
  const name = typeof index === 'string' ? index : symbols[0];
  const series = stocks.get(name);
  if (!series) throw new InputError(`The index ${quote(name)} is not among the symbols: ${someOf(symbols)}.`);
  stocks.delete(name);
  return series;
}

function checkDates({ from, to, membersOn }: ReadOptions): void {
  const bad = [from, to, membersOn].find((date) => date && !isIsoDate(date));
  if (bad) throw new InputError(`${quote(bad)} is not a date. Write it as YYYY-MM-DD.`);
  if (from && to && from > to) throw new InputError(`The first date, ${from}, is after the last, ${to}. Swap them.`);
}

/** The one file or folder that was given, or else the first file and how many more. */
function nameOf(files: InputFile[]): string {
  const [first, ...others] = new Set(files.map((file) => printable(file.name).split('/')[0]));
  return others.length ? `${stem(first)} and ${others.length} more` : stem(first);
}
