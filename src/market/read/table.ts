import { groupBy } from '../../common/arrays.ts';
import { count, quote, someOf } from '../../common/words.ts';
import { SIMULATED } from '../export.ts';
import { barReader } from './bars.ts';
import { Columns, type Layout, type Quantity } from './columns.ts';
import type { FileContext } from './context.ts';
import { DateColumn, FILTERED_OUT, INTRADAY, NOT_A_DATE } from './dates.ts';
import { isShareSeries, marksHalt, normalise, roleOf } from './headings.ts';
import { findLayout } from './layout.ts';
import { checkGrid } from './limits.ts';
import { findDecimalMark, isMissing, isNumber, NumberReader } from './numbers.ts';
import { Series, type Panel } from './panel.ts';
import { addFinding } from './report.ts';
import { detached, isBlank, textOf, type Block, type Blocks, type Row } from './rows.ts';
import { columnOf, watchUnknownColumns } from './unknown-columns.ts';

/** More prices without a readable date than both of these are a spelling that is not known here, rather than slips. */
const MOST_UNDATED = { rows: 10, share: 0.05 };

/** Streams one table into the panel. */
export async function readTable(file: FileContext, blocks: Blocks, quantity: Quantity, panel: Panel): Promise<Layout> {
  let table;
  for await (const block of blocks) {
    table ??= openTable(block, new Columns(block.rows, quantity, file), panel);
    table.read(block);
  }
  return table!.finish();
}

