import { groupBy } from '../../common/arrays.ts';
import { InputError } from '../../common/errors.ts';
import { quote, someOf } from '../../common/words.ts';
import type { Market } from '../market.ts';
import { fieldsToRead, plausible } from './bars.ts';
import { collect, type Bytes } from './bytes.ts';
import { Ambiguity, refuse } from './context.ts';
import type { BarField } from './headings.ts';
import { inDateRange, type ReadOptions } from './options.ts';
import { Series, type Panel } from './panel.ts';
import type { UnpackedFile } from './sources.ts';
import { isIsoDate } from './stamp.ts';

const CALENDAR = /(^|\/)calendars\/day\.txt$/;
const UNIVERSE = /(?:^|\/)instruments\/([^/]+)\.txt$/;
/** Qlib prefixes the folders of symbols, such as PRN, that Windows reserves. */
const FEATURE = /(?:^|\/)features\/(?:_qlib_)?([^/]+)\/(\w+)\.day\.bin$/;
const ANY_PART = /(^|\/)(features\/[^/]+\/[^/]+\.bin|calendars\/[^/]+\.txt)$/;
/** Shanghai's and Shenzhen's indices are stored like stocks. */
const INDEX = /^(SH000|SZ399)\d{3}$/;

type Part = [path: string, bytes: Bytes];

/** Whether a path is one of the many parts of a Qlib folder that need not be opened. */
export function isUnusedQlibPart(path: string, { bars }: { bars?: boolean } = {}): boolean {
  const fields = ['close', ...fieldsToRead(bars)];
  return ANY_PART.test(path) && !CALENDAR.test(path) && !fields.includes(FEATURE.exec(path)?.[2] ?? '');
}

/** Reads a file if it is a part of Qlib's binary folder. An archive gives the parts in any order, so all are held. */
export async function qlibPart({ path, head, chunks }: UnpackedFile): Promise<Part | undefined> {
  // Anyone's folder may be called "instruments", but only Qlib's lists have a symbol and two dates on a line.
  const isUniverse = UNIVERSE.test(path) && /^([^\t]+(\t\d{4}-[\d :-]+){2}|$)/.test(linesOf(head)[0]);
  if (isUniverse || FEATURE.test(path) || CALENDAR.test(path)) return [path, new Uint8Array(await collect(chunks))];
}

export function addQlibFolder(parts: Part[], panel: Panel): void {
  const [calendar, second] = parts.filter(([path]) => CALENDAR.test(path));
  if (second) refuse(second[0], 'this is a second Qlib folder. Load one at a time.');
  const features = groupBy(parts, ([path]) => FEATURE.exec(path)?.[1].toUpperCase() ?? '');
  const partOf = (symbol: string, field: string) =>
    features.get(symbol)!.findLast(([path]) => path.endsWith(`/${field}.day.bin`));
  const symbols = [...features.keys()].filter((symbol) => partOf(symbol, 'close'));
  if (!calendar && !symbols.length) return;
  if (!calendar || !symbols.length) {
    const missing = calendar ? 'features/*/close.day.bin' : 'calendars/day.txt';
    throw new InputError(`The Qlib folder has no ${missing}. Load the folder that holds calendars and features.`);
  }
  const name = calendar[0].replace(CALENDAR, '') || 'Qlib folder';
  const dates = readCalendar(calendar);
  const { index, stocks, bars } = panel.filters;
  const members = (panel.memberships = readMemberships(name, parts, panel.filters));
  const wanted = symbols.filter(
    (symbol) => panel.wants(symbol) && (!members || members.has(symbol) || symbol === index),
  );
  const indices = wanted.filter((symbol) => INDEX.test(symbol) && symbol !== index && !stocks);

  function* readEach(): Generator<Series> {
    for (const symbol of wanted.filter((symbol) => !indices.includes(symbol))) {
      const series = new Series(symbol);
      series.values = readFeature(partOf(symbol, 'close')!, 'close', dates);
      for (const field of fieldsToRead(bars)) {
        const part = partOf(symbol, field);
        if (part) series.bars[field] = readFeature(part, field, dates);
      }
      yield series;
    }
  }
  panel.add(name, dates, readEach());
  if (indices.length) panel.log.warn(`Left out as indices: ${someOf(indices)}.`);
  panel.log.files.push({ name, shape: 'qlib', source: 'close' });
}

