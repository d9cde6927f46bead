import { quote } from '../../common/words.ts';
import { checkGrid, LIMITS } from './limits.ts';
import { inDateRange, type DateOrder } from './options.ts';
import type { FileContext } from './context.ts';
import { detached } from './rows.ts';
import { DAY_MS, parseStamp, type Stamp } from './stamp.ts';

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

interface DateCell extends Stamp {
  text: string;
  /** Every date that it may turn out to be. */
  candidates: string[];
}

const nextDay = (date: string) => new Date(Date.parse(date) + DAY_MS).toISOString().slice(0, 10);
export const weekday = (date: string) => new Date(date).getUTCDay();
const isLate = (stamp: Stamp) => stamp.zone !== 'local' && stamp.minutes >= EARLIEST_EASTERN_MIDNIGHT;

/** A folder's files spell the same few thousand dates, and parsing one costs as much as reading ten rows. */
const cache = new Map<string, DateCell>();

function parseCell(cell: string): DateCell | undefined {
  const known = cache.get(cell);
  const stamp = known ? undefined : parseStamp(cell, true);
  if (!stamp) return known;
  const days = [...new Set(Object.values(stamp.readings).filter(Boolean))];
  const parsed = {
    ...stamp,
    text: detached(cell),
    candidates: isLate(stamp) ? [...days, ...days.map(nextDay)] : days,
  };
  if (cache.size > 2 * LIMITS.days) cache.clear();
  cache.set(parsed.text, parsed);
  return parsed;
}

/**
 * One file's dates. Each spelling is parsed once and given a slot. Which day a slot is can be told only at the end,
 * since the last row may be the one that shows whether days or months come first.
 */
export class DateColumn {
  /** By slot. */
  readonly kept: DateCell[] = [];
  /** Where each spelling first appears, whether it is kept or not. */
  readonly lines = new Map<DateCell, number>();
  private next = 0;
  private readonly slots = new Map<string, number>();
  private readonly keptDays = new Set<string>();
  private readonly timesByDay = new Map<string, number>();

  constructor(private readonly file: FileContext) {}

  /** How many different days are kept, counting each day's spellings and times once. */
  get dayCount(): number {
    return this.keptDays.size;
  }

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
    const order = this.findOrder();
    if (this.file.options.dateOrder && this.file.options.dateOrder !== order && this.all.some((stamp) => stamp.form)) {
      warn(`the dates can only be ${ORDERS[order]}, and were read so.`);
    }
    const shift = this.lateMeansNextDay(order);
    if (shift) warn('the times are midnight at the exchange, written in UTC, so each was moved to the next day.');
    return this.kept.map((stamp) =>
      shift && isLate(stamp) ? nextDay(stamp.readings[order]!) : stamp.readings[order]!,
    );
  }

  private add(cell: string, line: number): number {
    const stamp = parseCell(cell);
    if (!stamp) return NOT_A_DATE;
    const [day] = stamp.candidates;
    if (stamp.minutes) {
      const times = (this.timesByDay.get(day) ?? 0) + 1;
      if (times > MOST_TIMES_A_DAY) this.file.refuse(INTRADAY, line);
      this.timesByDay.set(day, times);
    }
    if (this.lines.set(stamp, line).size > MOST_TIMES_A_DAY * LIMITS.days) checkGrid(0, Infinity);
    const isWanted = stamp.candidates.some((candidate) => inDateRange(candidate, this.file.options));
    const slot = isWanted ? this.kept.push(stamp) - 1 : FILTERED_OUT;
    if (isWanted) this.keptDays.add(day);
    this.slots.set(stamp.text, slot);
    return slot;
  }

  private get all(): DateCell[] {
    return [...this.lines.keys()];
  }

  private cite(stamp: DateCell): string {
    return `${quote(stamp.text)} on line ${this.lines.get(stamp)}`;
  }

  private findOrder(): DateOrder {
    const open = this.all.find((stamp) => stamp.form);
    if (!open) return 'ymd';
    let orders = (Object.keys(ORDERS) as DateOrder[]).filter((order) => open.readings[order]);
    let witness = open;
    for (const stamp of this.all) {
      const left = stamp.form === open.form ? orders.filter((order) => stamp.readings[order]) : [];
      if (!left.length) {
        this.file.refuse(
          `mixed date formats: ${this.cite(witness)}, but ${this.cite(stamp)}. ` +
            `A spreadsheet may have swapped day and month in some. Export again with one format.`,
        );
      }
      if (left.length < orders.length) witness = stamp;
      orders = left;
    }
    const { dateOrder } = this.file.options;
    if (dateOrder && orders.includes(dateOrder)) return dateOrder;
    if (orders.includes('ymd')) orders = this.withFewestYears(orders);

    const example = this.all.find(({ readings }) => orders.some((order) => readings[order] !== readings[orders[0]]));
    if (!example) return orders[0];
    return this.file.ask(
      'dates',
      `the dates are ambiguous: ${this.cite(example)} and all the others can be read ` +
        `${orders.map((order) => `${ORDERS[order]} (${order})`).join(' or ')}.`,
      orders.map((order) => ({
        label: `${example.text} is ${example.readings[order]} (${ORDERS[order]})`,
        options: { dateOrder: order },
      })),
    );
  }

  /** 24/01/10 fits both ends, but the wrong one scatters a month of daily prices over decades. */
  private withFewestYears(orders: DateOrder[]): DateOrder[] {
    const years = orders.map((order) => new Set(this.all.map((stamp) => stamp.readings[order]!.slice(0, 4))).size);
    return orders.filter((_, index) => years[index] <= 2 * Math.min(...years));
  }

  /** Trading days that were pushed back across midnight run from Sunday to Thursday. */
  private lateMeansNextDay(order: DateOrder): boolean {
    const late = this.all.filter(isLate);
    if (!late.length) return false;
    if (this.file.options.lateStamps) return this.file.options.lateStamps === 'next-day';
    const on = (day: number) => late.filter((stamp) => weekday(stamp.readings[order]!) === day).length;
    const [sundays, fridays] = [on(SUNDAY), on(FRIDAY)];
    // Both, in like numbers, is a market that trades every day.
    if (sundays || fridays) return sundays > 10 * fridays;
    const example = late.find((stamp) => stamp.zone === 'utc');
    if (!example) return false;
    const date = example.readings[order]!;
    return this.file.ask(
      'dates',
      `the time zone leaves the trading day open: ${this.cite(example)} is that day, ` +
        'or the next midnight at an exchange east of UTC.',
      [
        { label: `It is ${date}`, options: { lateStamps: 'same-day' } },
        { label: `It is ${nextDay(date)}`, options: { lateStamps: 'next-day' } },
      ],
    );
  }
}