/** Each stock's values are held by the slots of the file's DateColumn, until its last row has settled the dates. */
function openTable(first: Block, columns: Columns, panel: Panel) {
  const { above, body, header, file, quantity } = columns;
  const layout = findLayout(columns);
  const { shape, symbol, divisor, multiplier, halts = [], signMarksQuote } = layout;
  // Rows between the header and the first good date are data too, and are reported as skipped.
  const firstLine = first.line + first.rows.indexOf(above[shape === 'wide' ? above.length - 1 : columns.headerRow]) + 1;
  const widths = body.map((row) => row.length).sort((a, b) => a - b);
  /** How many cells a whole row has. */
  const width = Math.min(header.length, widths[widths.length >> 1]);
  const others = columns.all.filter((column) => column !== symbol);
  const mark = findDecimalMark(body, layout.values.map(columnOf)) ?? file.options.decimal;
  const numbers = new NumberReader(file, first.delimiter, mark ?? findDecimalMark(body, others));
  const readLoosely = (cell: string) =>
    signMarksQuote ? Math.abs(numbers.readLoosely(cell)) : numbers.readLoosely(cell);
  const isHalted = (row: Row) => halts.some(({ column, role }) => marksHalt(row[column], role));
  const dates = new DateColumn(file, panel.filters);
  const unknown = watchUnknownColumns(columns, layout, numbers, panel.log.adjustedCandidates);
  const stocks = new Map<string, Series>();
  const byCell = new Map<string, Series | null>();
  let last: { cell?: string; series: Series | null } = { series: null };
  const valueColumns = layout.values.map(({ column, symbol, beside }) => ({
    column,
    series: shape === 'long' ? null : seriesOf(symbol),
    readBar: barReader(layout.fields, beside, readLoosely, panel.filters.bars),
  }));
  type Values = (typeof valueColumns)[number];
  const tables = groupBy(valueColumns, ({ column }) => columns.dateColumnOf(column, shape !== 'wide' || undefined));
  const undated = { rows: 0, cell: '', line: 0 };
  let rowCount = 0;

  function read({ rows, line }: Block): void {
    const start = Math.max(0, firstLine - line);
    rowCount += rows.length - start;
    for (const [dateColumn, values] of tables) {
      for (let index = start; index < rows.length; index++) readRow(rows[index], dateColumn, values, line + index);
    }
  }

  function finish(): Layout {
    if (undated.rows > Math.max(MOST_UNDATED.rows, MOST_UNDATED.share * rowCount)) {
      const problem = `${quote(undated.cell)} is not a date, and ${count(undated.rows, 'row')} are like it.`;
      file.refuse(`${problem} Write dates as YYYY-MM-DD.`, undated.line);
    }
    unknown.askIfInDoubt();
    for (const { values } of stocks.values()) dates.checkDaily(values);
    const warn = (warning: string) => panel.log.warn(warning, file.path);
    const days = dates.resolve(warn);
    const empty = [...stocks.keys()].filter((symbol) => symbol && !stocks.get(symbol)!.values.length);
    if (empty.length && !panel.filters.from && !panel.filters.to) warn(`no prices for ${someOf(empty)}.`);
    panel.add(file.path, days, stocks.values());
    panel.log.files.push({ name: file.path, shape, source: layout.source });
    return layout;
  }

  /** Null for a stock that is filtered out. */
  function seriesOf(name: string): Series | null {
    const symbol = detached(name);
    if (panel.wants(symbol) && !stocks.has(symbol)) checkGrid(stocks.set(symbol, new Series(symbol)).size, 0);
    return stocks.get(symbol) ?? null;
  }

  /** A symbol is cleaned only once for each spelling, and not even looked up while its rows follow each other. */
  function seriesOfCell(cell: string): Series | null {
    if (cell === last.cell) return last.series;
    if (!byCell.has(cell)) byCell.set(detached(cell), seriesOf(textOf(cell)));
    return (last = { cell, series: byCell.get(cell)! }).series;
  }

  function readRow(row: Row, dateColumn: number, values: Values[], line: number): void {
    const slot = dates.slotOf(row[dateColumn] ?? '', line);
    if (slot === FILTERED_OUT) return;
    if (slot === NOT_A_DATE) return passOver(row, dateColumn, values, line);
    if (row.length > header.length && !isBlank(row.slice(header.length))) {
      const problem = `the row has ${row.length} cells under ${header.length} headings.`;
      file.refuse(`${problem} Put quotation marks around numbers and names that hold the delimiter.`, line);
    }
    if (shape === 'wide') {
      for (const each of values) if (each.series) readCell(each.series, slot, row, each, line);
      return;
    }
    // A short row that ends at its value may have been cut in the middle of it.
    if (row.length < width && row.length <= values[0].column + 1) return skip(line, 'too few cells');
    if (layout.origin !== undefined && row[layout.origin]?.trim() === SIMULATED) panel.simulated = true;
    if (layout.series !== undefined && !isShareSeries(row[layout.series])) {
      return skip(line, `the series ${quote(textOf(row[layout.series]))} is not shares`);
    }
    const series = symbol === undefined ? values[0].series : seriesOfCell(row[symbol] ?? '');
    if (!series) return;
    if (!series.symbol) return skip(line, 'no symbol');
    if (halts.length && isHalted(row)) return skip(line, 'marked as halted', series);
    readCell(series, slot, row, values[0], line);
  }

  function readCell(series: Series, slot: number, row: Row, { column, readBar }: Values, line: number): void {
    const cell = row[column] ?? '';
    let value = numbers.read(cell, line);
    if (layout.ranksOnly) {
      // A factor has no value while it warms up.
      if (Number.isNaN(value) && isMissing(cell))
        return addFinding(panel.log.skipped, { file: file.path, line, reason: 'no score' });
      if (Number.isNaN(value)) skip(line, `${quote(cell)} is not a number`);
    } else if (quantity === 'probability') {
      const advice = Number.isNaN(value) ? '' : ' If these are scores, head their column "score".';
      if (!(value >= 0 && value <= 1)) file.refuse(`${quote(cell)} is not a probability from 0 to 1.${advice}`, line);
    } else {
      if (signMarksQuote) value = Math.abs(value);
      if (!(value > 0)) return rejectPrice(value, series, slot, cell, line);
      if (divisor !== undefined) value /= numbers.read(row[divisor], line);
      if (multiplier !== undefined) value *= numbers.read(row[multiplier], line);
      if (!(value > 0 && value < Infinity)) return skip(line, 'no adjustment factor', series);
    }
    if (slot >= series.values.length) checkGrid(stocks.size, dates.days.size);
    if (!panel.put(series, slot, value, dates.kept.length)) {
      const problem = series.describeConflict(slot, dates.kept[slot].text, value);
      refuseConflict(columns, layout, unknown.symbolColumns, problem, row, line);
    }
    unknown.follow(row, column, series.symbol, value);
    readBar?.(row, series, slot, value);
  }

  function rejectPrice(value: number, series: Series, slot: number, cell: string, line: number): void {
    if (value < 0) {
      const problem =
        `prices are negative: ${quote(series.symbol)} closes at ${value} on ${dates.kept[slot].text}, so ` +
        'returns cannot be computed. Export prices (not returns) that are adjusted by ratio, such as hfq rather ' +
        'than qfq, or leave the stock out.';
      file.refuse(problem, line, ['exclude']);
    }
    if (value === 0) skip(line, 'a price of zero', series);
    else if (cell && !isMissing(cell)) skip(line, `${quote(cell)} is not a number`, series);
    // In a wide table a blank is simply how a stock is absent.
    else if (shape !== 'wide') skip(line, 'no price', series);
  }

  /** A row without a date: blank, a note, or the headings again where files were joined. */
  function passOver(row: Row, dateColumn: number, values: Values[], line: number): void {
    // Of tables side by side, the shorter ones end in blanks.
    const own = tables.size > 1 ? [dateColumn, ...values.map(columnOf)].map((at) => row[at] ?? '') : row;
    if (isBlank(own) || header.every((cell, column) => normalise(cell) === normalise(row[column] ?? ''))) return;
    // Joined downloads of single tickers differ only in their row of symbols.
    const namesStocks = shape === 'wide' && roleOf(row[dateColumn]) === 'symbol';
    if (row.filter(Boolean).length >= width && (namesStocks || row.some((cell) => roleOf(cell) === 'date'))) {
      if (above.some((heading) => heading.join() === row.join())) return;
      file.refuse('another table, with other headings, begins here. Save each table as a file of its own.', line);
    }
    const cell = textOf(row[dateColumn]);
    const hasPrice = cell && values.some(({ column }) => isNumber(row[column]));
    if (hasPrice && !undated.rows++) Object.assign(undated, { cell, line });
    skip(line, cell ? `${quote(cell)} is not a date` : 'no date');
  }

  function skip(line: number, reason: string, series?: Series): void {
    // A prediction that went missing would change the score unseen.
    if (quantity === 'probability') file.refuse(`${reason}. Correct or remove the row.`, line);
    addFinding(panel.log.skipped, { file: file.path, line, reason, symbol: series?.symbol });
  }

  return { read, finish };
}

