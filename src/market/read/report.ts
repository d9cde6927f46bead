import { groupBy } from '../../common/arrays.ts';
import { count, printable, someOf } from '../../common/words.ts';
import type { Market } from '../market.ts';
import { describeSplit, splitLike, type SuspectedSplit } from '../stock-splits.ts';
import { DAY_MS, weekday } from './stamp.ts';
import type { AdjustedCandidate } from './unknown-columns.ts';

/** How many there are of something, and the first thousand of them. */
export interface Findings<T> {
  count: number;
  first: T[];
}

export interface ReadReport {
  /** `source` says where the closes came from, such as "Adj Close" or "PRC / CFACPR". */
  files: { name: string; shape: 'long' | 'wide' | 'single' | 'qlib'; source: string }[];
  stocks: number;
  days: number;
  prices: number;
  from: string;
  to: string;
  /** Prices that came again with the same value, and were kept once. */
  duplicates: number;
  skipped: Findings<{ file: string; line: number; reason: string; symbol?: string }>;
  /** Runs of trading days without a price, between a stock's first price and its last. */
  gaps: Findings<{ symbol: string; from: string; to: string; days: number }>;
  lateListings: Findings<{ symbol: string; date: string }>;
  earlyEnds: Findings<{ symbol: string; date: string }>;
  suspectedSplits: Findings<SuspectedSplit>;
  /** Sentences about whatever may make results wrong, skipped rows and suspected splits included. */
  warnings: string[];
}

const MOST_LISTED = 1000;
const EXAMPLES = 3;

const noFindings = <T>(): Findings<T> => ({ count: 0, first: [] });

export function addFinding<T>(findings: Findings<T>, item: T): void {
  if (findings.count++ < MOST_LISTED) findings.first.push(item);
}

/** What the readers note on their way. */
export class Log {
  readonly files: ReadReport['files'] = [];
  readonly adjustedCandidates = new Map<string, AdjustedCandidate[]>();
  readonly skipped: ReadReport['skipped'] = noFindings();
  readonly filesByWarning = new Map<string, string[]>();

  /** One warning about many files is given once. */
  warn(warning: string, file?: string): void {
    const files = this.filesByWarning.get(warning) ?? [];
    if (file) files.push(file);
    this.filesByWarning.set(warning, files);
  }
}

export function makeReport(market: Market, { files, skipped, filesByWarning }: Log, duplicates: number): ReadReport {
  const { dates, symbols } = market;
  const found = inspect(market);
  const warnings = [
    ...[...filesByWarning].map(([text, paths]) => (paths.length ? `${someOf(paths, EXAMPLES)}: ${text}` : text)),
    ...calendarWarnings(dates),
    ...symbolWarnings(symbols),
    ...sentence(skipped, 'skipped row', ({ file, line, reason }) => `${file} line ${line} (${reason})`),
    ...sentence(found.suspectedSplits, 'possible unadjusted split', describeSplit),
  ].map(printable);
  const extent = { stocks: symbols.length, days: dates.length, from: dates[0], to: dates.at(-1)! };
  return { files, ...extent, duplicates, skipped, ...found, warnings };
}

/** The report in a few sentences, but for its warnings. */
export function summarise(report: ReadReport): string[] {
  const sources = someOf([...new Set(report.files.map((file) => file.source))]);
  return [
    `Read ${count(report.prices, 'price')} of ${count(report.stocks, 'stock')} on ${count(report.days, 'day')}, ` +
      `${report.from} to ${report.to}, from ${count(report.files.length, 'file')} (closes: ${sources}).`,
    ...(report.duplicates ? [`${count(report.duplicates, 'repeated price')}, kept once.`] : []),
    ...sentence(report.gaps, 'gap', ({ symbol, from, days }) => `${symbol} from ${from} (${count(days, 'day')})`),
    ...sentence(report.lateListings, 'late listing', ({ symbol, date }) => `${symbol} on ${date}`),
    ...sentence(report.earlyEnds, 'early end', ({ symbol, date }) => `${symbol} on ${date}`),
  ];
}

function sentence<T>(findings: Findings<T>, noun: string, describe: (item: T) => string): string[] {
  const examples = findings.first.slice(0, EXAMPLES).map(describe);
  return findings.count ? [`${count(findings.count, noun)}: ${someOf(examples, EXAMPLES, findings.count)}.`] : [];
}

function inspect({ dates, symbols, closes }: Market) {
  const gaps: ReadReport['gaps'] = noFindings();
  const lateListings: ReadReport['lateListings'] = noFindings();
  const earlyEnds: ReadReport['earlyEnds'] = noFindings();
  const suspectedSplits: ReadReport['suspectedSplits'] = noFindings();
  const stocks = symbols.length;
  const lastDays = new Int32Array(stocks).fill(-1);
  let prices = 0;
  for (let day = 0; day < dates.length; day++) {
    for (let stock = 0; stock < stocks; stock++) {
      const close = closes[day * stocks + stock];
      if (Number.isNaN(close)) continue;
      prices++;
      const last = lastDays[stock];
      const symbol = symbols[stock];
      lastDays[stock] = day;
      if (last < 0 && day > 0) addFinding(lateListings, { symbol, date: dates[day] });
      if (last < 0) continue;
      if (day - last > 1) addFinding(gaps, { symbol, from: dates[last + 1], to: dates[day - 1], days: day - last - 1 });
      const growth = close / closes[last * stocks + stock];
      const ratio = splitLike(growth);
      if (ratio) addFinding(suspectedSplits, { symbol, date: dates[day], change: growth - 1, ratio });
    }
  }
  for (const [stock, day] of lastDays.entries()) {
    if (day < dates.length - 1) addFinding(earlyEnds, { symbol: symbols[stock], date: dates[day] });
  }
  return { prices, gaps, lateListings, earlyEnds, suspectedSplits };
}

function calendarWarnings(dates: string[]): string[] {
  const steps = dates.slice(1, -1).map((date, day) => (Date.parse(date) - Date.parse(dates[day])) / DAY_MS);
  const isSparse = steps.length > 0 && steps.every((step) => step > 4);
  const warnings = isSparse ? ['The dates are a week or more apart, but CRAFT is meant for daily prices.'] : [];
  const weekends = dates.filter((date) => weekday(date) % 6 === 0);
  if (weekends.length) warnings.push(`${count(weekends.length, 'date')} on a weekend: ${someOf(weekends, EXAMPLES)}.`);
  return warnings;
}

/** Symbols stay as written, so a slip in typing one splits a stock in two. */
function symbolWarnings(symbols: string[]): string[] {
  const groups = groupBy(symbols, (symbol) => symbol.normalize('NFKC').toUpperCase().replace(/\.$/, ''));
  const pairs = [...groups.values()].filter((group) => group.length > 1).map((group) => group.join(' and '));
  return pairs.length ? [`Spelled almost alike, but read as different stocks: ${someOf(pairs, EXAMPLES)}.`] : [];
}
