import { range } from '../../common/arrays.ts';
import { quote, someOf } from '../../common/words.ts';
import { findHead } from './header.ts';
import { columnNamed, columnsFor, roleOf, type Role } from './headings.ts';
import { isMissing, isNumber } from './numbers.ts';
import { type Choice, type FileContext } from './context.ts';
import { textOf, type Row } from './rows.ts';
import { parseStamp } from './stamp.ts';

export type Quantity = 'close' | 'probability';
type Otherwise = 'wide' | 'oneStock' | 'byHeading';

/** Which cells of a row hold what. The optional numbers are columns, named for their roles. */
export interface Layout {
  /** Long: a row per stock and day. Wide: a column per stock. Single: one stock, named by the file. */
  shape: 'long' | 'wide' | 'single';
  /** The columns of closes, each with its symbol unless the table is long, and the columns of the same stock. */
  values: { column: number; symbol: string; beside: number[] }[];
  /** Where the values come from, in words. */
  source: string;
  /** What each column holds, such as Close. */
  fields: Row;
  symbol?: number;
  divisor?: number;
  multiplier?: number;
  /** The columns that may mark a day as halted. */
  halts?: { column: number; role: 'trading' | 'halted' }[];
  /** The NSE's series, where the table has shares. */
  series?: number;
  /** Where the clean table of a simulated market says so. */
  origin?: number;
  /** CRSP writes the middle of bid and ask with a minus sign, on days without a trade. */
  signMarksQuote?: boolean;
  /** The predictions are scores, not probabilities. */
  ranksOnly?: boolean;
}

const MOST_CHOICES = 40;
const OTHERWISE: Record<string, string> = { wide: 'Every column is a stock', oneStock: 'It is all one stock' };

/** A table's columns, as its headings and first rows show them. */
export class Columns {
  /** The rows above the first dated one that are not blank: titles, then one to three rows of headings. */
  readonly above: Row[];
  /** The first dated rows. */
  readonly body: Row[];
  readonly dateColumn: number;
  /** Which of `above` is the header, or −1 if the table has none. */
  readonly headerRow: number;
  /** As wide as the table. */
  readonly header: Row;
  /** Several where tables stand side by side, each with its own dates. */
  readonly dateColumns: number[];
  /** Every column but the dates'. */
  readonly all: number[];
  /** The headings, for a message. */
  readonly listed: string;

  constructor(
    rows: Row[],
    readonly quantity: Quantity,
    readonly file: FileContext,
  ) {
    [this.above, this.body, this.dateColumn] = findHead(rows, file);
    this.headerRow = this.findHeaderRow();
    this.header = file.header = this.above[this.headerRow]?.map(textOf) ?? this.body[0].map(() => '');
    const quoted = this.header.filter(Boolean).map((cell) => quote(cell).slice(1, -1));
    this.listed = someOf(quoted, 12);
    const columns = range(0, this.header.length);
    const dated = new Set(columns.filter((column) => column === this.dateColumn || this.holdsOwnDates(column)));
    // A second date right beside the first is the same day in another form.
    this.dateColumns = [...dated].filter((column) => column === this.dateColumn || !dated.has(column - 1));
    this.all = columns.filter((column) => !dated.has(column));
  }

  /**
   * The column that dates a column of values: the nearest on its left, unless the dates follow the values. With
   * `sameHeading`, dates under another heading, such as those of dividends, do not count.
   */
  dateColumnOf(column: number, sameHeading = Boolean(this.file.options.dateColumn)): number {
    const dates = sameHeading ? this.dateColumns.filter((each) => this.hasDateHeading(each)) : this.dateColumns;
    const follow = dates.at(-1)! > this.all.at(-1)! && dates[0] > 0 && this.hasDateHeading(dates[1]);
    const nearest = follow ? dates.find((each) => each > column) : dates.findLast((each) => each < column);
    return nearest ?? dates[0] ?? this.dateColumn;
  }

  /** The columns that a row of headings marks as values: several only if one heading is repeated. */
  valuesIn(row: Row): number[] {
    const { closeColumn } = this.file.options;
    const cells = row.map((cell, column) => (column === this.dateColumn ? '' : cell));
    if (closeColumn === undefined) {
      const roles: Role[] = this.quantity === 'close' ? ['adjustedClose', 'close'] : [this.quantity];
      return roles.map((role) => columnsFor(cells, role)).find((found) => found.length) ?? [];
    }
    const column = columnNamed(cells, closeColumn);
    if (column === undefined) return [];
    return isNumber(closeColumn) ? [column] : cells.flatMap((cell, at) => (cell === cells[column] ? [at] : []));
  }

