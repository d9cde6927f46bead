import { quote } from '../../common/words.ts';
import { columnsFor } from './headings.ts';
import { isMissing } from './numbers.ts';
import type { InputFile } from './options.ts';
import { Place } from './problems.ts';
import { readRows, textOf } from './rows.ts';
import { unpack } from './sources.ts';
import { readText } from './text.ts';

/** Sectors by symbol, from a table with those two columns among any others. */
export async function readSectors(file: InputFile, encoding?: string): Promise<Map<string, string>> {
  const sectors = new Map<string, string>();
  for await (const source of unpack([file])) {
    const place = new Place(source.path);
    let columns: number[] | undefined;
    for await (const { rows, line } of readRows(readText(source, place, encoding), place)) {
      for (const [index, row] of rows.entries()) {
        if (!columns) {
          const found = [columnsFor(row, 'symbol')[0], columnsFor(row, 'sector')[0]];
          if (found.every((column) => column >= 0)) columns = found;
          continue;
        }
        const [symbol, sector] = columns.map((column) => textOf(row[column]));
        if (!symbol || isMissing(sector)) continue;
        const known = sectors.get(symbol) ?? sector;
        if (known !== sector) {
          place.refuse(`${quote(symbol)} is in both ${quote(known)} and ${quote(sector)}. Keep one row.`, line + index);
        }
        sectors.set(symbol, sector);
      }
      if (!columns) place.refuse('a sector table needs columns headed symbol and sector.');
    }
  }
  return sectors;
}
