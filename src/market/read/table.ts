import { range } from '../../common/arrays.ts';
import { DateColumn, FILTERED_OUT, INTRADAY, NOT_A_DATE } from './dates.ts';
import { findHead } from './header.ts';
import { marksHalt, normalise, roleOf } from './headings.ts';
import { askForColumn, findLayout, type Layout, type Quantity } from './layout.ts';
import { checkGrid } from './limits.ts';
import { findDecimalMark, isMissing, NumberReader } from './numbers.ts';
import { inDateRange, stockFilter, type TableOptions } from './options.ts';
import { agree, conflict, grown, type Panel } from './panel.ts';
import { Place, quote } from './problems.ts';
import type { Log } from './report.ts';
import { detached, isBlank, readRows, textOf, type Block, type Row } from './rows.ts';
import type { Source } from './sources.ts';

/** Streams one table into the panel. */
export async function readTable(source: Source, quantity: Quantity, options: TableOptions, panel: Panel, log: Log) {
  const place = new Place(source.path);
  let table: Table | undefined;
  for await (const block of readRows(source, place, options.encoding)) {
    table ??= new Table(block, place, quantity, options, log);
    table.read(block);
  }
  table!.finish(panel);
}

/** One stock's values, by the slots of the file's DateColumn. */
interface Series {
  symbol: string;
  values: Float64Array;
}

class Table {
  private readonly layout: Layout;
  private readonly dateColumn: number;
  private readonly firstLine: number;
  /** How many cells a whole row has. */
  private readonly width: number;
  private readonly dates: DateColumn;
  private readonly numbers: NumberReader;
  private readonly isWanted: (symbol: string) => boolean;
  private readonly series = new Map<string, Series>();
  /** By the cell as it is spelled. Null for a stock that is filtered out. */
  private readonly seriesByCell = new Map<string, Series | null>();
  /** One per column of values, unless the table is long. */
  private readonly seriesByColumn: (Series | null)[];
  private duplicates = 0;

  constructor(
    block: Block,
    private readonly place: Place,
    private readonly quantity: Quantity,
    private readonly options: TableOptions,
    private readonly log: Log,
  ) {
    const head = findHead(block.rows, place, options);
    const layout = (this.layout = findLayout(head, quantity, place, options));
    this.dateColumn = head.dateColumn;
    // Rows between the headings and the first good date are data too, and are reported as skipped.
    const lastHeading = head.above.findLast((row) => layout.shape === 'wide' || row.some(roleOf));
    this.firstLine =
      block.line + (lastHeading ? block.rows.indexOf(lastHeading) + 1 : block.rows.indexOf(head.body[0]));
    this.width = Math.min(
      layout.header.length,
      head.body.map((row) => row.length).sort((a, b) => a - b)[head.body.length >> 1],
    );
    this.dates = new DateColumn(place, options);

    const values = layout.values.map(({ column }) => column);
    const rest = range(0, layout.header.length).filter(
      (column) => column !== head.dateColumn && column !== layout.symbol,
    );
    const markIn = (columns: number[]) => findDecimalMark(cellsIn(head.body, columns));
    this.numbers = new NumberReader(place, block.delimiter, markIn(values) ?? options.decimal ?? markIn(rest));
    this.isWanted = stockFilter(options);
    this.seriesByColumn = layout.shape === 'long' ? [] : layout.values.map(({ symbol }) => this.seriesOf(symbol));
  }

  read({ rows, line }: Block): void {
    for (let index = Math.max(0, this.firstLine - line); index < rows.length; index++)
      this.readRow(rows[index], line + index);
  }

  finish(panel: Panel): void {
    const dates = this.dates.resolve((warning) => this.log.warn(`${this.place.file}: ${warning}`));
    if (new Set(dates).size < dates.length) this.checkSharedDays(dates);
    const add = panel.adder(
      this.place.file,
      dates.map((date) => (inDateRange(date, this.options) ? date : undefined)),
    );
    for (const series of this.series.values()) {
      add(series.symbol, series.values);
      series.values = new Float64Array(0);
    }
    panel.duplicates += this.duplicates;
    this.log.files.push({ name: this.place.file, shape: this.layout.shape, source: this.layout.source });
  }

  private readRow(row: Row, line: number): void {
    const { layout } = this;
    const slot = this.dates.slotOf(row[this.dateColumn] ?? '', line);
    if (slot === FILTERED_OUT) return;
    if (slot === NOT_A_DATE) return this.passOver(row, line);
    if (row.length > layout.header.length && !isBlank(row.slice(layout.header.length))) {
      const problem = `the row has ${row.length} cells under ${layout.header.length} headings.`;
      this.place.refuse(`${problem} Put quotation marks around numbers and names that hold the delimiter.`, line);
    }

    if (layout.shape === 'wide') {
      for (let index = 0; index < layout.values.length; index++) {
        const series = this.seriesByColumn[index];
        if (series) this.readCell(series, slot, row, layout.values[index].column, line);
      }
      return;
    }
    const { column } = layout.values[0];
    if (row.length < this.width && row.length <= column + 1) return this.skip(line, 'too few cells');
    const series = layout.symbol === undefined ? this.seriesByColumn[0] : this.seriesOfCell(row[layout.symbol] ?? '');
    if (!series) return;
    if (!series.symbol) return this.skip(line, 'no symbol');
    const isHalted =
      (layout.trading !== undefined && marksHalt(row[layout.trading], 'trading')) ||
      (layout.halted !== undefined && marksHalt(row[layout.halted], 'halted'));
    if (isHalted) this.skip(line, 'marked as halted', series);
    else this.readCell(series, slot, row, column, line);
  }

