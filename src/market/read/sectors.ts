import { quote } from '../../common/words.ts';
import type { FileContext } from './context.ts';
import { columnsFor } from './headings.ts';
import { isMissing } from './numbers.ts';
import { textOf, type Blocks } from './rows.ts';

/** Adds sectors by symbol, from a table with those two columns among any others. */
export async function readSectors(file: FileContext, blocks: Blocks, sectors: Map<string, string>): Promise<void> {
  let columns = [-1];
  for await (const { rows, line } of blocks) {
    for (const [index, row] of rows.entries()) {
      const [symbol, sector] = columns.map((column) => textOf(row[column]));
      if (columns.includes(-1)) columns = [columnsFor(row, 'symbol')[0] ?? -1, columnsFor(row, 'sector')[0] ?? -1];
      else if (symbol && !isMissing(sector)) {
        file.header = ['symbol', 'sector'];
        const known = sectors.get(symbol) ?? sector;
        if (known === sector) sectors.set(symbol, sector);
        else
          file.refuse(`${quote(symbol)} is in both ${quote(known)} and ${quote(sector)}. Keep one row.`, line + index);
      }
    }
    if (columns.includes(-1)) file.refuse('a sector table needs columns headed symbol and sector.');
  }
}
