import { quote } from '../../common/words.ts';
import type { ByteReader } from './bytes.ts';
import type { FileContext } from './context.ts';
import type { WithOptions } from './files.ts';
import { columnsFor } from './headings.ts';
import { isMissing } from './numbers.ts';
import type { InputFile } from './options.ts';
import { readRows, textOf } from './rows.ts';
import { unpack } from './sources.ts';
import { readText } from './text.ts';

/** Sectors by symbol, from a table with those two columns among any others. */
export async function readSectors(table: InputFile, withOptions: WithOptions): Promise<Map<string, string>> {
  const sectors = new Map<string, string>();
  for await (const { path, bytes } of unpack([table]))
    await withOptions(path, (file) => readInto(sectors, bytes, file));
  return sectors;
}

async function readInto(sectors: Map<string, string>, bytes: ByteReader, file: FileContext): Promise<void> {
  let columns: number[] | undefined;
  for await (const { rows, line } of readRows(readText(bytes, file), file)) {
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
        file.refuse(`${quote(symbol)} is in both ${quote(known)} and ${quote(sector)}. Keep one row.`, line + index);
      }
      sectors.set(symbol, sector);
    }
    if (!columns) file.refuse('a sector table needs columns headed symbol and sector.');
  }
}
