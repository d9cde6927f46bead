// Columns under unknown headings are followed through a file, to see whether they hold symbols or adjusted closes.
import { quote, someOf } from '../../common/words.ts';
import type { Columns } from './columns.ts';
import { adjustedRole, normalise, roleOf, UNADJUSTED } from './headings.ts';
import type { Layout } from './layout.ts';
import { isNumber, type NumberReader } from './numbers.ts';
import { detached, textOf, type Row } from './rows.ts';
import { parseStamp } from './stamp.ts';

export class UnknownColumns {
  /** In a table that is taken for one stock, the columns that might name several. */
  readonly symbols: SymbolCandidate[];
  /** By the column of the raw close. */
  private readonly adjusted: AdjustedCandidate[][] = [];

  /** `earlier` has the candidates of other files by their headings, as a stock's history may span several. */
  constructor(
    private readonly columns: Columns,
    private readonly layout: Layout,
    earlier: Map<string, AdjustedCandidate[]>,
  ) {
    const { all, header, options } = columns;
    const { shape, values, fields, symbol, divisor, multiplier } = layout;
    const unknown = shape === 'single' && !options.oneStock ? all.filter((column) => !roleOf(header[column])) : [];
    this.symbols = unknown.filter((column) => column !== values[0].column).map((column) => new SymbolCandidate(column));
    if (options.closeColumn || (divisor ?? multiplier) !== undefined) return;
    for (const { column, beside } of values.filter(({ column }) => roleOf(fields[column]) === 'close')) {
      const others = beside.filter((each) => each !== column && each !== symbol);
      const key = String(others.map((each) => [each, fields[each]]));
      earlier.set(key, (this.adjusted[column] = earlier.get(key) ?? AdjustedCandidate.among(fields, others)));
    }
  }

  follow(row: Row, column: number, symbol: string, close: number, numbers: NumberReader): void {
    for (const candidate of this.symbols) candidate.follow(row, close);
    this.adjusted[column]?.forEach((candidate) => candidate.follow(row, symbol, close, numbers));
  }

  askIfInDoubt(): void {
    const { columns, layout } = this;
    const named = (column: number) => (layout.fields[column] ? quote(layout.fields[column]) : `${column + 1}`);
    const suspects = this.symbols.filter((each) => each.mayBeSymbols);
    if (suspects.length) {
      const [{ column, seen }] = suspects;
      const problem = `the column ${named(column)} holds ${someOf([...seen].map(quote), 3)}, which may be different stocks.`;
      columns.ask(problem, 'symbol', suspects.map(columnOf), 'oneStock');
    }
    this.adjusted.forEach((candidates, column) => {
      const others = candidates.filter((each) => each.mayBeAdjusted).map(columnOf);
      if (!others.length) return;
      const problem = `the column ${named(others[0])} may be the adjusted close, and ${named(column)} the raw one.`;
      columns.ask(problem, 'close', [...others, column], layout.shape === 'wide' ? 'byHeading' : undefined);
    });
  }
}

export const columnOf = ({ column }: { column: number }) => column;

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
class SymbolCandidate {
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

const FACTOR = /fac|flag|因子|係数|계수/;
/** Other prices of the day, and figures that are the close times something that seldom changes. */
const OTHER_FIGURE =
  /^pre(v|close)|open|high|low|last|av(g|erage)|cap|mv|val|amount|turnover|shares|ratio|yield|^p[ebs](ttm|mrq|lyr)?$|pcf|[市昨額额率停]|前收|時価/;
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
      const mayBePrice = rest
        ? rest === 'unknown'
        : (roleOf(headings[column]) ?? 'close') === 'close' && !OTHER_FIGURE.test(heading);
      return mayBePrice && !FACTOR.test(heading) && !UNADJUSTED.test(heading)
        ? [new AdjustedCandidate(column, Boolean(rest))]
        : [];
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
      if ((value === close || last.value === last.close) && ++last.switches > 1) this.steps += ROWS_TO_RULE_OUT;
    } else if (Math.abs(close / last.close - 1) > 2 * rounding) this.steady++;
    this.last.set(symbol, { close, value, switches: last.switches });
  }

  get mayBeAdjusted(): boolean {
    return this.differs || (this.steps > 0 && this.steady >= this.steps);
  }
}
