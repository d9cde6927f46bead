import Papa from 'papaparse';
import { unguard } from '../../common/csv.ts';
import { count } from '../../common/words.ts';
import { LIMITS } from './limits.ts';
import { NoTable, type FileContext } from './context.ts';
import { readText } from './text.ts';

export type Row = string[];

/** Consecutive rows: row i is on line `line + i`. A cell that spans lines is followed by empty rows. */
export interface Block {
  line: number;
  rows: Row[];
  delimiter: string;
}

export type Blocks = AsyncIterable<Block> | Block[];

/** The first block has at least this many lines, where the file does, to show the table's shape. */
const SAMPLE_LINES = 200;

export async function* readRows(file: FileContext): AsyncGenerator<Block> {
  let pending = '';
  let line = 1;
  let delimiter: string | undefined;

  const parse = (isLast: boolean): Block => {
    delimiter ??= findDelimiter(pending);
    // The incremental parser that papaparse's own streaming uses, fed with decoded text so no character is split.
    // Its "fast mode" is the slower one in V8.
    const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false });
    const { data, errors, meta }: Papa.ParseResult<Row> = parser.parse(pending, 0, !isLast);
    const broken = errors.find((error) => error.row! < data.length);
    if (broken) {
      const rowsBefore = onePerLine(data.slice(0, broken.row)).length;
      file.refuse('a quotation mark is not closed, or has text after it. Correct that line.', line + rowsBefore);
    }
    const block = { line, rows: pending.includes('"') ? onePerLine(data) : data, delimiter };
    pending = pending.slice(meta.cursor);
    line += block.rows.length;
    return block;
  };

  for await (const text of readText(file)) {
    pending += text;
    const isLong = pending.length > LIMITS.lineCharacters;
    if (delimiter || isLong || pending.split('\n', SAMPLE_LINES).length === SAMPLE_LINES) {
      const block = parse(false);
      if (block.rows.length) yield block;
    }
    if (pending.length > LIMITS.lineCharacters) {
      const limit = count(LIMITS.lineCharacters, 'character');
      file.refuse(`this row is over the limit of ${limit}. Look for a quotation mark that is not closed.`, line);
    }
  }
  if (line === 1 && !pending.trim()) throw new NoTable(`${file.path}: the file is empty. Download or export it again.`);
  yield parse(true);
}

export function isBlank(row: Row): boolean {
  return row.every((cell) => !cell.trim());
}

/** A cell's text without padding, or the wrapping that keeps it as text in a spreadsheet. */
export function textOf(cell = ''): string {
  const text = cell.trim();
  return /^="([^"]*)"$/.exec(text)?.[1] ?? unguard(/^\s+"([^"]*)"\s*$/.exec(cell)?.[1] ?? text);
}

/** A copy of a cell to keep. The cell itself may be a view that would hold its whole block in memory. */
export function detached(cell: string): string {
  return cell.length < 13 ? cell : structuredClone(cell);
}

/** Commas also sit in numbers, dates and titles, so any other delimiter that runs through the table wins. */
function findDelimiter(text: string): string {
  const sample = text
    .slice(0, 1 << 20)
    .split('\n', SAMPLE_LINES)
    .join('\n')
    .replace(/(?<=^|[,;|\s])(?:"[^"]*")+/g, '')
    .replace(/(?<=[a-z] \d\d?),(?= \d{4})/gi, ''); // Jan 15, 2024
  const lines = sample.split('\n');
  const [comma, ...others] = [',', '\t', ';', '|'].map((delimiter) => ({
    delimiter,
    lines: lines.filter((line) => line.includes(delimiter)).length,
    cells: sample.split(delimiter).length,
  }));
  const [rival] = others.sort((a, b) => b.lines - a.lines);
  const standsAlone = lines.some((line) => line.includes(rival.delimiter) && !line.includes(','));
  const wins =
    rival.lines > comma.lines || (2 * rival.lines > comma.lines && (standsAlone || 2 * rival.cells >= comma.cells));
  return wins ? rival.delimiter : ',';
}

function onePerLine(rows: Row[]): Row[] {
  const linesAfterFirst = (row: Row) => Array.from(row.join('').matchAll(/\n/g), (): Row => []);
  const spansLines = rows.some((row) => row.some((cell) => cell.includes('\n')));
  return spansLines ? rows.flatMap((row) => [row, ...linesAfterFirst(row)]) : rows;
}
