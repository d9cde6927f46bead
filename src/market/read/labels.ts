import type { Columns } from './columns.ts';
import { roleOf } from './headings.ts';
import { isNumber } from './numbers.ts';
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
 * Follows a column of no known role, in a table taken for one stock, to see whether it names several. Stocks that
 * share a day give themselves away by their two prices, but those that share none would pass for one history.
 */
export class Labels {
  readonly seen = new Set<string>();
  private isText = false;
  private isRuledOut = false;
  private rows = 0;
  private blanks = 0;
  private changes = 0;
  private jumps = 0;
  private last = { cell: '', price: NaN };

  constructor(readonly column: number) {}

  static of(columns: Columns, valueColumn: number): Labels[] {
    const unknown = columns.all.filter((column) => column !== valueColumn && !roleOf(columns.header[column]));
    return unknown.map((column) => new Labels(column));
  }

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
