import { quote } from '../../common/words.ts';
import { checkGrid, LIMITS } from './limits.ts';
import { inDateRange, type DateOrder, type ReadOptions } from './options.ts';
import type { FileContext } from './context.ts';
import { agree } from './panel.ts';
import { detached } from './rows.ts';
import { nextDay, parseStamp, weekday, type Stamp } from './stamp.ts';

export const NOT_A_DATE = -1;
export const FILTERED_OUT = -2;

export const INTRADAY =
  'these are intraday bars, with several prices a day. Load daily prices, or keep only the last bar of each day.';

const ORDERS: Record<DateOrder, string> = { dmy: 'day-first', mdy: 'month-first', ymd: 'year-first' };
const [SUNDAY, FRIDAY] = [0, 5];
/** Midnight at UTC+14, the easternmost zone, is 10:00 UTC on the day before. */
const EARLIEST_EASTERN_MIDNIGHT = 10 * 60;
/** More distinct times of day than this on one date are bars, not the closing times of a few exchanges. */
const MOST_TIMES_A_DAY = 20;
/** In minutes. When the clocks change, two of an exchange's midnights can fall on one date in UTC. */
const SHORTEST_DAY = 23 * 60;

/** One way in which a file writes a date. */
interface Spelling extends Stamp {
  text: string;
  /** The first date that it can mean, and where it first appears. */
  day: string;
  line: number;
}

const cite = ({ text, line }: Spelling) => `${quote(text)} on line ${line}`;
const isLate = (stamp: Stamp) => stamp.zone !== 'local' && stamp.minutes >= EARLIEST_EASTERN_MIDNIGHT;

/** A folder's files spell the same few thousand dates, and parsing one costs as much as reading ten rows. */
const cache = new Map<string, Stamp & { text: string; candidates: string[] }>();

/** A cell with every date that it may turn out to be. */
function parseCell(cell: string) {
  const stamp = !cache.has(cell) && parseStamp(cell, true);
  if (stamp) {
    if (cache.size > 2 * LIMITS.days) cache.clear();
    const [text, days] = [detached(cell), Object.values(stamp.readings).filter(Boolean)];
    cache.set(text, { ...stamp, text, candidates: isLate(stamp) ? [...days, ...days.map(nextDay)] : days });
  }
  return cache.get(cell);
}

/**
 * One file's dates. Each spelling is parsed once and given a slot. Which day a slot is can be told only at the end,
 * since the last row may be the one that shows whether days or months come first.
 */
export class DateColumn {
  /** By slot. */
  readonly kept: Spelling[] = [];
  /** The days that are kept, each once however it is spelled. */
  readonly days = new Set<string>();
  private readonly all: Spelling[] = [];
  private next = 0;
  private readonly slots = new Map<string, number>();
  private readonly timesByDay = new Map<string, number>();

  constructor(
    private readonly file: FileContext,
    private readonly filters: ReadOptions,
  ) {}

  /** A slot from 0, NOT_A_DATE or FILTERED_OUT. */
  slotOf(cell: string, line: number): number {
    // Rows mostly come in the order of their dates, and comparing with the next costs less than a lookup.
    if (this.kept[this.next]?.text === cell) return this.next++;
    const slot = this.slots.get(cell) ?? this.add(cell, line);
    this.next = Math.max(slot + 1, 0);
    return slot;
  }

  /** The trading day of each slot. */
  resolve(warn: (warning: string) => void): string[] {
    const order = findOrder(this.all, this.file);
    const isOverruled = (this.file.options.dateOrder ?? order) !== order && this.all.some((stamp) => stamp.form);
    if (isOverruled) warn(`the dates can only be ${ORDERS[order]}, and were read so.`);
    const shift = lateMeansNextDay(this.all, order, this.file);
    if (shift) warn('the times are midnight at the exchange, written in UTC, so each was moved to the next day.');
    const dayOf = (stamp: Stamp) => (shift && isLate(stamp) ? nextDay(stamp.readings[order]!) : stamp.readings[order]!);
    return this.kept.map(dayOf);
  }

