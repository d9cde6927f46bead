import { Random } from '../../common/random.ts';
import { Columns } from './columns.ts';
import { DateColumn } from './dates.ts';
import { findHead } from './header.ts';
import { findLayout, type Layout } from './layout.ts';
import { checkGrid, LIMITS, onlyOverLimit } from './limits.ts';
import { inDateRange, stockFilter, type TableOptions } from './options.ts';
import { Place } from './problems.ts';
import { detached, readRows, textOf } from './rows.ts';
import type { Source } from './sources.ts';
import { readText } from './text.ts';

/** Enough for the headings and the rows that show a table's shape. */
const WHOLE_LINES = 20;
/** The mean distance between the lines that are kept, in characters. */
const STRIDE = 2000;
const LONGEST_LINE = 1000;

/** Counts the stocks and days in a sample of each table's rows, and refuses them if even those are too many. */
export class Skim {
  private readonly stocks = new Set<string>();
  private readonly days = new Set<string>();
  private readonly cells = new Set<string>();
  private readonly isWanted: (symbol: string) => boolean;

  constructor(private readonly options: TableOptions) {
    this.isWanted = stockFilter(options);
  }

  async count(source: Source): Promise<void> {
    // Any other fault may come of the skimming. If it is real, the reading will meet it, and know its line.
    await this.read(source).catch(onlyOverLimit);
  }

  private async read(source: Source): Promise<void> {
    const { options, stocks, days } = this;
    const place = new Place(source.path);
    const dates = new DateColumn(place, options);
    let columns: Columns | undefined;
    let layout: Layout | undefined;
    for await (const { rows } of readRows(skimmed(readText(source, place, options.encoding)), place)) {
      columns ??= new Columns(findHead(rows, place, options), 'close', place, options);
      const { symbol, values } = (layout ??= findLayout(columns));
      const hadDays = dates.dayCount > 0;
      for (const row of rows) {
        const isKept = dates.slotOf(row[columns.head.dateColumn] ?? '', 0) >= 0;
        if (isKept && symbol !== undefined) this.meet(row[symbol] ?? '');
      }
      if (symbol === undefined && !hadDays && dates.dayCount) for (const value of values) this.meet(value.symbol);
      checkGrid(stocks.size, Math.max(days.size, dates.dayCount));
    }
    for (const day of dates.resolve(() => {})) if (inDateRange(day, options)) days.add(day);
    checkGrid(stocks.size, days.size);
  }

  private meet(cell: string): void {
    if (this.cells.has(cell)) return;
    this.cells.add(detached(cell));
    const symbol = textOf(cell);
    if (symbol && this.isWanted(symbol)) this.stocks.add(detached(symbol));
  }
}

/**
 * A table's first lines, then one line in about every 2 kB. Its stocks and days are among the table's own, and nearly
 * all of them where the table is large. A long line loses its later cells, but keeps its date.
 */
export async function* skimmed(texts: AsyncIterable<string>): AsyncGenerator<string> {
  // Even steps could fall in with a table's rhythm, and meet the same few days of every stock.
  const random = new Random(0);
  let lines = 0;
  let line = '';
  let skip = 0;
  let isKept = true;
  for await (const text of texts) {
    let kept = '';
    let at = skip;
    for (let end; at < text.length && (end = text.indexOf('\n', at)) >= 0;) {
      if (isKept) kept += `${lines++ < WHOLE_LINES ? line + text.slice(at, end) : cut(line + text.slice(at, end))}\n`;
      // After a short line comes a leap, which lands within a line that is not kept.
      const leaps: boolean = isKept && lines > WHOLE_LINES && line.length + end - at < LONGEST_LINE;
      at = end + 1 + (leaps ? random.below(2 * STRIDE) : 0);
      [line, isKept] = ['', !leaps];
    }
    if (line.length > LIMITS.lineCharacters) return;
    if (isKept && (lines < WHOLE_LINES || line.length < LONGEST_LINE)) line += text.slice(at);
    skip = Math.max(0, at - text.length);
    yield kept;
  }
}

/** Ends a long line with a whole cell. */
function cut(line: string): string {
  if (line.length < LONGEST_LINE) return line;
  const head = line.slice(0, LONGEST_LINE);
  const closed = head.split('"').length % 2 ? head : head.slice(0, head.lastIndexOf('"'));
  return closed.slice(0, 1 + Math.max(...[...',;\t|'].map((delimiter) => closed.lastIndexOf(delimiter))));
}