/** Undefined if every stock is to be loaded. */
function readMemberships(file: string, parts: Part[], options: ReadOptions): Panel['memberships'] {
  const lists = new Map(parts.map(([path, bytes]) => [UNIVERSE.exec(path)?.[1], bytes]));
  const names = [...lists.keys()].filter((name) => name !== undefined).sort();
  if (options.universe === undefined && (options.stocks || !names.length)) return;
  const list = lists.get(options.universe ?? (names.length === 1 ? names[0] : ''));
  if (!list) {
    const problem = options.universe
      ? `there is no universe ${quote(options.universe)}`
      : 'there are several universes';
    if (!names.length) refuse(file, `${problem}: it has none.`);
    const choices = names.map((universe) => ({ label: universe, options: { universe } }));
    const text = `${problem}: it has ${names.join(', ')}.`;
    throw new Ambiguity({ topic: 'universe', file, text, preview: [], choices });
  }
  const periods = linesOf(list).map((line) => {
    const [symbol, first = '', last = ''] = line.toUpperCase().split('\t');
    return { symbol, from: first.slice(0, 10), to: last.slice(0, 10) };
  });
  const [from, to] = [options.membersOn ?? options.from ?? '', options.membersOn ?? options.to ?? '9'];
  const bySymbol = [...groupBy(periods, (period) => period.symbol)];
  return new Map(bySymbol.filter(([, own]) => own.some((period) => period.from <= to && period.to >= from)));
}

/** [T, N]: 1 on the days when a stock is in the universe. Undefined if every price is on such a day. */
export function membersOf({ dates, symbols, closes }: Market, { memberships }: Panel): Uint8Array | undefined {
  if (!memberships) return;
  const members = new Uint8Array(closes.length);
  symbols.forEach((symbol, stock) => {
    // A stock from a table beside the folder is always a member.
    for (const period of memberships.get(symbol) ?? [{}]) {
      dates.forEach((date, day) => inDateRange(date, period) && (members[day * symbols.length + stock] = 1));
    }
  });
  return closes.some((close, at) => close > 0 && !members[at]) ? members : undefined;
}

function linesOf(bytes: Bytes): string[] {
  return new TextDecoder().decode(bytes).trim().split(/\r?\n/);
}

function readCalendar([path, bytes]: Part): string[] {
  const dates = linesOf(bytes).map((line) => line.replace(/ 00:00:00$/, ''));
  const bad = dates.findIndex((date, day) => !isIsoDate(date) || date <= dates[day - 1]);
  if (bad >= 0) refuse(path, `${quote(dates[bad])} is not a YYYY-MM-DD date later than the one before.`, bad + 1);
  return dates;
}

/** A file holds 32-bit floats: the calendar index of the first value, then a value a day. */
function readFeature([path, bytes]: Part, field: BarField | 'close', dates: string[]): Float64Array {
  const floats = new Float32Array(bytes.buffer, 0, bytes.length >> 2);
  const start = floats[0] ?? 0;
  const values = new Float64Array(dates.length).fill(NaN);
  let problem;
  if (bytes.length % 4) problem = 'its size is not a multiple of 4 bytes';
  else if (!Number.isInteger(start) || start < 0) problem = `it starts at calendar index ${start}`;
  else if (start + floats.length - 1 > dates.length) problem = 'its values run past the end of the calendar';
  else values.set(floats.subarray(1), start);
  const negative = values.findIndex((value) => value < 0);
  if (negative >= 0) problem = `the close on ${dates[negative]} is negative`;
  // A broken file of another field only leaves that field missing.
  if (problem && field === 'close') refuse(path, `${problem}. Download or dump the Qlib folder again.`);
  return values.map((value) => plausible(field, value));
}
