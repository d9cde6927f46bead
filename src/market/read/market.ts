import { InputError } from '../../common/errors.ts';
import { count, quote, someOf } from '../../common/words.ts';
import type { Market } from '../market.ts';
import { readPanel, type OnProgress } from './files.ts';
import { stockFilter, type InputFile, type ReadOptions } from './options.ts';
import type { Panel } from './panel.ts';
import { Ambiguity, type Question } from './problems.ts';
import { Log, makeReport, type ReadReport } from './report.ts';
import { readSectors } from './sectors.ts';
import { stem } from './sources.ts';
import { isIsoDate } from './stamp.ts';

export interface Loaded {
  market: Market;
  report: ReadReport;
}

/** Reads price files, folders and archives into one market. Bad or ambiguous input throws an InputError. */
export async function readMarket(
  files: InputFile[],
  options: ReadOptions = {},
  onProgress?: OnProgress,
): Promise<Loaded> {
  checkDates(options);
  const { index, stocks } = options;
  const sectors = options.sectors && (await readSectors(options.sectors, options.encoding));
  const log = new Log();
  const withIndex = stocks && typeof index === 'string' ? { ...options, stocks: [...stocks, index] } : options;
  const panel = await readPanel(files, withIndex, log, onProgress);
  const series = index === undefined ? undefined : await readIndex(index, panel, options, log);
  if (panel.isEmpty) throw new InputError('There are no stocks besides the index. Load their prices too.');

  const { dates, symbols, values, bars } = panel.toGrid();
  const market: Market = { name: nameOf(files), simulated: false, dates, symbols, closes: values };
  if (options.bars) market.bars = bars;
  const loaded = new Set(symbols);
  const absent = stocks?.filter(stockFilter(options)).filter((symbol) => !loaded.has(symbol) && symbol !== index) ?? [];
  if (absent.length) log.warn(`No prices were found for ${someOf(absent)}.`);
  if (sectors) {
    market.sectors = symbols.map((symbol) => sectors.get(symbol));
    const unknown = symbols.filter((symbol) => !sectors.has(symbol));
    if (unknown.length) log.warn(`The sector table lacks ${count(unknown.length, 'stock')}: ${someOf(unknown)}.`);
  }
  if (series) {
    const { closes } = (market.index = { name: series.name, ...series.on(dates) });
    const lacking = dates.filter((_, day) => Number.isNaN(closes[day]));
    if (lacking.length === dates.length)
      throw new InputError(
        `The index has no value from ${dates[0]} to ${dates.at(-1)}. Load one that covers the prices.`,
      );
    if (lacking.length) log.warn(`The index lacks ${count(lacking.length, 'day')}: ${someOf(lacking, 3)}.`);
  }
  return { market, report: makeReport(market, log, panel.duplicates) };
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

async function readIndex(index: InputFile | string, prices: Panel, options: ReadOptions, log: Log) {
  if (typeof index === 'string') {
    const on = prices.take(index);
    if (!on) throw new InputError(`The index ${quote(index)} is not among the symbols: ${someOf(prices.symbols)}.`);
    return { name: index, on };
  }
  const { dateOrder, decimal, encoding, lateStamps, bars } = options;
  const panel = await readPanel([index], { dateOrder, decimal, encoding, lateStamps, bars }, log).catch((error) => {
    // The column options belong to the prices, so they cannot settle a question about the index.
    if (!(error instanceof Ambiguity && ['columns', 'universe'].includes(error.question.topic))) throw error;
    throw new InputError(`${index.name}: an index needs one row a day, under the headings date and close.`);
  });
  const [name, ...others] = panel.symbols;
  if (others.length)
    throw new InputError(`${index.name}: an index is one series, but this has ${someOf(panel.symbols)}. Keep one.`);
  return { name, on: panel.take(name)! };
}

function checkDates({ from, to, membersOn }: ReadOptions): void {
  const bad = [from, to, membersOn].find((date) => date && !isIsoDate(date));
  if (bad) throw new InputError(`${quote(bad)} is not a date. Write it as YYYY-MM-DD.`);
  if (from && to && from > to) throw new InputError(`The first date, ${from}, is after the last, ${to}. Swap them.`);
}

/** The one file or folder that was given, or else the first file and how many more. */
function nameOf(files: InputFile[]): string {
  const [first, ...others] = new Set(files.map((file) => file.name.split('/')[0]));
  return others.length ? `${stem(first)} and ${others.length} more` : stem(first);
}
