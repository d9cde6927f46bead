import { quote, someOf } from '../../common/words.ts';
import { columnNamed, columnsFor, roleOf } from './headings.ts';
import { isNumber } from './numbers.ts';
import { NoTable, type FileContext } from './context.ts';
import { isBlank, textOf, type Row } from './rows.ts';
import { parseStamp } from './stamp.ts';

const SAMPLE_ROWS = 200;
const PREVIEW = { rows: 10, columns: 12 };

/** Parts a table's first rows where the headings end and the dated rows begin. */
export function findHead(block: Row[], file: FileContext): [above: Row[], body: Row[], dateColumn: number] {
  const { options } = file;
  const rows = block.filter((row) => !isBlank(row)).slice(0, SAMPLE_ROWS);
  file.preview = rows
    .slice(0, PREVIEW.rows)
    .map((row) => row.slice(0, PREVIEW.columns).map((cell) => cell.slice(0, 60)));
  const isDate = (cell?: string) => parseStamp(cell, false) !== undefined;
  /** The columns that a heading marks as dates, those of the latest row first. */
  const named: number[] = [];
  const head = (start: number, dateColumn: number): ReturnType<typeof findHead> => {
    if (start) splitHeadings(rows[start - 1], rows[start]);
    return [rows.slice(0, start), rows.slice(start), dateColumn];
  };

  for (const [index, row] of rows.entries()) {
    const hasNumber = (dateColumn: number) => row.some((cell, column) => column !== dateColumn && isNumber(cell));
    const headed = named.find((column) => parseStamp(row[column], true));
    if (headed !== undefined && row.length > 1) return head(index, headed);

    if (row.length > 3 && row.slice(-3).every(isDate) && !rows[index + 1]?.some(isDate)) {
      file.refuse('the dates run across the top. Transpose the table, so that each row is a day.');
    }
    // With no heading to go by, a date opens the table if numbers stand beside it and another date below.
    const wanted = options.dateColumn && columnNamed(rows[index - 1] ?? row.map(() => ''), options.dateColumn);
    const column = typeof wanted === 'number' ? wanted : options.dateColumn ? -1 : row.findIndex(isDate);
    const holdsDate = (each?: Row) => parseStamp(each?.[column], wanted === column) !== undefined;
    if (holdsDate(row) && hasNumber(column) && holdsDate(rows[index + 1] ?? row)) {
      let start = index;
      while (holdsDate(rows[start - 1])) start--;
      return head(start, column);
    }
    const headings = options.dateColumn ? [columnNamed(row, options.dateColumn)] : columnsFor(row, 'date');
    if (!isNumber(options.dateColumn)) named.unshift(...headings.filter((heading) => heading !== undefined));
  }
  return refuseUndated(rows, file);
}

/** Takes apart, in place, a row of headings that has another delimiter than the rows below it. */
function splitHeadings(row: Row, below: Row): void {
  const filled = below.findLastIndex((cell) => cell.trim()) + 1;
  if (!isBlank(row.slice(1))) return;
  const cells = [/\t/, /;/, /,/, /\|/, /\s{2,}/, /\s/]
    .map((delimiter) => row[0].trim().split(delimiter))
    .find((cells) => cells.length > 1 && cells.length >= filled && cells.length <= below.length + 1);
  if (cells?.some((cell) => roleOf(cell) === 'date')) row.splice(0, row.length, ...cells);
}

function refuseUndated(rows: Row[], file: FileContext): never {
  const { dateColumn } = file.options;
  const at = rows.findIndex((row) => row.length > 1 && row.some((cell) => roleOf(cell) === 'date'));
  if (at >= 0 && at === rows.length - 1) {
    throw new NoTable(`${file.path}: there are headings but no rows. Download or export it again.`);
  }
  const cell = at < 0 ? undefined : rows[at + 1][columnsFor(rows[at], 'date')[0]];
  if (cell !== undefined && !dateColumn) {
    file.refuse(`${quote(cell)} is not a date. Write dates as YYYY-MM-DD, or name their column.`, 0, ['dateColumn']);
  }
  const firstRow = (rows[0] ?? []).map((each) => quote(textOf(each)));
  const problem = dateColumn
    ? `no column ${quote(dateColumn)} holds dates`
    : `no date column was found, in a table that begins ${someOf(firstRow, 12)}. It needs dates and closes, with ` +
      'commas, semicolons or tabs between them';
  throw new NoTable(`${file.path}: ${problem}.`, 'bad-input', ['dateColumn']);
}