/** Two values for one stock and day may be a sign of a column that has gone unrecognised. */
function refuseConflict(columns: Columns, layout: Layout, unknown: number[], problem: string, row: Row, line: number) {
  const { header, all, body, dateColumn, file } = columns;
  const hasTime = all.some((column) => normalise(header[column]) === 'time' && /[1-9]/.test(row[column]));
  if (hasTime) file.refuse(INTRADAY, line);
  const suspects = unknown.filter((column) => !/^-?\d+[.,]\d+$/.test(row[column]));
  if (suspects.length) columns.ask(`on line ${line}, ${problem}, unless a column holds symbols.`, 'symbol', suspects);
  const twin = body.find((other) => [dateColumn, layout.symbol ?? -1].every((column) => other[column] === row[column]));
  const label = all.find((column) => twin && twin[column] !== row[column] && columns.holdsText(column));
  if (label !== undefined) {
    const labels = `${quote(header[label])} is ${quote(twin![label] ?? '')} in one and ${quote(row[label] ?? '')} in the other`;
    file.refuse(`${problem}, and ${labels}. Keep the rows of one kind, or give each kind its own symbol.`, line);
  }
  const remedy =
    layout.shape === 'single' ? 'add a symbol column if they are different stocks' : 'export the whole period again';
  file.refuse(`${problem}. Remove one of the rows, or ${remedy}.`, line);
}
