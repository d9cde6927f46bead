import { range } from '../../common/arrays.ts';
import { quote, someOf } from '../../common/words.ts';
import { findBarColumns, type BarColumns } from './bars.ts';
import { isTickerLike, type Columns } from './columns.ts';
import { columnsFor, namesFigure, normalise, roleOf, splitHeading } from './headings.ts';
import { findDecimalMark, NumberReader } from './numbers.ts';
import { textOf, type Row } from './rows.ts';

export interface ValueColumn {
  column: number;
  symbol: string;
  bars?: BarColumns;
}

/** The columns of closes in a table that has one per stock. */
export interface StockColumns {
  values: ValueColumn[];
  source: string;
}

/** Two rows' worth of headings, by column. */
interface Levels {
  fields: Row;
  symbols: Row;
}

/** Undefined unless the headings name stocks. */
export function findStockColumns(columns: Columns): StockColumns | undefined {
  const levels = columns.options.wide ? undefined : (stackedLevels(columns) ?? joinedLevels(columns));
  if (!levels) return plainSymbols(columns);
  const { fields, symbols } = levels;
  const owned = new Map<string, number[]>();
  for (const column of columns.all) {
    const own = owned.get(symbols[column]) ?? [];
    owned.set(symbols[column], own);
    own.push(column);
  }
  const best = new Set(columns.valuesIn(fields));
  const values = [...owned].flatMap(([symbol, own]) => {
    const chosen = own.filter((column) => best.has(column));
    // A download in which one ticker failed has an Adj Close for that ticker alone.
    const closes =
      chosen.length || columns.options.closeColumn ? chosen : own.filter((column) => /^close/i.test(fields[column]));
    const bars = columns.options.bars ? findBarColumns(fields, own) : undefined;
    return symbol ? closes.map((column) => ({ column, symbol, bars })) : [];
  });
  const inUse = values.filter(({ column }) => columns.holdsNumbers(column));
  const names = (inUse.length ? inUse : values).map(({ column }) => fields[column].replace(/\.\d+$/, ''));
  return { values, source: [...new Set(names)].join(' or ') };
}

/** Pandas writes two-level columns as a row of fields and a row of symbols, either way up. */
function stackedLevels(columns: Columns): Levels | undefined {
  const { head, header: fields, headerRow } = columns;
  const closes = columns.valuesIn(fields);
  const [first] = closes;
  if (first === undefined) return;
  const isRepeated = closes.length > 1 || columnsFor(fields, 'close').length > 1;
  const [over, under] = [-1, 1].map((step): Row | undefined => head.above[headerRow + step]?.map(textOf));
  // Rather than a title or units: several stocks, a label such as "Ticker", or one name over every field.
  const namesStocks = (row: Row) =>
    isRepeated ||
    row.slice(0, first).some((cell) => roleOf(cell) === 'symbol') ||
    (fields.length > 2 && columns.all.every((column) => !roleOf(fields[column]) || row[column] === row[first]));
  // Merged cells leave the upper row blank until its next label.
  const spread = (upper: Row, lower: Row) => {
    let label = '';
    return range(0, lower.length).map((column) => (label = column === head.dateColumn ? '' : upper[column] || label));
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
function plainSymbols(columns: Columns): StockColumns | undefined {
  const { head, header, options } = columns;
  const named = columns.all.filter((column) => header[column] && !/^unnamed: ?\d+$/i.test(header[column]));
  const notes = named.filter((column) => columns.holdsText(column));
  const stocks = named.filter((column) => !notes.includes(column));

  if (!options.wide) {
    const fields = stocks.map((column) => header[column]).filter(namesFigure);
    const isBars = fields.length > 2 || fields.length === stocks.length || fields.map(normalise).includes('volume');
    const isUnderField = stocks.some((column) => namesFigure(head.above[columns.headerRow - 1]?.[column]));
    const areTickers = stocks.length > 1 && stocks.every((column) => isTickerLike(header[column]));
    if (options.closeColumn || isBars || isUnderField || (notes.length && !areTickers)) return;

    const [close] = columns.valuesIn(header);
    if (close !== undefined) {
      const unknown = stocks.filter((column) => !roleOf(header[column]));
      if (!areTickers || unknown.length < 2 || !/^[A-Z]{1,5}$/.test(header[close])) return;
      columns.ask(
        `${quote(header[close])} may be the close, or a stock among ${columns.listed}.`,
        'close',
        [close],
        'wide',
      );
    }
    if (!areTickers && moveAsOne(columns, stocks)) {
      columns.ask(`${columns.listed} may be one stock's open, high, low and close.`, 'close', stocks, 'wide');
    }
  }
  const source = notes.length ? `every column but ${someOf(notes.map((column) => header[column]))}` : 'every column';
  return { values: stocks.map((column) => ({ column, symbol: header[column] })), source };
}

/** Four of a few columns that stay close together are likely bars, under headings in a language not known here. */
function moveAsOne({ head, place }: Columns, candidates: number[]): boolean {
  if (candidates.length > 12) return false;
  const numbers = new NumberReader(place, ',', findDecimalMark(head.body, candidates));
  const series = candidates.map((column) => head.body.map((row) => numbers.readLoosely(row[column])));
  const areNear = (a: number[], b: number[]) =>
    a.filter((value, row) => Math.abs(value / b[row] - 1) < 0.15).length > 0.8 * a.length;
  return series.some((a) => series.filter((b) => areNear(a, b)).length >= 4);
}
