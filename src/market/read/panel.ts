import { InputError } from '../../common/errors.ts';
import { quote } from '../../common/words.ts';
import type { Bars } from './bars.ts';
import { BAR_FIELDS, type BarField } from './headings.ts';
import { checkGrid } from './limits.ts';

/** By symbol, the first and last dates of each period. */
export type Memberships = Map<string, { from: string; to: string }[]>;

const NONE = new Float64Array(0);

/** Whether two values are one number written twice, perhaps once in single precision. */
export function agree(a: number, b: number): boolean {
  return Math.abs(a - b) <= 2e-7 * Math.abs(a);
}

/** A copy with room for at least `length` values. New slots hold NaN. */
export function grown(values: Float64Array, length: number): Float64Array {
  const copy = new Float64Array(Math.max(length, 32, Math.ceil(1.5 * values.length))).fill(NaN, values.length);
  copy.set(values);
  return copy;
}

/** One field's values, made or lengthened to hold at least `length`. */
export function roomIn(bars: Bars, field: BarField, length: number): Float64Array {
  const values = bars[field] ?? NONE;
  return values.length >= length ? values : (bars[field] = grown(values, length));
}

export function conflict(symbol: string, date: string, first: number, second: number): string {
  return `duplicate rows conflict: ${quote(symbol)} has two different values on ${date} (${first} and ${second})`;
}

/** Gathers values by symbol and date from any number of files, in any order. */
export class Panel {
  /** How many values came again and were the same. */
  duplicates = 0;
  /** Whether any row is marked as simulated. */
  simulated = false;
  /** Every symbol in the files, whether or not the filters keep it. */
  readonly seen = new Set<string>();
  /** Qlib: each stock's periods in the universe. */
  memberships?: Memberships;
  private readonly days = new Map<string, number>();
  private readonly stocks = new Map<string, { values: Float64Array; bars: Bars; files: string[] }>();

  get isEmpty(): boolean {
    return this.stocks.size === 0;
  }

  /** For each stock of one file, takes values that line up with these dates. A date left undefined is dropped. */
  adder(file: string, dates: (string | undefined)[]): (symbol: string, values: Float64Array, bars: Bars) => void {
    const days = dates.map((date) => {
      if (date === undefined) return -1;
      if (!this.days.has(date)) this.days.set(date, this.days.size);
      return this.days.get(date)!;
    });
    return (symbol, values, bars) => {
      const stock = this.stocks.get(symbol) ?? { values: NONE, bars: {}, files: [] };
      const length = Math.min(values.length, days.length);
      for (let slot = 0; slot < length; slot++) {
        const day = days[slot];
        const value = values[slot];
        if (day < 0 || Number.isNaN(value)) continue;
        if (day >= stock.values.length) stock.values = grown(stock.values, this.days.size);
        const known = stock.values[day];
        if (Number.isNaN(known)) stock.values[day] = value;
        else if (agree(known, value)) this.duplicates++;
        else {
          const files = [...stock.files.slice(-3), file].join(' and ');
          const problem = conflict(symbol, dates[slot]!, known, value);
          const remedy = stock.files.length
            ? 'They may have been adjusted at different times: load only one'
            : 'Remove one of the rows';
          throw new InputError(`${files}: ${problem}. ${remedy}.`);
        }
      }
      if (!stock.values.length) return;
      for (const field of BAR_FIELDS) {
        bars[field]?.forEach((figure, slot) => {
          if (figure >= 0 && values[slot] > 0 && days[slot] >= 0) {
            roomIn(stock.bars, field, stock.values.length)[days[slot]] = figure;
          }
        });
      }
      stock.files.push(file);
      this.stocks.set(symbol, stock);
      checkGrid(this.stocks.size, this.days.size);
    };
  }

  /** Removes a stock, and returns a way to line up its closes, and its traded value or volume, with any dates. */
  take(symbol: string): ((dates: string[]) => { closes: Float64Array; traded?: Float64Array }) | undefined {
    const stock = this.stocks.get(symbol);
    if (!stock) return;
    this.stocks.delete(symbol);
    const traded = [stock.bars.amount, stock.bars.volume].find((values) => values?.some((value) => value > 0));
    return (dates) => {
      const pick = (values: Float64Array) =>
        Float64Array.from(dates, (date) => values[this.days.get(date) ?? -1] ?? NaN);
      return { closes: pick(stock.values), ...(traded && { traded: pick(traded) }) };
    };
  }

  get symbols(): string[] {
    return [...this.stocks.keys()].sort();
  }

  /** Values as [T, N], over the dates on which any stock has one. */
  toGrid(): { dates: string[]; symbols: string[]; values: Float64Array; bars: Bars } {
    const { symbols } = this;
    const stocks = symbols.map((symbol) => this.stocks.get(symbol)!);
    const days = [...this.days]
      .filter(([, day]) => stocks.some(({ values }) => values[day] >= 0))
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const grid = (series: Float64Array[]) => {
      const values = new Float64Array(days.length * series.length);
      days.forEach(([, day], row) => {
        for (let stock = 0; stock < series.length; stock++) {
          values[row * series.length + stock] = day < series[stock].length ? series[stock][day] : NaN;
        }
      });
      return values;
    };
    const fields = BAR_FIELDS.filter((field) => field !== 'amount' && stocks.some(({ bars }) => bars[field]));
    return {
      dates: days.map(([date]) => date),
      symbols,
      values: grid(stocks.map(({ values }) => values)),
      bars: Object.fromEntries(fields.map((field) => [field, grid(stocks.map(({ bars }) => bars[field] ?? NONE))])),
    };
  }
}
