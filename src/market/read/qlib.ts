import { InputError } from '../../common/errors.ts';
import { quote, someOf } from '../../common/words.ts';
import type { Market } from '../market.ts';
import { plausible, type Bars } from './bars.ts';
import { collect, type Bytes } from './bytes.ts';
import { BAR_FIELDS } from './headings.ts';
import { inDateRange, stockFilter, type ReadOptions } from './options.ts';
import type { Memberships, Panel } from './panel.ts';
import { FileContext } from './context.ts';
import type { Log } from './report.ts';
import type { UnpackedFile } from './sources.ts';
import { isIsoDate } from './stamp.ts';

const CALENDAR = /(^|\/)calendars\/day\.txt$/;
const UNIVERSE = /(?:^|\/)instruments\/([^/]+)\.txt$/;
/** Qlib prefixes the folders of symbols, such as PRN, that Windows reserves. */
const FEATURE = /(?:^|\/)features\/(?:_qlib_)?([^/]+)\/(\w+)\.day\.bin$/;
const ANY_PART = /(^|\/)(features\/[^/]+\/[^/]+\.bin|calendars\/[^/]+\.txt)$/;
/** Shanghai's and Shenzhen's indices are stored like stocks. */
const INDEX = /^(SH000|SZ399)\d{3}$/;

interface Part {
  path: string;
  bytes: Bytes;
}

/** Whether a path is one of the many parts of a Qlib folder that need not be opened. */
export function isUnusedQlibPart(path: string, { bars }: { bars?: boolean } = {}): boolean {
  const fields = bars ? ['close', ...BAR_FIELDS] : ['close', 'volume'];
  return ANY_PART.test(path) && !CALENDAR.test(path) && !fields.includes(FEATURE.exec(path)?.[2] ?? '');
}

/** Qlib's binary folder. An archive gives its parts in any order, so they are held until all have come. */
export class QlibFolder {
  private calendar?: Part;
  private readonly universes = new Map<string, Part>();
  /** By field, then by symbol. */
  private readonly features = new Map<string, Map<string, Part>>();

  /** Keeps a file if it is a part, and says whether it was. */
  async take({ path, bytes }: UnpackedFile): Promise<boolean> {
    const universe = UNIVERSE.exec(path)?.[1];
    const [, symbol, field] = FEATURE.exec(path) ?? [];
    if (!universe && !symbol && !CALENDAR.test(path)) return false;
    // Anyone's folder may be called "instruments", but only Qlib's lists have a symbol and two dates on a line.
    if (universe && !/^([^\t]+(\t\d{4}-[\d :-]+){2}|$)/.test(new TextDecoder().decode(await bytes.peek(100))))
      return false;
    const part = { path, bytes: (await collect(bytes.until())).slice() };
    if (symbol) this.features.set(field, (this.features.get(field) ?? new Map()).set(symbol.toUpperCase(), part));
    else if (universe) this.universes.set(universe, part);
    else if (this.calendar) new FileContext(path).refuse('this is a second Qlib folder. Load one at a time.');
    else this.calendar = part;
    return true;
  }

  addTo(panel: Panel, options: ReadOptions, log: Log): void {
    const closes = this.features.get('close');
    if (!this.calendar && !closes) return;
    if (!this.calendar || !closes) {
      const missing = this.calendar ? 'features/*/close.day.bin' : 'calendars/day.txt';
      throw new InputError(`The Qlib folder has no ${missing}. Load the folder that holds calendars and features.`);
    }
    const name = this.calendar.path.replace(CALENDAR, '') || 'Qlib folder';
    const dates = readCalendar(this.calendar.path, this.calendar.bytes);
    const add = panel.adder(
      name,
      dates.map((date) => (inDateRange(date, options) ? date : undefined)),
    );
    const members = (panel.memberships = this.memberships(new FileContext(name), options));
    const isWanted = stockFilter(options, panel.seen);
    const indices = [];
    for (const [symbol, part] of closes) {
      if (!isWanted(symbol) || (members && !members.has(symbol) && symbol !== options.index)) continue;
      if (INDEX.test(symbol) && symbol !== options.index && !options.stocks) indices.push(symbol);
      else add(symbol, readCloses(part, dates), this.barsOf(symbol, dates.length));
    }
    if (indices.length) log.warn(`Left out as indices: ${someOf(indices)}.`);
    log.files.push({ name, shape: 'qlib', source: 'close' });
  }

