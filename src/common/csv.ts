export type Cell = string | number | null;

/** Text that a spreadsheet would run as a formula, behind any apostrophes that already guard it. */
const FORMULA = /^'*[=+\-@\t\r]/;

/** A table that is safe to open in a spreadsheet. Null and non-finite numbers are left blank. */
export function toCsv(header: string[], rows: Iterable<Cell[]>): string {
  return [...csvPieces(header, rows)].join('');
}

/** The same text as `toCsv`, in pieces of whole lines, for tables too long for one string. */
export function* csvPieces(header: string[], rows: Iterable<Cell[]>): Generator<string> {
  let lines = [csvLine(header)];
  for (const row of rows) {
    if (lines.push(csvLine(row)) < 4096) continue;
    yield lines.join('');
    lines = [];
  }
  yield lines.join('');
}

/** Removes the apostrophe that `toCsv` puts before a would-be formula. */
export function unguard(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

function csvLine(row: Cell[]): string {
  return row.map(csvCell).join(',') + '\n';
}

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? String(cell) : '';
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  return /[",;|\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