  /** Several times on one date are fine for stocks on different exchanges, but not for one stock's values. */
  checkDaily(values: Float64Array): void {
    if (this.kept.length === this.days.size) return;
    const slots = new Map<string, number>();
    this.kept.forEach((stamp, slot) => {
      if (Number.isNaN(values[slot] ?? NaN)) return;
      const earlier = slots.get(stamp.day) ?? slot;
      slots.set(stamp.day, slot);
      const minutes = Math.abs(stamp.minutes - this.kept[earlier].minutes);
      const isIntraday = minutes && minutes < SHORTEST_DAY && !agree(values[earlier], values[slot]);
      if (isIntraday) this.file.refuse(INTRADAY, stamp.line);
    });
  }

  private add(cell: string, line: number): number {
    const parsed = parseCell(cell);
    if (!parsed) return NOT_A_DATE;
    const { text, readings, form, minutes, zone, candidates } = parsed;
    const stamp = { text, readings, form, minutes, zone, day: candidates[0], line };
    if (minutes) this.timesByDay.set(stamp.day, (this.timesByDay.get(stamp.day) ?? 0) + 1);
    if (minutes && this.timesByDay.get(stamp.day)! > MOST_TIMES_A_DAY) this.file.refuse(INTRADAY, line);
    if (this.all.push(stamp) > MOST_TIMES_A_DAY * LIMITS.days) checkGrid(0, Infinity);
    const slot = candidates.some((day) => inDateRange(day, this.filters)) ? this.kept.push(stamp) - 1 : FILTERED_OUT;
    if (slot >= 0) this.days.add(stamp.day);
    this.slots.set(text, slot);
    return slot;
  }
}

function findOrder(all: Spelling[], file: FileContext): DateOrder {
  const open = all.find((stamp) => stamp.form);
  if (!open) return 'ymd';
  let orders = (Object.keys(ORDERS) as DateOrder[]).filter((order) => open.readings[order]);
  let witness = open;
  for (const stamp of all) {
    const left = stamp.form === open.form ? orders.filter((order) => stamp.readings[order]) : [];
    if (!left.length) {
      const advice = 'A spreadsheet may have swapped day and month in some. Export again with one format.';
      file.refuse(`mixed date formats: ${cite(witness)}, but ${cite(stamp)}. ${advice}`);
    }
    if (left.length < orders.length) witness = stamp;
    orders = left;
  }
  const { dateOrder } = file.options;
  if (dateOrder && orders.includes(dateOrder)) return dateOrder;
  // 24/01/10 fits both ends, but the wrong one scatters a month of daily prices over decades.
  const years = orders.map((order) => new Set(all.map((stamp) => stamp.readings[order]!.slice(0, 4))).size);
  if (orders.includes('ymd')) orders = orders.filter((_, index) => years[index] <= 2 * Math.min(...years));

  const example = all.find(({ readings }) => orders.some((order) => readings[order] !== readings[orders[0]]));
  if (!example) return orders[0];
  const ways = orders.map((order) => `${ORDERS[order]} (${order})`).join(' or ');
  const choices = orders.map((dateOrder) => ({
    label: `${example.text} is ${example.readings[dateOrder]} (${ORDERS[dateOrder]})`,
    options: { dateOrder },
  }));
  const text = `the dates are ambiguous: ${cite(example)} and all the others can be read ${ways}.`;
  return file.ask('dates', text, choices);
}

/** Trading days that were pushed back across midnight run from Sunday to Thursday. */
function lateMeansNextDay(all: Spelling[], order: DateOrder, file: FileContext): boolean {
  const late = all.filter(isLate);
  if (!late.length) return false;
  if (file.options.lateStamps) return file.options.lateStamps === 'next-day';
  const on = (day: number) => late.filter((stamp) => weekday(stamp.readings[order]!) === day).length;
  const [sundays, fridays] = [on(SUNDAY), on(FRIDAY)];
  // Both, in like numbers, is a market that trades every day.
  if (sundays || fridays) return sundays > 10 * fridays;
  const example = late.find((stamp) => stamp.zone === 'utc');
  if (!example) return false;
  const date = example.readings[order]!;
  const readings = `${cite(example)} is that day, or the next midnight at an exchange east of UTC`;
  return file.ask('dates', `the time zone leaves the trading day open: ${readings}.`, [
    { label: `It is ${date}`, options: { lateStamps: 'same-day' } },
    { label: `It is ${nextDay(date)}`, options: { lateStamps: 'next-day' } },
  ]);
}
