import { range } from '../../common/arrays.ts';
import type { Head } from './header.ts';
import { columnNamed, columnsFor, normalise, roleOf, signMarksQuote, splitHeading, type Role } from './headings.ts';
import { isMissing, isNumber } from './numbers.ts';
import type { TableOptions } from './options.ts';
import { quote, someOf, type Place } from './problems.ts';
import { textOf, type Row } from './rows.ts';
import { stem } from './sources.ts';

export type Quantity = 'close' | 'probability';

/** Which cells of a row hold what. */
export interface Layout {
  /** Long: a row per stock and day. Wide: a column per stock. Single: one stock, named by the file. */
  shape: 'long' | 'wide' | 'single';
  /** As wide as the table. */
  header: Row;
  /** Where the values come from, in words. */
  source: string;
  /** The columns of values, each with its symbol unless the table is long. */
  values: { column: number; symbol: string }[];
  symbol?: number;
  divisor?: number;
  multiplier?: number;
  trading?: number;
  halted?: number;
  signMarksQuote?: boolean;
}

const MOST_CHOICES = 40;

export function findLayout(head: Head, quantity: Quantity, place: Place, options: TableOptions): Layout {
  const { above, body, dateColumn } = head;
  const roles: Role[] = quantity === 'close' ? ['adjustedClose', 'close'] : [quantity];
  const valueColumns = (row: Row): number[] => {
    const cells = row.map((cell, column) => (column === dateColumn ? '' : cell));
    if (options.closeColumn === undefined)
      return roles.map((role) => columnsFor(cells, role)).find((found) => found.length) ?? [];
    const column = columnNamed(cells, options.closeColumn);
    if (column === undefined) return [];
    return isNumber(options.closeColumn) ? [column] : cells.flatMap((cell, at) => (cell === cells[column] ? [at] : []));
  };

  const at = findHeaderRow(head, (row) => !options.wide && valueColumns(row).length > 0);
  const header = above[at]?.map(textOf) ?? body[0].map(() => '');
  const columns = range(0, header.length).filter((column) => column !== dateColumn);
  const named = columns.filter((column) => header[column] && !/^unnamed: ?\d+$/i.test(header[column]));
  const cellsOf = (column: number) => body.map((row) => row[column]).filter((cell) => !isMissing(cell));
  const holdsText = (column: number) => cellsOf(column).length > 0 && !cellsOf(column).some(isNumber);
  const wide = (symbols: Row, chosen: number[], source: string): Layout => ({
    shape: 'wide',
    header,
    source,
    values: chosen.map((column) => ({ column, symbol: symbols[column] })).filter(({ symbol }) => symbol),
  });
  if (options.wide) return wide(header, named, 'every column');

  // A stock may be called CODE or NAME, but a column of symbols holds no decimals.
  const holdsDecimals = (column: number) =>
    cellsOf(column).every(isNumber) && cellsOf(column).some((cell) => /[.,]\d*[1-9]/.test(cell));
  const candidates = header.map((cell, column) =>
    roleOf(cell) === 'symbol' && column !== dateColumn && (cell === 'symbol' || !holdsDecimals(column)) ? cell : '',
  );
  const symbol = options.symbolColumn
    ? columnNamed(header, options.symbolColumn)
    : columnsFor(candidates, 'symbol').at(0);
  if (options.symbolColumn && symbol === undefined) {
    place.refuse(`there is no column ${quote(options.symbolColumn)}. The columns are ${listOf(header)}.`);
  }
  const found = valueColumns(header);
  const others = named
    .filter((column) => roleOf(header[column]) === 'other')
    .map((column) => normalise(header[column]));
  const isBarTable = others.includes('volume') || others.length > 2;

  if (symbol === undefined && quantity === 'close') {
    const stacked = found.length && at >= 0 ? stackedHeadings(above, at, dateColumn, found) : undefined;
    if (stacked) return wide(stacked.symbols, valueColumns(stacked.fields), header[found[0]]);
    const joined = found.length ? [] : header.map(splitHeading);
    const closes = valueColumns(joined.map((parts) => parts?.field ?? ''));
    if (closes.length)
      return wide(
        joined.map((parts) => parts?.symbol ?? ''),
        closes,
        joined[closes[0]]!.field,
      );
    const isStocks = !isBarTable && others.length < named.length && !named.some(holdsText);
    if (isStocks && !found.length && !options.closeColumn) return wide(header, named, 'every column');
    const unknown = named.filter((column) => !roleOf(header[column]));
    if (
      isStocks &&
      !options.closeColumn &&
      unknown.length > 1 &&
      named.every((column) => !/\p{Ll}/u.test(header[column]))
    ) {
      const name = header[found[0]];
      place.ask(
        'columns',
        `${quote(name)} may be the close, or one stock among ${listOf(header)}.`,
        '--close-column or --wide',
        [
          { label: `${name} is the close`, options: { closeColumn: name } },
          { label: 'Every column is a stock', options: { wide: true } },
        ],
      );
    }
  }

  if (quantity === 'probability' && (found.length !== 1 || symbol === undefined)) {
    place.refuse(`predictions need the columns date, symbol and probability, but the columns are ${listOf(header)}.`);
  }
  if (found.length !== 1) {
    const numeric = columns.filter((column) => column !== symbol && cellsOf(column).some(isNumber));
    const problem = found.length
      ? `several columns are headed ${quote(header[found[0]])}.`
      : at < 0
        ? 'there are no headings to tell which column holds the closes.'
        : `no price column${options.closeColumn ? ` ${quote(options.closeColumn)}` : ''}: the columns are ${listOf(header)}. ` +
          'Export the closes too, unless one of these holds them.';
    askForColumn(place, problem, 'closeColumn', header, found.length ? found : numeric);
  }

  const [column] = found;
  const [divisor, multiplier, trading, halted] = (['divisor', 'multiplier', 'trading', 'halted'] as const).map((role) =>
    columnsFor(header, role).at(0),
  );
  const factors = !options.closeColumn && roleOf(header[column]) === 'close' ? { divisor, multiplier } : {};
  const applied = (sign: string, factor?: number) => (factor === undefined ? '' : ` ${sign} ${header[factor]}`);
  return {
    shape: symbol === undefined ? 'single' : 'long',
    header,
    source:
      (header[column] || `column ${column + 1}`) + applied('/', factors.divisor) + applied('×', factors.multiplier),
    values: [{ column, symbol: stem(place.file).replace(/ (Stock Price History|Historical Data)( \(\d+\))?$/i, '') }],
    symbol,
    ...factors,
    trading,
    halted,
    signMarksQuote: signMarksQuote(header[column]),
  };
}

