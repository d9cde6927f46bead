import { InputError } from '../../common/errors.ts';
import { quote } from '../../common/words.ts';
import { BAR_FIELDS, type BarField } from './headings.ts';
import { checkGrid } from './limits.ts';
import { inDateRange, type ReadOptions } from './options.ts';
import { Log } from './report.ts';

const NONE: Float64Array = new Float64Array(0);

/** Whether two values are one number written twice, perhaps once in single precision. */
export function agree(a: number, b: number): boolean {
  return Math.abs(a - b) <= 2e-7 * Math.abs(a);
}

/** A copy with room for at least `length` values. New places hold NaN. */
function grown(values: Float64Array, length: number): Float64Array {
  const copy = new Float64Array(Math.max(length, 32, Math.ceil(1.5 * values.length))).fill(NaN, values.length);
  copy.set(values);
  return copy;
}

/** One stock's values, by the position of their dates in a list. */
export class Series {
  values = NONE;
  /** What its days hold besides the close. `amount` is the traded value. */
  bars: Partial<Record<BarField, Float64Array>> = {};
  readonly files: string[] = [];

  constructor(readonly symbol: string) {}

  putBar(at: number, field: BarField, value: number): void {
    if (Number.isNaN(value)) return;
    const values = this.bars[field] ?? NONE;
    (at < values.length ? values : (this.bars[field] = grown(values, this.values.length)))[at] = value;
  }

  describeConflict(at: number, date: string, value: number): string {
    const values = `${this.values[at]} and ${value}`;
    return `duplicate rows conflict: ${quote(this.symbol)} has two different values on ${date} (${values})`;
  }
}

/** Gathers values by symbol and date from any number of files, in any order. */
export class Panel {
  /** How many values came again and were the same. */
  duplicates = 0;
  /** Whether any row is marked as simulated. */
  simulated = false;
  /** Every symbol in the files, and whether the filters keep it. */
  readonly seen = new Map<string, boolean>();
  /** Qlib: by symbol, the first and last dates of each period in the universe. */
  memberships?: Map<string, { from: string; to: string }[]>;
  readonly stocks = new Map<string, Series>();
  private readonly days = new Map<string, number>();

  /** `filters` say which stocks, dates and fields to keep. */
  constructor(
    readonly filters: ReadOptions = {},
    readonly log = new Log(),
  ) {}

  get symbols(): string[] {
    return [...this.stocks.keys()].sort();
  }

  wants(symbol: string): boolean {
    const { stocks, exclude, index } = this.filters;
    const isKept = () => (!stocks || stocks.includes(symbol) || symbol === index) && !exclude?.includes(symbol);
    if (!this.seen.has(symbol)) this.seen.set(symbol, isKept());
    return this.seen.get(symbol)!;
  }

  /** False if the place already holds another value. `length` is how many dates there are so far. */
  put(series: Series, at: number, value: number, length: number): boolean {
    if (at >= series.values.length) series.values = grown(series.values, length);
    if (Number.isNaN(series.values[at])) series.values[at] = value;
    else if (agree(series.values[at], value)) this.duplicates++;
    else return false;
    return true;
  }

  /** Takes over one file's series, which line up with `dates`, and frees each as it goes. */
  add(file: string, dates: string[], all: Iterable<Series>): void {
    const dayOf = (date: string) => this.days.get(date) ?? this.days.set(date, this.days.size).size - 1;
    const days = dates.map((date) => (inDateRange(date, this.filters) ? dayOf(date) : -1));
    for (const series of all) {
      const { symbol, values, bars } = series;
      const stock = this.stocks.get(symbol) ?? new Series(symbol);
      const fields = BAR_FIELDS.filter((field) => bars[field]);
      for (let at = 0; at < values.length; at++) {
        if (Number.isNaN(values[at]) || days[at] < 0) continue;
        if (!this.put(stock, days[at], values[at], this.days.size)) {
          const files = [...stock.files.slice(-3), file].join(' and ');
          const remedy = stock.files.length
            ? 'They may have been adjusted at different times: load only one'
            : 'Remove one of the rows';
          throw new InputError(`${files}: ${stock.describeConflict(days[at], dates[at], values[at])}. ${remedy}.`);
        }
        for (const field of fields) stock.putBar(days[at], field, bars[field]![at] ?? NaN);
      }
      [series.values, series.bars] = [NONE, {}];
      if (!stock.values.length) continue;
      stock.files.push(file);
      checkGrid(this.stocks.set(symbol, stock).size, this.days.size);
    }
  }

  /** The dates on which any stock has a value, in order. */
  get dates(): string[] {
    const stocks = [...this.stocks.values()];
    const isUsed = (day: number) => stocks.some(({ values }) => day < values.length && !Number.isNaN(values[day]));
    return [...this.days.keys()].filter((_, day) => isUsed(day)).sort();
  }

  /** Some stocks' values, or one field of their bars, as [dates, stocks]. */
  grid(dates: string[], stocks: Series[], field?: BarField): Float64Array {
    const columns = stocks.map((stock) => (field ? (stock.bars[field] ?? NONE) : stock.values));
    const grid = new Float64Array(dates.length * columns.length);
    dates.forEach((date, row) => {
      const day = this.days.get(date) ?? Infinity;
      for (let stock = 0; stock < columns.length; stock++) {
        grid[row * columns.length + stock] = day < columns[stock].length ? columns[stock][day] : NaN;
      }
    });
    return grid;
  }
}