  private readCell(series: Series, slot: number, row: Row, column: number, line: number): void {
    const { layout, numbers } = this;
    let value = numbers.read(row[column], line);
    if (this.quantity === 'probability') {
      if (!(value >= 0 && value <= 1))
        this.place.refuse(`${quote(row[column] ?? '')} is not a probability from 0 to 1.`, line);
    } else {
      if (layout.signMarksQuote) value = Math.abs(value);
      if (!(value > 0)) return this.rejectPrice(value, series, slot, row[column], line);
      if (layout.divisor !== undefined) value /= numbers.read(row[layout.divisor], line);
      if (layout.multiplier !== undefined) value *= numbers.read(row[layout.multiplier], line);
      if (!(value > 0 && value < Infinity)) return this.skip(line, 'no adjustment factor', series);
    }

    if (slot >= series.values.length) {
      checkGrid(this.series.size, this.dates.dayCount);
      series.values = grown(series.values, this.dates.kept.length);
    }
    const known = series.values[slot];
    if (Number.isNaN(known)) series.values[slot] = value;
    else if (agree(known, value)) this.duplicates++;
    else this.refuseConflict(series, slot, [known, value], row, line);
  }

  private rejectPrice(value: number, series: Series, slot: number, cell: string | undefined, line: number): void {
    if (value < 0) {
      this.place.refuse(
        `prices are negative: ${quote(series.symbol)} closes at ${value} on ${this.dates.kept[slot].text}, so returns ` +
          'cannot be computed. Export prices (not returns) that are adjusted by ratio, such as hfq rather than qfq, ' +
          'or leave the stock out with --exclude.',
        line,
      );
    }
    if (value === 0) this.skip(line, 'a price of zero', series);
    // In a wide table a blank is how a stock is absent, and the row's other prices still count.
    else if (this.layout.shape === 'wide' && (!cell || isMissing(cell))) return;
    else this.skip(line, isMissing(cell) ? 'no price' : `${quote(cell!)} is not a number`, series);
  }

  private refuseConflict(series: Series, slot: number, values: [number, number], row: Row, line: number): never {
    const { header, shape, values: columns } = this.layout;
    const hasTime = header.some(
      (cell, column) => column !== this.dateColumn && normalise(cell) === 'time' && /[1-9]/.test(row[column]),
    );
    if (hasTime) this.place.refuse(INTRADAY, line);
    const problem = conflict(
      series.symbol,
      this.quantity === 'close' ? 'closes' : 'probabilities',
      this.dates.kept[slot].text,
      values,
    );
    const unknown = range(0, header.length).filter(
      (column) =>
        column !== this.dateColumn &&
        column !== columns[0].column &&
        !roleOf(header[column]) &&
        !/^-?\d+[.,]\d+$/.test(row[column]),
    );
    if (shape === 'single' && unknown.length) {
      askForColumn(
        this.place,
        `on line ${line}, ${problem}, unless a column holds symbols.`,
        'symbolColumn',
        header,
        unknown,
      );
    }
    return this.place.refuse(`${problem}. Remove one of the rows, or export the whole period again.`, line);
  }

  /** Several stamps on one day are fine for stocks on different exchanges, but not for one stock. */
  private checkSharedDays(dates: string[]): void {
    const { kept } = this.dates;
    for (const { symbol, values } of this.series.values()) {
      const slots = new Map<string, number>();
      dates.forEach((date, slot) => {
        if (!(values[slot] >= 0)) return;
        const earlier = slots.get(date) ?? slot;
        slots.set(date, earlier);
        if (agree(values[earlier], values[slot])) return;
        if (kept[earlier].minutes !== kept[slot].minutes) this.place.refuse(INTRADAY, kept[slot].line);
        const problem = conflict(symbol, 'values', date, [values[earlier], values[slot]]);
        this.place.refuse(`${problem}. Remove one of the rows.`);
      });
    }
  }

  /** A row without a date: blank, a note, or the headings again where files were joined. */
  private passOver(row: Row, line: number): void {
    if (isBlank(row)) return;
    const { header } = this.layout;
    if (header.every((cell, column) => normalise(cell) === normalise(row[column] ?? ''))) return;
    if (
      row.length >= this.width &&
      row.some((cell) => roleOf(cell) === 'date') &&
      row.filter(Boolean).length >= this.width
    ) {
      this.place.refuse('another table, with other headings, begins here. Save each table as a file of its own.', line);
    }
    const cell = textOf(row[this.dateColumn]);
    this.skip(line, cell ? `${quote(cell)} is not a date` : 'no date');
  }

  private skip(line: number, reason: string, series?: Series): void {
    // A prediction that went missing would change the score unseen.
    if (this.quantity === 'probability') this.place.refuse(`${reason}. Correct or remove the row.`, line);
    this.log.skipped.add({ file: this.place.file, line, reason, symbol: series?.symbol });
  }

  private seriesOfCell(cell: string): Series | null {
    let series = this.seriesByCell.get(cell);
    if (series === undefined) this.seriesByCell.set(detached(cell), (series = this.seriesOf(textOf(cell))));
    return series;
  }

  private seriesOf(symbol: string): Series | null {
    if (!this.isWanted(symbol)) return null;
    if (!this.series.has(symbol)) {
      const series = { symbol: detached(symbol), values: new Float64Array(0) };
      this.series.set(series.symbol, series);
      checkGrid(this.series.size, 0);
    }
    return this.series.get(symbol)!;
  }
}

function* cellsIn(rows: Row[], columns: number[]): Generator<string> {
  for (const row of rows) for (const column of columns) if (row[column]) yield row[column];
}