  findSymbols(): number | undefined {
    const name = this.file.options.symbolColumn;
    if (name) {
      const problem = `there is no column ${quote(name)}. The columns are ${this.listed}.`;
      return columnNamed(this.header, name) ?? this.file.refuse(problem);
    }
    // In a wide table a stock may be called CODE or NAME, but its column has decimals.
    const isStock = (heading: string, cells: string[]) =>
      isTickerLike(heading) && cells.every(isNumber) && cells.some((cell) => /[.,]\d*[1-9]/.test(cell));
    const namesSymbols = (heading: string, column: number) =>
      column !== this.dateColumn && roleOf(heading) === 'symbol' && !isStock(heading, this.cellsOf(column));
    const headings = this.header.map((heading, column) => (namesSymbols(heading, column) ? heading : ''));
    return columnsFor(headings, 'symbol').at(0);
  }

  holdsNumbers(column: number): boolean {
    return this.body.some((row) => isNumber(row[column]));
  }

  holdsText(column: number): boolean {
    return !this.holdsNumbers(column) && this.cellsOf(column).length > 0;
  }

  /** Asks which of some columns plays a part. Otherwise none does, or a repeated heading stands for all its columns. */
  ask(problem: string, part: 'close' | 'symbol', candidates: number[], otherwise?: Otherwise): never {
    if (!candidates.length) this.file.refuse(problem);
    const choices = candidates.slice(0, MOST_CHOICES).map((column): Choice => {
      const name = this.header[column];
      const isUnique =
        name && (otherwise === 'byHeading' || this.header.indexOf(name) === this.header.lastIndexOf(name));
      const label = `${isUnique ? name : `Column ${column + 1}`} holds the ${part}s`;
      return { label, options: { [`${part}Column`]: isUnique ? name : `${column + 1}` } };
    });
    if (otherwise && OTHERWISE[otherwise])
      choices.push({ label: OTHERWISE[otherwise], options: { [otherwise]: true } });
    return this.file.ask('columns', problem, choices);
  }

  /** Whether a column is headed like the first column of dates. Pandas numbers a repeated heading: Date.1. */
  private hasDateHeading(column: number): boolean {
    const bare = (at: number) => this.header[at]?.replace(/\.\d+$/, '').toLowerCase();
    return bare(column) === bare(this.dateColumn);
  }

  private holdsOwnDates(column: number): boolean {
    const role = roleOf(this.header[column]);
    if (role === 'date' && this.hasDateHeading(column)) return true;
    const isDate = (cell: string) => parseStamp(cell, false);
    const first = this.body[0][column];
    if (role === 'symbol' || (isNumber(first) && !isDate(first))) return false;
    const cells = this.cellsOf(column);
    return 2 * new Set(cells.filter(isDate)).size > cells.length;
  }

  /** A column's cells in the first rows, but for the missing ones. */
  cellsOf(column: number): string[] {
    return this.body.map((row) => row[column]).filter((cell) => !isMissing(cell));
  }

  /** The last row that names the values; failing that the date; failing that anything. */
  private findHeaderRow(): number {
    const { above, body, dateColumn } = this;
    const labels = above.map((row) => row.filter((cell, column) => column !== dateColumn && cell.trim()).length);
    // A title such as "Field,Close" names a value too, but a fuller row of headings follows it.
    const isTitle = (index: number) =>
      index < above.length - 1 &&
      (above[index].length < body[0].length - 1 || (labels[index] === 1 && Math.max(...labels.slice(index)) > 1));
    const tests = [
      (row: Row, index: number) => !this.file.options.wide && this.valuesIn(row).length > 0 && !isTitle(index),
      (row: Row, index: number) => roleOf(row[dateColumn]) === 'date' && labels[index] > 0 && !isTitle(index),
      (_: Row, index: number) => labels[index] > 0,
    ];
    return tests.map((test) => above.findLastIndex(test)).find((index) => index >= 0) ?? -1;
  }
}

export const isTickerLike = (heading: string) => !/\p{Ll}/u.test(heading);
