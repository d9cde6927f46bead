import { groupBy, range } from '../../common/arrays.ts';
import { quote, someOf } from '../../common/words.ts';
import { isTickerLike, type Columns, type Layout } from './columns.ts';
import { BAR_FIELDS, columnsFor, normalise, roleOf, splitHeading } from './headings.ts';
import { findDecimalMark, NumberReader } from './numbers.ts';
import { textOf, type Row } from './rows.ts';
import { parseStamp } from './stamp.ts';

export const SIDE_BY_SIDE =
  'several tables stand side by side. Write each symbol in a row above its table, or save each table as a file of its own.';

/** Two rows' worth of headings, by column. */
type Levels = Record<'fields' | 'symbols', Row>;

/** Undefined unless the headings name stocks. */
export function findStockColumns(columns: Columns): Layout | undefined {
  const { wide, closeColumn } = columns.file.options;
  const levels = !wide && (sideBySideLevels(columns) ?? stackedLevels(columns) ?? joinedLevels(columns));
  if (!levels) return plainSymbols(columns);
  const { fields, symbols } = levels;
  const best = new Set(columns.valuesIn(fields));
  const values = [...groupBy(columns.all, (column) => symbols[column])].flatMap(([symbol, own]) => {
    const chosen = own.filter((column) => best.has(column));
    // A download in which one ticker failed has an Adj Close for that ticker alone.
    const closes = chosen.length || closeColumn ? chosen : own.filter((column) => /^close/i.test(fields[column]));
    return symbol ? closes.map((column) => ({ column, symbol, beside: own })) : [];
  });
  const inUse = values.filter(({ column }) => columns.holdsNumbers(column));
  const names = (inUse.length ? inUse : values).map(({ column }) => fields[column].replace(/\.\d+$/, ''));
  return { shape: 'wide', values, fields, source: [...new Set(names)].join(' or ') };
}

/** Tables side by side, each with its own dates and the same headings. A row nearby names their stocks. */
function sideBySideLevels(columns: Columns): Levels | undefined {
  const { above, header, all, dateColumns, file } = columns;
  if (dateColumns.length < 2) return;
  const numeric = all.filter((column) => columns.holdsNumbers(column));
  const fields = header.map((heading, column) => heading || (numeric.includes(column) ? 'Close' : ''));
  const isRepeated = (column: number) => numeric.some((other) => other !== column && fields[other] === fields[column]);
  const startsOf = (values: number[]) => [...new Set(values.map((column) => columns.dateColumnOf(column)))];
  const starts = startsOf(columns.valuesIn(fields));
  if (starts.length < 2) {
    if (starts.length || !numeric.every(isRepeated) || startsOf(numeric).length < 2) return;
    const offered = numeric.filter((column) => fields.indexOf(fields[column]) === column);
    columns.ask(`no price column: the columns are ${columns.listed}.`, 'close', offered, 'byHeading');
  }
  const namesIn = (row: Row) => {
    const isName = (cell: string, column: number) =>
      cell &&
      !['symbol', 'date'].includes(roleOf(cell)!) &&
      !(cell === header[column] && (roleOf(cell) || isRepeated(column)));
    const cells = row.map(textOf).map((cell, column) => (isName(cell, column) && !parseStamp(cell, false) ? cell : ''));
    // A name stands over its table, or in the column before it.
    const shift = cells[starts[0] - 1] ? 1 : 0;
    return starts.map((start, at) => cells.slice(start - shift, (starts[at + 1] ?? Infinity) - shift).find(Boolean));
  };
  const names = above.map(namesIn).find((each) => new Set(each.filter(Boolean)).size === starts.length);
  if (!names) return file.refuse(SIDE_BY_SIDE);
  return { fields, symbols: header.map((_, column) => names[starts.indexOf(columns.dateColumnOf(column))] ?? '') };
}

