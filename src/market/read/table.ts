import { count, quote, someOf } from '../../common/words.ts';
import { readBar } from './bars.ts';
import { Columns, type Quantity } from './columns.ts';
import { DateColumn, FILTERED_OUT, INTRADAY, NOT_A_DATE } from './dates.ts';
import { findHead } from './header.ts';
import { marksHalt, normalise, roleOf } from './headings.ts';
import { Labels } from './labels.ts';
import { findLayout, type Layout } from './layout.ts';
import { findDecimalMark, isMissing, isNumber, NumberReader } from './numbers.ts';
import type { TableOptions } from './options.ts';
import { conflict, type Panel } from './panel.ts';
import { Place } from './problems.ts';
import type { Log } from './report.ts';
import { isBlank, readRows, textOf, type Block, type Row } from './rows.ts';
import { FileSeries, type Series } from './series.ts';
import type { Source } from './sources.ts';
import { readText } from './text.ts';
import type { ValueColumn } from './wide.ts';

/** Streams one table into the panel. */
export async function readTable(source: Source, quantity: Quantity, options: TableOptions, panel: Panel, log: Log) {
  const place = new Place(source.path);
  let table: Table | undefined;
  for await (const block of readRows(readText(source, place, options.encoding), place)) {
    table ??= new Table(block, new Columns(findHead(block.rows, place, options), quantity, place, options), log);
    table.read(block, panel);
  }
  table!.finish(panel);
}

/** More prices without a readable date than both of these are a spelling that is not known here, rather than slips. */
const MOST_UNDATED = { rows: 10, share: 0.05 };

class Table {
  private readonly place: Place;
  private readonly layout: Layout;
  private readonly firstLine: number;
  /** How many cells a whole row has. */
  private readonly width: number;
  private readonly dates: DateColumn;
  private readonly numbers: NumberReader;
  private readonly series: FileSeries;
  /** One per column of values, unless the table is long. */
  private readonly seriesByColumn: (Series | null)[];
  private readonly labels: Labels[];
  private rows = 0;
  private undated?: { rows: number; cell: string; line: number };

  constructor(
    block: Block,
    private readonly columns: Columns,
    private readonly log: Log,
  ) {
    const { head, place, options } = columns;
    const { shape, values, symbol } = (this.layout = findLayout(columns));
    this.place = place;
    // Rows between the header and the first good date are data too, and are reported as skipped.
    const lastHeading = shape === 'wide' ? head.above.at(-1) : head.above[columns.headerRow];
    this.firstLine = block.line + block.rows.indexOf(lastHeading!) + 1;
    const widths = head.body.map((row) => row.length).sort((a, b) => a - b);
    this.width = Math.min(columns.header.length, widths[widths.length >> 1]);

    const mark =
      findDecimalMark(
        head.body,
        values.map(({ column }) => column),
      ) ??
      options.decimal ??
      findDecimalMark(
        head.body,
        columns.all.filter((column) => column !== symbol),
      );
    this.numbers = new NumberReader(place, block.delimiter, mark);
    this.dates = new DateColumn(place, options);
    this.series = new FileSeries(this.dates, place, options);
    this.seriesByColumn = shape === 'long' ? [] : values.map((value) => this.series.of(value.symbol));
    this.labels = shape === 'single' && !options.oneStock ? Labels.of(columns, values[0].column) : [];
  }

  read({ rows, line }: Block, panel: Panel): void {
    const start = Math.max(0, this.firstLine - line);
    this.rows += rows.length - start;
    for (let index = start; index < rows.length; index++) this.readRow(rows[index], line + index);
    panel.expect(this.series.count, this.dates.dayCount);
  }

  finish(panel: Panel): void {
    const name = this.place.file;
    if (this.undated && this.undated.rows > Math.max(MOST_UNDATED.rows, MOST_UNDATED.share * this.rows)) {
      const { rows, cell, line } = this.undated;
      this.place.refuse(
        `${quote(cell)} is not a date, and ${count(rows, 'row')} are like it. Write dates as YYYY-MM-DD.`,
        line,
      );
    }
    this.checkLabels();
    const warn = (warning: string) => this.log.warn(warning, name);
    this.series.moveTo(panel, this.dates.resolve(warn), warn);
    this.log.files.push({ name, shape: this.layout.shape, source: this.layout.source });
  }

  private readRow(row: Row, line: number): void {
    const { shape, values, symbol, trading, halted } = this.layout;
    const { header, head } = this.columns;
    const slot = this.dates.slotOf(row[head.dateColumn] ?? '', line);
    if (slot === FILTERED_OUT) return;
    if (slot === NOT_A_DATE) return this.passOver(row, line);
    if (row.length > header.length && !isBlank(row.slice(header.length))) {
      const problem = `the row has ${row.length} cells under ${header.length} headings.`;
      this.place.refuse(`${problem} Put quotation marks around numbers and names that hold the delimiter.`, line);
    }

    if (shape === 'wide') {
      for (let index = 0; index < values.length; index++) {
        const series = this.seriesByColumn[index];
        if (series) this.readCell(series, slot, row, values[index], line);
      }
      return;
    }
    // A short row that ends at its value may have been cut in the middle of it.
    const { column } = values[0];
    if (row.length < this.width && row.length <= column + 1) return this.skip(line, 'too few cells');
    const series = symbol === undefined ? this.seriesByColumn[0] : this.series.ofCell(row[symbol] ?? '');
    if (!series) return;
    if (!series.symbol) return this.skip(line, 'no symbol');
    const isHalted =
      (trading !== undefined && marksHalt(row[trading], 'trading')) ||
      (halted !== undefined && marksHalt(row[halted], 'halted'));
    if (isHalted) this.skip(line, 'marked as halted', series);
    else this.readCell(series, slot, row, values[0], line);
  }

