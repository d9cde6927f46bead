import { count, quote } from '../../common/words.ts';
import { SIMULATED } from '../export.ts';
import { findBarColumns, plausible, readBar, type BarColumns } from './bars.ts';
import type { ByteReader } from './bytes.ts';
import { Columns, type Quantity } from './columns.ts';
import type { FileContext } from './context.ts';
import { DateColumn, FILTERED_OUT, INTRADAY, NOT_A_DATE } from './dates.ts';
import { findHead } from './header.ts';
import { isShareSeries, marksHalt, normalise, roleOf } from './headings.ts';
import { findLayout, type Layout } from './layout.ts';
import { findDecimalMark, isMissing, isNumber, NumberReader } from './numbers.ts';
import { conflict, type Panel } from './panel.ts';
import type { Log } from './report.ts';
import { isBlank, readRows, textOf, type Block, type Row } from './rows.ts';
import { FileSeries, type Series } from './series.ts';
import { readText } from './text.ts';
import { columnOf, UnknownColumns } from './unknown-columns.ts';

/** Streams one table into the panel. */
export async function readTable(bytes: ByteReader, file: FileContext, quantity: Quantity, panel: Panel, log: Log) {
  let table: Table | undefined;
  for await (const block of readRows(readText(bytes, file), file)) {
    table ??= new Table(block, new Columns(findHead(block.rows, file), quantity, file), panel, log);
    table.read(block);
  }
  table!.finish();
}

/** A column of closes, and what is read along with it. */
interface Closes {
  column: number;
  /** Null in a long table, and for a stock that is filtered out. */
  series: Series | null;
  bars?: BarColumns;
  /** The column of volumes, which is read even if the bars are not. */
  volume?: number;
}

/** More prices without a readable date than both of these are a spelling that is not known here, rather than slips. */
const MOST_UNDATED = { rows: 10, share: 0.05 };

class Table {
  private readonly file: FileContext;
  private readonly layout: Layout;
  private readonly firstLine: number;
  /** How many cells a whole row has. */
  private readonly width: number;
  private readonly dates: DateColumn;
  private readonly numbers: NumberReader;
  private readonly series: FileSeries;
  /** By the column of their dates. */
  private readonly closes: [number, Closes[]][];
  private readonly unknown: UnknownColumns;
  private rows = 0;
  private undated?: { rows: number; cell: string; line: number };

  constructor(
    block: Block,
    private readonly columns: Columns,
    private readonly panel: Panel,
    private readonly log: Log,
  ) {
    const { head, file, options } = columns;
    const { shape, values, fields, symbol } = (this.layout = findLayout(columns));
    this.file = file;
    // Rows between the header and the first good date are data too, and are reported as skipped.
    const lastHeading = shape === 'wide' ? head.above.at(-1) : head.above[columns.headerRow];
    this.firstLine = block.line + block.rows.indexOf(lastHeading!) + 1;
    const widths = head.body.map((row) => row.length).sort((a, b) => a - b);
    this.width = Math.min(columns.header.length, widths[widths.length >> 1]);

    const others = columns.all.filter((column) => column !== symbol);
    const mark =
      findDecimalMark(head.body, values.map(columnOf)) ?? options.decimal ?? findDecimalMark(head.body, others);
    this.numbers = new NumberReader(file, block.delimiter, mark);
    this.dates = new DateColumn(file);
    this.series = new FileSeries(this.dates, file, panel);
    const byDateColumn = new Map<number, Closes[]>();
    for (const { column, symbol: name, beside } of values) {
      const bars = findBarColumns(fields, beside);
      const dateColumn = columns.dateColumnOf(column, shape !== 'wide' || undefined);
      if (!byDateColumn.has(dateColumn)) byDateColumn.set(dateColumn, []);
      byDateColumn.get(dateColumn)!.push({
        column,
        series: shape === 'long' ? null : this.series.of(name),
        bars: options.bars ? bars : undefined,
        volume: bars.fields.find(({ field }) => field === 'volume')?.column,
      });
    }
    this.closes = [...byDateColumn];
    this.unknown = new UnknownColumns(columns, this.layout, log.adjustedCandidates);
  }

  read({ rows, line }: Block): void {
    const start = Math.max(0, this.firstLine - line);
    this.rows += rows.length - start;
    for (const [dateColumn, closes] of this.closes) {
      for (let index = start; index < rows.length; index++) this.readRow(rows[index], dateColumn, closes, line + index);
    }
  }

  finish(): void {
    const name = this.file.path;
    if (this.undated && this.undated.rows > Math.max(MOST_UNDATED.rows, MOST_UNDATED.share * this.rows)) {
      const { rows, cell, line } = this.undated;
      this.file.refuse(
        `${quote(cell)} is not a date, and ${count(rows, 'row')} are like it. Write dates as YYYY-MM-DD.`,
        line,
      );
    }
    this.unknown.askIfInDoubt();
    const warn = (warning: string) => this.log.warn(warning, name);
    this.series.moveToPanel(warn);
    this.log.files.push({ name, shape: this.layout.shape, source: this.layout.source });
  }