  /** A broken file leaves its field missing. */
  private barsOf(symbol: string, days: number): Bars {
    const bars: Bars = {};
    for (const field of BAR_FIELDS) {
      const part = this.features.get(field)?.get(symbol);
      const values = part && readFeature(part.bytes, days);
      if (values instanceof Float64Array) bars[field] = values.map((value) => plausible(field, value));
    }
    return bars;
  }

  /** Undefined for every stock. */
  private memberships(file: FileContext, options: ReadOptions): Memberships | undefined {
    const names = [...this.universes.keys()].sort();
    const name = options.universe ?? (options.stocks ? undefined : names.length === 1 ? names[0] : undefined);
    if (name === undefined && (options.stocks || !names.length)) return;
    const list = this.universes.get(name ?? '');
    if (!list) {
      const text = `${name ? `there is no universe ${quote(name)}` : 'there are several universes'}: it has ${names.join(', ') || 'none'}.`;
      if (!names.length) file.refuse(text);
      return file.ask(
        'universe',
        text,
        names.map((universe) => ({ label: universe, options: { universe } })),
      );
    }
    const { membersOn } = options;
    const [from, to] = [membersOn ?? options.from ?? '', membersOn ?? options.to ?? '9'];
    const periods: Memberships = new Map();
    for (const line of linesOf(list.bytes)) {
      const [symbol, first = '', last = ''] = line.toUpperCase().split('\t');
      periods.set(symbol, [...(periods.get(symbol) ?? []), { from: first.slice(0, 10), to: last.slice(0, 10) }]);
    }
    return new Map([...periods].filter(([, own]) => own.some((period) => period.from <= to && period.to >= from)));
  }
}

/** [T, N]: 1 on the days when a stock is in the universe. Undefined if every price is on such a day. */
export function membersOf({ dates, symbols, closes }: Market, memberships?: Memberships): Uint8Array | undefined {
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

function readCalendar(path: string, bytes: Bytes): string[] {
  const dates = linesOf(bytes).map((line) => line.replace(/ 00:00:00$/, ''));
  const bad = dates.findIndex((date, day) => !isIsoDate(date) || date <= dates[day - 1]);
  if (bad >= 0)
    new FileContext(path).refuse(`${quote(dates[bad])} is not a YYYY-MM-DD date later than the one before.`, bad + 1);
  return dates;
}

function readCloses({ path, bytes }: Part, dates: string[]): Float64Array {
  const refuse = (problem: string) =>
    new FileContext(path).refuse(`${problem}. Download or dump the Qlib folder again.`);
  const closes = readFeature(bytes, dates.length);
  if (typeof closes === 'string') return refuse(closes);
  const negative = closes.findIndex((close) => close < 0);
  if (negative >= 0) refuse(`the close on ${dates[negative]} is negative`);
  return closes.map((close) => (close > 0 && close < Infinity ? close : NaN));
}

/** Little-endian 32-bit floats: the calendar index of the first value, then a value a day. Or else what is wrong. */
function readFeature(bytes: Bytes, days: number): Float64Array | string {
  const values = new Float64Array(days).fill(NaN);
  if (bytes.length % 4) return 'its size is not a multiple of 4 bytes';
  if (!bytes.length) return values;
  const floats = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [start, length] = [floats.getFloat32(0, true), bytes.length / 4 - 1];
  if (!Number.isInteger(start) || start < 0) return `it starts at calendar index ${start}`;
  if (start + length > days) return 'its values run past the end of the calendar';
  for (let offset = 0; offset < length; offset++) values[start + offset] = floats.getFloat32(4 * (offset + 1), true);
  return values;
}
