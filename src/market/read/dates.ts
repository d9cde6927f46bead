import { LIMITS } from './limits.ts';
import { inDateRange, type DateOrder, type TableOptions } from './options.ts';
import { quote, type Place } from './problems.ts';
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

export interface SeenStamp extends Stamp {
  text: string;
  line: number;
}

const nextDay = (date: string) => new Date(Date.parse(date) + DAY_MS).toISOString().slice(0, 10);
export const weekday = (date: string) => new Date(date).getUTCDay();
const isLate = (stamp: Stamp) => stamp.zone !== 'local' && stamp.minutes >= EARLIEST_EASTERN_MIDNIGHT;

/**
 * One file's dates. Each spelling is parsed once and given a slot. Which day a slot is can be told only at the end,
 * since the last row may be the one that shows whether days or months come first.
 */
export class DateColumn {
  /** By slot. */
  readonly kept: SeenStamp[] = [];
  private readonly all: SeenStamp[] = [];
  private readonly slots = new Map<string, number>();
  private readonly keptDays = new Set<string>();
  private readonly timesByDay = new Map<string, number>();

  constructor(
    private readonly place: Place,
    private readonly options: TableOptions,
  ) {}

  /** How many different days are kept, counting each day's spellings and times once. */
  get dayCount(): number {
    return this.keptDays.size;
  }

  /** A slot from 0, NOT_A_DATE or FILTERED_OUT. */
  slotOf(cell: string, line: number): number {
    return this.slots.get(cell) ?? this.add(detached(cell), line);
  }

  /** The trading day of each slot. */
  resolve(warn: (warning: string) => void): string[] {
    const order = this.findOrder();
    if (this.options.dateOrder && this.options.dateOrder !== order && this.all.some((stamp) => stamp.form)) {
      warn(`its dates can only be ${ORDERS[order]}, and were read so.`);
    }
    const shift = this.lateMeansNextDay(order);
    if (shift) warn('its times are midnight at the exchange, written in UTC, so each was moved to the next day.');
    return this.kept.map((stamp) =>
      shift && isLate(stamp) ? nextDay(stamp.readings[order]!) : stamp.readings[order]!,
    );
  }

  private add(text: string, line: number): number {
    const parsed = parseStamp(text, true);
    if (!parsed) return NOT_A_DATE;
    const stamp = { ...parsed, text, line };
    const days = Object.values(stamp.readings).filter(Boolean);
    if (stamp.minutes) {
      const times = (this.timesByDay.get(days[0]) ?? 0) + 1;
      if (times > MOST_TIMES_A_DAY) this.place.refuse(INTRADAY, line);
      this.timesByDay.set(days[0], times);
    }
    if (this.all.push(stamp) > MOST_TIMES_A_DAY * LIMITS.days) this.place.refuse('there are too many different dates.');
    const wanted = (isLate(stamp) ? [...days, ...days.map(nextDay)] : days).some((day) =>
      inDateRange(day, this.options),
    );
    const slot = wanted ? this.kept.push(stamp) - 1 : FILTERED_OUT;
    if (wanted) this.keptDays.add(days.join());
    this.slots.set(text, slot);
    return slot;
  }

  private findOrder(): DateOrder {
    const open = this.all.find((stamp) => stamp.form);
    if (!open) return 'ymd';
    let orders = (Object.keys(ORDERS) as DateOrder[]).filter((order) => open.readings[order]);
    let witness = open;
    for (const stamp of this.all) {
      const left = stamp.form === open.form ? orders.filter((order) => stamp.readings[order]) : [];
      if (!left.length) {
        this.place.refuse(
          `mixed date formats: ${quote(witness.text)} on line ${witness.line}, but ${quote(stamp.text)} on line ` +
            `${stamp.line}. A spreadsheet may have swapped day and month in some. Export again with one format.`,
        );
      }
      if (left.length < orders.length) witness = stamp;
      orders = left;
    }
    const { dateOrder } = this.options;
    if (dateOrder && orders.includes(dateOrder)) return dateOrder;
    if (orders.includes('ymd')) orders = this.withFewestYears(orders);

    const example = this.all.find(({ readings }) => orders.some((order) => readings[order] !== readings[orders[0]]));
    if (!example) return orders[0];
    return this.place.ask(
      'dates',
      `the dates are ambiguous: ${quote(example.text)} on line ${example.line} and all the others can be read ` +
        `${orders.map((order) => ORDERS[order]).join(' or ')}.`,
      orders.map((order) => `--date-order ${order}`).join(' or '),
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
    if (this.options.lateStamps) return this.options.lateStamps === 'next-day';
    const on = (day: number) => late.filter((stamp) => weekday(stamp.readings[order]!) === day).length;
    const [sundays, fridays] = [on(SUNDAY), on(FRIDAY)];
    // Both, in like numbers, is a market that trades every day.
    if (sundays || fridays) return sundays > 10 * fridays;
    const example = late.find((stamp) => stamp.zone === 'utc');
    if (!example) return false;
    const date = example.readings[order]!;
    return this.place.ask(
      'dates',
      `the time zone leaves the trading day open: ${quote(example.text)} on line ${example.line} is that day, ` +
        'or the next midnight at an exchange east of UTC.',
      '--late-stamps same-day or --late-stamps next-day',
      [
        { label: `It is ${date}`, options: { lateStamps: 'same-day' } },
        { label: `It is ${nextDay(date)}`, options: { lateStamps: 'next-day' } },
      ],
    );
  }
}