  private readRow(row: Row, dateColumn: number, closes: Closes[], line: number): void {
    const { shape, symbol, trading, halted, series: seriesColumn, origin } = this.layout;
    const { header } = this.columns;
    const slot = this.dates.slotOf(row[dateColumn] ?? '', line);
    if (slot === FILTERED_OUT) return;
    if (slot === NOT_A_DATE) return this.passOver(row, dateColumn, closes, line);
    if (row.length > header.length && !isBlank(row.slice(header.length))) {
      const problem = `the row has ${row.length} cells under ${header.length} headings.`;
      this.file.refuse(`${problem} Put quotation marks around numbers and names that hold the delimiter.`, line);
    }

    if (shape === 'wide') {
      for (const each of closes) if (each.series) this.readCell(each.series, slot, row, each, line);
      return;
    }
    // A short row that ends at its value may have been cut in the middle of it.
    const { column } = closes[0];
    if (row.length < this.width && row.length <= column + 1) return this.skip(line, 'too few cells');
    if (origin !== undefined && row[origin]?.trim() === SIMULATED) this.panel.simulated = true;
    if (seriesColumn !== undefined && !isShareSeries(row[seriesColumn])) {
      return this.skip(line, `the series ${quote(textOf(row[seriesColumn]))} is not shares`);
    }
    const series = symbol === undefined ? closes[0].series : this.series.ofCell(row[symbol] ?? '');
    if (!series) return;
    if (!series.symbol) return this.skip(line, 'no symbol');
    const isHalted =
      (trading !== undefined && marksHalt(row[trading], 'trading')) ||
      (halted !== undefined && marksHalt(row[halted], 'halted'));
    if (isHalted) this.skip(line, 'marked as halted', series);
    else this.readCell(series, slot, row, closes[0], line);
  }

  private readCell(series: Series, slot: number, row: Row, { column, bars, volume }: Closes, line: number): void {
    const { layout, numbers } = this;
    const cell = row[column] ?? '';
    let value = numbers.read(cell, line);
    if (this.columns.quantity === 'probability') {
      if (!(value >= 0 && value <= 1)) this.file.refuse(`${quote(cell)} is not a probability from 0 to 1.`, line);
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
    this.unknown.follow(row, column, series.symbol, value, numbers);
    if (bars) {
      const spelling = { numbers, signMarksQuote: layout.signMarksQuote };
      readBar(row, bars, value, spelling, (field, figure) => this.series.putBar(series, slot, field, figure));
    } else if (volume !== undefined) {
      this.series.putBar(series, slot, 'volume', plausible('volume', numbers.readLoosely(row[volume])));
    }
  }

  private rejectPrice(value: number, series: Series, slot: number, cell: string, line: number): void {
    if (value < 0) {
      this.file.refuse(
        `prices are negative: ${quote(series.symbol)} closes at ${value} on ${this.dates.kept[slot].text}, so ` +
          'returns cannot be computed. Export prices (not returns) that are adjusted by ratio, such as hfq rather ' +
          'than qfq, or leave the stock out.',
        line,
        ['exclude'],
      );
    }
    if (value === 0) this.skip(line, 'a price of zero', series);
    else if (cell && !isMissing(cell)) this.skip(line, `${quote(cell)} is not a number`, series);
    // In a wide table a blank is simply how a stock is absent.
    else if (this.layout.shape !== 'wide') this.skip(line, 'no price', series);
  }

  /** Two values for one stock and day may be a sign of a column that has gone unrecognised. */
  private refuseConflict(problem: string, row: Row, line: number): never {
    const { header, all, head } = this.columns;
    if (all.some((column) => normalise(header[column]) === 'time' && /[1-9]/.test(row[column]))) {
      this.file.refuse(INTRADAY, line);
    }
    const { shape, symbol } = this.layout;
    const unknown = this.unknown.symbols.map(columnOf).filter((column) => !/^-?\d+[.,]\d+$/.test(row[column]));
    if (unknown.length) {
      this.columns.ask(`on line ${line}, ${problem}, unless a column holds symbols.`, 'symbol', unknown);
    }
    const twin = head.body.find((other) =>
      [head.dateColumn, symbol ?? -1].every((column) => other[column] === row[column]),
    );
    const label = all.find((column) => twin && twin[column] !== row[column] && this.columns.holdsText(column));
    if (label !== undefined) {
      const labels = `${quote(header[label])} is ${quote(twin![label] ?? '')} in one and ${quote(row[label] ?? '')} in the other`;
      this.file.refuse(`${problem}, and ${labels}. Keep the rows of one kind, or give each kind its own symbol.`, line);
    }
    const remedy =
      shape === 'single' ? 'add a symbol column if they are different stocks' : 'export the whole period again';
    return this.file.refuse(`${problem}. Remove one of the rows, or ${remedy}.`, line);
  }

  /** A row without a date: blank, a note, or the headings again where files were joined. */
  private passOver(row: Row, dateColumn: number, closes: Closes[], line: number): void {
    const { header, head } = this.columns;
    // Of tables side by side, the shorter ones end in blanks.
    const own = this.closes.length > 1 ? [dateColumn, ...closes.map(columnOf)].map((at) => row[at] ?? '') : row;
    if (isBlank(own) || header.every((cell, column) => normalise(cell) === normalise(row[column] ?? ''))) return;
    // Joined downloads of single tickers differ only in their row of symbols.
    const namesStocks = this.layout.shape === 'wide' && roleOf(row[dateColumn]) === 'symbol';
    if (row.filter(Boolean).length >= this.width && (namesStocks || row.some((cell) => roleOf(cell) === 'date'))) {
      if (head.above.some((heading) => heading.join() === row.join())) return;
      this.file.refuse('another table, with other headings, begins here. Save each table as a file of its own.', line);
    }
    const cell = textOf(row[dateColumn]);
    if (cell && closes.some(({ column }) => isNumber(row[column]))) {
      (this.undated ??= { rows: 0, cell, line }).rows++;
    }
    this.skip(line, cell ? `${quote(cell)} is not a date` : 'no date');
  }

  private skip(line: number, reason: string, series?: Series): void {
    // A prediction that went missing would change the score unseen.
    if (this.columns.quantity === 'probability') this.file.refuse(`${reason}. Correct or remove the row.`, line);
    this.log.skipped.add({ file: this.file.path, line, reason, symbol: series?.symbol });
  }
}
