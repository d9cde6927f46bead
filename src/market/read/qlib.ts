import { InputError } from '../../common/errors.ts';
import { collect, type Bytes } from './bytes.ts';
import { inDateRange, stockFilter, type ReadOptions } from './options.ts';
import type { Panel } from './panel.ts';
import { Place, quote, someOf } from './problems.ts';
import type { Log } from './report.ts';
import type { Source } from './sources.ts';
import { isIsoDate } from './stamp.ts';

const CALENDAR = /(^|\/)calendars\/day\.txt$/;
const UNIVERSE = /(?:^|\/)instruments\/([^/]+)\.txt$/;
/** Qlib prefixes the folders of symbols, such as PRN, that Windows reserves. */
const CLOSES = /(?:^|\/)features\/(?:_qlib_)?([^/]+)\/close\.day\.bin$/;
const ANY_PART = /(^|\/)(features\/[^/]+\/[^/]+\.bin|calendars\/[^/]+\.txt)$/;
/** Shanghai's and Shenzhen's indices are stored like stocks. */
const INDEX = /^(SH000|SZ399)\d{3}$/;

/** Whether a path is one of the many parts of a Qlib folder that need not be opened. */
export function isUnusedQlibPart(path: string): boolean {
  return ANY_PART.test(path) && !CALENDAR.test(path) && !CLOSES.test(path);
}

/** Qlib's binary folder. An archive gives its parts in any order, so they are held until all have come. */
export class QlibFolder {
  private calendar?: { path: string; bytes: Bytes };
  private readonly universes = new Map<string, { path: string; bytes: Bytes }>();
  private readonly closes = new Map<string, { path: string; bytes: Bytes }>();

  /** Keeps a file if it is a part, and says whether it was. */
  async take({ path, bytes }: Source): Promise<boolean> {
    const [universe, symbol] = [UNIVERSE.exec(path)?.[1], CLOSES.exec(path)?.[1]];
    if (!universe && !symbol && !CALENDAR.test(path)) return false;
    // Anyone's folder may be called "instruments", but only Qlib's lists have a symbol and two dates on a line.
    if (universe && !/^([^\t]+(\t\d{4}-[\d :-]+){2}|$)/.test(new TextDecoder().decode(await bytes.peek(100))))
      return false;
    const part = { path, bytes: (await collect(bytes.until())).slice() };
    if (symbol) this.closes.set(symbol.toUpperCase(), part);
    else if (universe) this.universes.set(universe, part);
    else if (this.calendar) new Place(path).refuse('this is a second Qlib folder. Load one at a time.');
    else this.calendar = part;
    return true;
  }

  addTo(panel: Panel, options: ReadOptions, log: Log): void {
    if (!this.calendar && !this.closes.size) return;
    if (!this.calendar || !this.closes.size) {
      const missing = this.calendar ? 'features/*/close.day.bin' : 'calendars/day.txt';
      throw new InputError(`The Qlib folder has no ${missing}. Load the folder that holds calendars and features.`);
    }
    const name = this.calendar.path.replace(CALENDAR, '') || 'Qlib folder';
    const dates = readCalendar(this.calendar.path, this.calendar.bytes);
    const add = panel.adder(
      name,
      dates.map((date) => (inDateRange(date, options) ? date : undefined)),
    );
    const members = this.members(new Place(name), options, log);
    const isWanted = stockFilter(options);
    const indices = [];
    for (const [symbol, { path, bytes }] of this.closes) {
      if (!isWanted(symbol) || (members && !members.has(symbol) && symbol !== options.index)) continue;
      if (INDEX.test(symbol) && symbol !== options.index && !options.stocks) indices.push(symbol);
      else add(symbol, readCloses(path, bytes, dates));
    }
    if (indices.length) log.warn(`Left out as indices: ${someOf(indices)}.`);
    log.files.push({ name, shape: 'qlib', source: 'close' });
  }

  /** Undefined for every stock. */
  private members(place: Place, options: ReadOptions, log: Log): Set<string> | undefined {
    const names = [...this.universes.keys()].sort();
    const name = options.universe ?? (options.stocks ? undefined : names.length === 1 ? names[0] : undefined);
    if (name === undefined && (options.stocks || !names.length)) return;
    const list = this.universes.get(name ?? '');
    if (!list) {
      const text = `${name ? `there is no universe ${quote(name)}` : 'there are several universes'}: it has ${names.join(', ') || 'none'}.`;
      if (!names.length) place.refuse(text);
      return place.ask(
        'universe',
        text,
        '--universe NAME',
        names.map((universe) => ({ label: universe, options: { universe } })),
      );
    }
    const { membersOn } = options;
    if (!membersOn && name !== 'all') {
      log.warn(
        `Every stock that is ever in ${name} is loaded, which uses later knowledge. Set --members-on to the last training day.`,
      );
    }
    const [from, to] = [membersOn ?? options.from ?? '', membersOn ?? options.to ?? '9'];
    const spells = linesOf(list.bytes).map((line) => line.split('\t'));
    return new Set(
      spells
        .filter(([, first = '', last = '']) => first.slice(0, 10) <= to && last >= from)
        .map(([symbol]) => symbol.toUpperCase()),
    );
  }
}

function linesOf(bytes: Bytes): string[] {
  return new TextDecoder().decode(bytes).trim().split(/\r?\n/);
}

function readCalendar(path: string, bytes: Bytes): string[] {
  const dates = linesOf(bytes).map((line) => line.replace(/ 00:00:00$/, ''));
  const bad = dates.findIndex((date, day) => !isIsoDate(date) || date <= dates[day - 1]);
  if (bad >= 0)
    new Place(path).refuse(`${quote(dates[bad])} is not a YYYY-MM-DD date later than the one before.`, bad + 1);
  return dates;
}

/** Little-endian 32-bit floats: the calendar index of the first value, then a value a day. */
function readCloses(path: string, bytes: Bytes, dates: string[]): Float64Array {
  const refuse = (problem: string) => new Place(path).refuse(`${problem}. Download or dump the Qlib folder again.`);
  const closes = new Float64Array(dates.length).fill(NaN);
  if (bytes.length % 4) refuse('its size is not a multiple of 4 bytes');
  if (!bytes.length) return closes;
  const floats = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [start, length] = [floats.getFloat32(0, true), bytes.length / 4 - 1];
  if (!Number.isInteger(start) || start < 0) refuse(`it starts at calendar index ${start}`);
  if (start + length > dates.length) refuse('its values run past the end of the calendar');
  for (let offset = 0; offset < length; offset++) {
    const close = floats.getFloat32(4 * (offset + 1), true);
    if (close < 0) refuse(`the close on ${dates[start + offset]} is negative`);
    if (close > 0 && close < Infinity) closes[start + offset] = close;
  }
  return closes;
}