  private readCell(series: Series, slot: number, row: Row, { column, bars }: ValueColumn, line: number): void {
    const { layout, numbers } = this;
    const cell = row[column] ?? '';
    let value = numbers.read(cell, line);
    if (this.columns.quantity === 'probability') {
      if (!(value >= 0 && value <= 1)) this.place.refuse(`${quote(cell)} is not a probability from 0 to 1.`, line);
    } else {
      if (layout.signMarksQuote) value = Math.abs(value);
      if (!(value > 0)) return this.rejectPrice(value, series, slot, cell, line);
      if (layout.divisor !== undefined) value /= numbers.read(row[layout.divisor], line);
      if (layout.multiplier !== undefined) value *= numbers.read(row[layout.multiplier], line);
      if (!(value > 0 && value < Infinity)) return this.skip(line, 'no adjustment factor', series);
    }
    if (!this.series.put(series, slot, value)) {
      this.refuseConflict(conflict(series.symbol, this.dates.kept[slot].text, series.values[slot], value), row, line);
    }
    for (const labels of this.labels) labels.follow(row, value);
    if (bars) {
      const spelling = { numbers, signMarksQuote: layout.signMarksQuote };
      readBar(row, bars, value, spelling, (field, figure) => this.series.putBar(series, slot, field, figure));
    }
  }

  private rejectPrice(value: number, series: Series, slot: number, cell: string, line: number): void {
    if (value < 0) {
      this.place.refuse(
        `prices are negative: ${quote(series.symbol)} closes at ${value} on ${this.dates.kept[slot].text}, so ` +
          'returns cannot be computed. Export prices (not returns) that are adjusted by ratio, such as hfq rather ' +
          'than qfq, or leave the stock out with --exclude.',
        line,
      );
    }
    if (value === 0) this.skip(line, 'a price of zero', series);
    else if (cell && !isMissing(cell)) this.skip(line, `${quote(cell)} is not a number`, series);
    // In a wide table a blank is simply how a stock is absent.
    else if (this.layout.shape !== 'wide') this.skip(line, 'no price', series);
  }

  /** Two values for one stock and day may be a sign of a column that has gone unrecognised. */
  private refuseConflict(problem: string, row: Row, line: number): never {
    const { header, all } = this.columns;
    if (all.some((column) => normalise(header[column]) === 'time' && /[1-9]/.test(row[column]))) {
      this.place.refuse(INTRADAY, line);
    }
    const { shape, values } = this.layout;
    const unknown = all.filter(
      (column) => column !== values[0].column && !roleOf(header[column]) && !/^-?\d+[.,]\d+$/.test(row[column]),
    );
    if (shape === 'single' && unknown.length && !this.columns.options.oneStock) {
      this.columns.ask(`on line ${line}, ${problem}, unless a column holds symbols.`, 'symbol', unknown);
    }
    const remedy =
      shape === 'single' ? 'add a symbol column if they are different stocks' : 'export the whole period again';
    return this.place.refuse(`${problem}. Remove one of the rows, or ${remedy}.`, line);
  }

  private checkLabels(): void {
    const suspects = this.labels.filter((labels) => labels.mayBeSymbols);
    if (!suspects.length) return;
    const [{ column, seen }] = suspects;
    const heading = this.columns.header[column] ? quote(this.columns.header[column]) : column + 1;
    const problem = `the column ${heading} holds ${someOf([...seen].map(quote), 3)}, which may be different stocks.`;
    const candidates = suspects.map((labels) => labels.column);
    this.columns.ask(problem, 'symbol', candidates, 'oneStock');
  }

  /** A row without a date: blank, a note, or the headings again where files were joined. */
  private passOver(row: Row, line: number): void {
    const { header, head } = this.columns;
    if (isBlank(row) || header.every((cell, column) => normalise(cell) === normalise(row[column] ?? ''))) return;
    // Joined downloads of single tickers differ only in their row of symbols.
    const namesStocks = this.layout.shape === 'wide' && roleOf(row[head.dateColumn]) === 'symbol';
    if (row.filter(Boolean).length >= this.width && (namesStocks || row.some((cell) => roleOf(cell) === 'date'))) {
      if (head.above.some((heading) => heading.join() === row.join())) return;
      this.place.refuse('another table, with other headings, begins here. Save each table as a file of its own.', line);
    }
    const cell = textOf(row[head.dateColumn]);
    if (cell && this.layout.values.some(({ column }) => isNumber(row[column]))) {
      (this.undated ??= { rows: 0, cell, line }).rows++;
    }
    this.skip(line, cell ? `${quote(cell)} is not a date` : 'no date');
  }

  private skip(line: number, reason: string, series?: Series): void {
    // A prediction that went missing would change the score unseen.
    if (this.columns.quantity === 'probability') this.place.refuse(`${reason}. Correct or remove the row.`, line);
    this.log.skipped.add({ file: this.place.file, line, reason, symbol: series?.symbol });
  }
}
