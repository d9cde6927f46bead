import { InputError } from '../../common/errors.ts';
import { count, printable, quote, someOf } from '../../common/words.ts';
import type { Market } from '../market.ts';
import { Answers, FORMAT_OPTIONS } from './answers.ts';
import { Ambiguity, type Question } from './context.ts';
import { readPanel, unmatchedFilters, type WithOptions } from './files.ts';
import type { InputFile, ReadOptions } from './options.ts';
import type { Panel } from './panel.ts';
import { membersOf } from './qlib.ts';
import { Log, makeReport, type ReadReport } from './report.ts';
import { readSectors } from './sectors.ts';
import { stem, type OnProgress } from './sources.ts';
import { isIsoDate } from './stamp.ts';

export interface Loaded {
  market: Market;
  report: ReadReport;
}

const SINGLE_TABLE = /\.(csv|tsv|txt)(\.gz)?$/i;

/** Reads price files, folders and archives into one market. Bad or ambiguous input throws an InputError. */
export async function readMarket(
  files: InputFile[],
  options: ReadOptions = {},
  onProgress?: OnProgress,
): Promise<Loaded> {
  checkDates(options);
  const all = [...files, options.sectors, options.index].filter((file) => typeof file === 'object');
  const answers = new Answers(options, all.length === 1 && SINGLE_TABLE.test(all[0].name));
  return answers.settle(() => readOnce(files, options, answers, onProgress));
}

/** Like `readMarket`, but returns an ambiguity as a question, since an error loses its fields on leaving a worker. */
export async function readMarketOrAsk(
  ...request: Parameters<typeof readMarket>
): Promise<Loaded | { question: Question }> {
  try {
    return await readMarket(...request);
  } catch (error) {
    if (error instanceof Ambiguity) return { question: error.question };
    throw error;
  }
}

async function readOnce(files: InputFile[], options: ReadOptions, answers: Answers, onProgress?: OnProgress) {
  const { index, stocks, bars } = options;
  const filters = stocks && typeof index === 'string' ? { ...options, stocks: [...stocks, index] } : options;
  const forPrices: WithOptions = (path, read) => answers.read(path, read, filters);
  // A column that is named for all files is a column of the prices.
  const forOthers: WithOptions = (path, read) => answers.read(path, read, { bars }, FORMAT_OPTIONS);
  const log = new Log();
  const sectors = options.sectors && (await readSectors(options.sectors, forOthers));
  const panel = await readPanel(files, filters, forPrices, log, onProgress);
  const unmatched = unmatchedFilters(options, panel);
  const indexPanel = typeof index === 'object' ? await readPanel([index], { bars }, forOthers, log) : panel;
  const series = index === undefined ? undefined : takeIndex(index, indexPanel);
  if (panel.isEmpty) throw new InputError('There are no stocks besides the index. Load their prices too.');

  const grid = panel.toGrid();
  const { dates, symbols, values } = grid;
  const market: Market = { name: nameOf(files), simulated: panel.simulated, dates, symbols, closes: values };
  if (bars) market.bars = grid.bars;
  if (grid.bars.volume) market.volumes = new Float32Array(grid.bars.volume);
  const members = membersOf(market, panel.memberships);
  if (members) market.members = members;
  for (const warning of unmatched) log.warn(warning);
  if (sectors) {
    market.sectors = symbols.map((symbol) => sectors.get(symbol));
    const unknown = symbols.filter((symbol) => !sectors.has(symbol));
    if (unknown.length) log.warn(`The sector table lacks ${count(unknown.length, 'stock')}: ${someOf(unknown)}.`);
  }
  if (series) {
    const { closes, traded } = series.on(dates);
    market.index = { name: series.name, closes, ...(bars && traded && { traded }) };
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

function takeIndex(index: InputFile | string, panel: Panel) {
  const { symbols } = panel;
  if (typeof index === 'object' && symbols.length > 1)
    throw new InputError(`${index.name}: an index is one series, but this has ${someOf(symbols)}. Keep one.`);
  const name = typeof index === 'string' ? index : symbols[0];
  const on = panel.take(name);
  if (!on) throw new InputError(`The index ${quote(name)} is not among the symbols: ${someOf(symbols)}.`);
  return { name, on };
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