/** Pandas writes two-level columns as a row of fields and a row of symbols, either way up. */
function stackedLevels(columns: Columns): Levels | undefined {
  const { above, dateColumn, header: fields, headerRow } = columns;
  const closes = columns.valuesIn(fields);
  const [first] = closes;
  if (first === undefined) return;
  const isRepeated = closes.length > 1 || columnsFor(fields, 'close').length > 1;
  const [over, under] = [-1, 1].map((step): Row | undefined => above[headerRow + step]?.map(textOf));
  // Rather than a title or units: several stocks, a label such as "Ticker", or one name over every field.
  const namesStocks = (row: Row) =>
    isRepeated ||
    row.slice(0, first).some((cell) => roleOf(cell) === 'symbol') ||
    (fields.length > 2 && columns.all.every((column) => !roleOf(fields[column]) || row[column] === row[first]));
  // Merged cells leave the upper row blank until its next label.
  const spread = (upper: Row, lower: Row) => {
    let label = '';
    return range(0, lower.length).map((column) => (label = column === dateColumn ? '' : upper[column] || label));
  };

  if (under?.[first] && namesStocks(under)) return { fields: spread(fields, under), symbols: under };
  if (!over || !namesStocks(over)) return;
  const symbols = isRepeated ? spread(over, fields) : over;
  const distinct = new Set(closes.map((column) => symbols[column]).filter(Boolean));
  return distinct.size === closes.length ? { fields, symbols } : undefined;
}

/** The same two levels, flattened into headings such as Close_AAPL. */
function joinedLevels(columns: Columns): Levels | undefined {
  if (columns.valuesIn(columns.header).length) return;
  const parts = columns.header.map(splitHeading);
  const fields = parts.map((part) => part?.field ?? '');
  return columns.valuesIn(fields).length ? { fields, symbols: parts.map((part) => part?.symbol ?? '') } : undefined;
}

/** Headings that are symbols alone. LOW and OPEN are stocks too, so one such word does not make a table of bars. */
function plainSymbols(columns: Columns): Layout | undefined {
  const { above, header, file } = columns;
  const named = columns.all.filter((column) => header[column] && !/^unnamed: ?\d+$/i.test(header[column]));
  const notes = named.filter((column) => columns.holdsText(column));
  const stocks = named.filter((column) => !notes.includes(column));

  if (!file.options.wide) {
    const namesFigure = (cell?: string) => [...BAR_FIELDS, 'other'].includes(roleOf(cell) ?? '');
    const fields = stocks.map((column) => header[column]).filter(namesFigure);
    const isBars = fields.length > 2 || fields.length === stocks.length || fields.map(normalise).includes('volume');
    const isUnderField = stocks.some((column) => namesFigure(above[columns.headerRow - 1]?.[column]));
    const areTickers = stocks.length > 1 && stocks.every((column) => isTickerLike(header[column]));
    if (file.options.closeColumn || isBars || isUnderField || (notes.length && !areTickers)) return;

    const [close] = columns.valuesIn(header);
    if (close !== undefined) {
      const unknown = stocks.filter((column) => !roleOf(header[column]));
      if (!areTickers || unknown.length < 2 || !/^[A-Z]{1,5}$/.test(header[close])) return;
      const problem = `${quote(header[close])} may be the close, or a stock among ${columns.listed}.`;
      columns.ask(problem, 'close', [close], 'wide');
    }
    if (!areTickers && moveAsOne(columns, stocks)) {
      columns.ask(`${columns.listed} may be one stock's open, high, low and close.`, 'close', stocks, 'wide');
    }
  }
  const source = notes.length ? `every column but ${someOf(notes.map((column) => header[column]))}` : 'every column';
  const values = stocks.map((column) => ({ column, symbol: header[column], beside: [] }));
  return { shape: 'wide', values, source, fields: header };
}

/** Four of a few columns that stay close together are likely bars, under headings in a language not known here. */
function moveAsOne({ body, file }: Columns, candidates: number[]): boolean {
  if (candidates.length > 12) return false;
  const numbers = new NumberReader(file, ',', findDecimalMark(body, candidates));
  const series = candidates.map((column) => body.map((row) => numbers.readLoosely(row[column])));
  const areNear = (a: number[], b: number[]) =>
    a.filter((value, row) => Math.abs(value / b[row] - 1) < 0.15).length > 0.8 * a.length;
  return series.some((a) => series.filter((b) => areNear(a, b)).length >= 4);
}
