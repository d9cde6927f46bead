// Columns under unknown headings are followed through a file, to see whether they hold symbols or adjusted closes.
import { adjustedRole, normalise, roleOf, UNADJUSTED } from './headings.ts';
import { isNumber, type NumberReader } from './numbers.ts';
import { detached, textOf, type Row } from './rows.ts';
import { parseStamp } from './stamp.ts';

/** Such as CRSP's 10107 or Korea's 005930. */
const NUMERIC_ID = /^\d{4,12}$/;
const TICKER = /^[A-Z\d.^=:_-]+$/;
/** A change of 1.2%, a volume of 3.4M, a time, or a flag. */
const FIGURE = /^[-−+]?[\d.,\s]+[%KMBT万亿]$|^\d\d?:\d\d|^(true|false|yes|no)$/i;
/** A step between two rows that one stock seldom takes. */
const JUMP = 1.25;
/** So few labels may be stocks even if each has a single row. */
const FEW = 4;

/**
 * A column in a table that is taken for one stock. Stocks that share a day show by their two prices for it, but
 * those that share none would pass for one history.
 */
export class SymbolCandidate {
  readonly seen = new Set<string>();
  private isText = false;
  private isRuledOut = false;
  private rows = 0;
  private blanks = 0;
  private changes = 0;
  private jumps = 0;
  private last = { cell: '', price: NaN };

  constructor(readonly column: number) {}

  follow(row: Row, price: number): void {
    if (this.isRuledOut) return;
    const { last } = this;
    const cell = row[this.column]?.trim();
    this.rows++;
    if (!cell) this.blanks++;
    else if (cell !== last.cell) {
      if (last.cell) this.changes++;
      if (Math.max(price / last.price, last.price / price) > JUMP) this.jumps++;
      this.meet(textOf(cell));
      last.cell = cell;
    }
    last.price = price;
  }

  /** Labels that come in one run each, look like tickers or change with the price, unlike weekdays and remarks. */
  get mayBeSymbols(): boolean {
    const { seen, rows, changes } = this;
    if (this.isRuledOut || seen.size < 2 || 2 * this.blanks >= rows) return false;
    const repeats = 2 * seen.size <= rows;
    const jumpsAlong = 2 * this.jumps > changes;
    if (!repeats && !(seen.size <= FEW && (this.isText || jumpsAlong))) return false;
    return changes < seen.size || jumpsAlong || (this.isText && [...seen].every((label) => TICKER.test(label)));
  }

  private meet(label: string): void {
    if (this.seen.has(label)) return;
    this.seen.add(detached(label));
    const isId = NUMERIC_ID.test(label);
    if (!isId) this.isText = true;
    // Volumes are whole numbers too, but differ from day to day.
    const isVolume = this.seen.size > 100 && this.seen.size > 0.9 * this.rows;
    this.isRuledOut = isVolume || (!isId && (isNumber(label) || FIGURE.test(label) || !!parseStamp(label, false)));
  }
}

/** Figures that are the close times something that seldom changes, as an adjusted close is, and adjustment factors. */
const NOT_A_PRICE = /cap|mv|value|shares|ratio|yield|^p[ebs](ttm|mrq|lyr)?$|pcf|fac|flag|市|時価|시가|因子|係数|率/;
/** A close times more than this is a company's value. */
const LARGEST_FACTOR = 1e4;
const ROWS_TO_RULE_OUT = 30;

/**
 * A column beside a raw close. An adjusted close keeps its ratio to the raw one from day to day, but for a step at
 * each split or dividend.
 */
export class AdjustedCandidate {
  private readonly last = new Map<string, { close: number; value: number; switches: number }>();
  private steps = 0;
  private steady = 0;
  private differs = false;

  private constructor(
    readonly column: number,
    private readonly saysAdjusted: boolean,
  ) {}

  static among(headings: Row, columns: number[]): AdjustedCandidate[] {
    return columns.flatMap((column) => {
      const [heading, rest] = [normalise(headings[column]), adjustedRole(headings[column])];
      if (NOT_A_PRICE.test(heading) || UNADJUSTED.test(heading) || (rest && rest !== 'unknown')) return [];
      const role = roleOf(headings[column]);
      return rest || !role || role === 'close' ? [new AdjustedCandidate(column, Boolean(rest))] : [];
    });
  }

  follow(row: Row, symbol: string, close: number, numbers: NumberReader): void {
    if (this.differs || this.steps > ROWS_TO_RULE_OUT + this.steady) return;
    const value = numbers.readLoosely(row[this.column]);
    if (!(value > 0 && value < LARGEST_FACTOR * close)) return;
    const last = this.last.get(symbol) ?? { close, value, switches: 0 };
    this.differs = this.saysAdjusted && value !== close && value !== last.value;
    // Four numbers, each perhaps rounded to a cent or to single precision.
    const rounding = 0.0101 / value + 0.0101 / close + 1e-6;
    if (Math.abs((value / close) * (last.close / last.value) - 1) > rounding) {
      this.steps++;
      // An adjusted close equals the raw one for one period at the most. A last trade does so on and off.
      if ((value === close || last.value === last.close) && ++last.switches > 1) this.steps = Infinity;
    } else if (Math.abs(close / last.close - 1) > 2 * rounding) this.steady++;
    this.last.set(symbol, { close, value, switches: last.switches });
  }

  get mayBeAdjusted(): boolean {
    return this.differs || (this.steps > 0 && this.steady >= this.steps);
  }
}