export function askForColumn(
  place: Place,
  problem: string,
  option: 'closeColumn' | 'symbolColumn',
  header: Row,
  columns: number[],
): never {
  if (!columns.length) place.refuse(problem);
  const choices = columns.slice(0, MOST_CHOICES).map((column) => {
    const name = header[column];
    const isUnique = name && header.indexOf(name) === header.lastIndexOf(name);
    return {
      label: isUnique ? name : `Column ${column + 1}`,
      options: { [option]: isUnique ? name : `${column + 1}` },
    };
  });
  return place.ask('columns', problem, `--${option.replace('Column', '-column')} NAME or NUMBER`, choices);
}

function listOf(header: Row): string {
  return someOf(
    header.filter(Boolean).map((cell) => quote(cell).slice(1, -1)),
    12,
  );
}

/** The last row that names the values, else the last with any heading beside the date's; −1 if there is none. */
function findHeaderRow({ above, body, dateColumn }: Head, namesValues: (row: Row) => boolean): number {
  const filled = (row: Row) => row.filter((cell, column) => column !== dateColumn && cell.trim()).length;
  // A title such as "Field,Close" above a wide table names a value too, but is narrower than the table.
  const spansTable = (row: Row, index: number) =>
    index === above.length - 1 ||
    (row.length >= body[0].length - 1 &&
      above.slice(index + 1).every((next) => filled(next) <= filled(row) || filled(row) > 1));
  const at = above.findLastIndex((row, index) => namesValues(row) && spansTable(row, index));
  return at >= 0 ? at : above.findLastIndex(filled);
}

/** Pandas writes two-level columns as a row of fields and a row of symbols, either way up. */
function stackedHeadings(
  above: Row[],
  at: number,
  dateColumn: number,
  found: number[],
): { fields: Row; symbols: Row } | undefined {
  const fields = above[at];
  const fieldColumns = range(0, fields.length).filter(
    (column) => column !== dateColumn && column >= found[0] && fields[column].trim(),
  );
  const namesStocks = (row: Row) =>
    found.length > 1 ||
    row.some((cell, column) => column < found[0] && roleOf(cell) === 'symbol') ||
    (fields.length > 2 && fieldColumns.every((column) => row[column] === row[found[0]]));
  // Merged cells leave the upper row blank until its next label.
  const spread = (row: Row) => {
    let label = '';
    return range(0, Math.max(row.length, above[at + 1]?.length ?? fields.length)).map(
      (column) => (label = column === dateColumn ? '' : textOf(row[column]) || label),
    );
  };
  const [over, under] = [above[at - 1], above[at + 1]];
  if (under?.[found[0]]?.trim() && namesStocks(under)) return { fields: spread(fields), symbols: under.map(textOf) };
  if (!over || !namesStocks(over)) return;
  const symbols = found.length > 1 ? spread(over) : over.map(textOf);
  return symbols[found[0]] && new Set(found.map((column) => symbols[column])).size === found.length
    ? { fields, symbols }
    : undefined;
}
