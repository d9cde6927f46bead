// The tables in a file, as rows of text. The libraries for workbooks and Parquet are loaded when such a file is met.
import { hasCode, isInputError, type InputError } from '../../common/errors.ts';
import { count, quote, someOf } from '../../common/words.ts';
import { isZip } from './archives.ts';
import { isTickerLike } from './columns.ts';
import { Ambiguity, FileContext } from './context.ts';
import type { Log } from './report.ts';
import { readRows, type Blocks } from './rows.ts';
import { parseStamp } from './stamp.ts';
import type { Sheet } from './workbook.ts';

export type ReadTable = (table: FileContext, blocks: Blocks) => Promise<unknown>;

/** What Excel calls a new sheet, in several languages. */
const UNNAMED = /^(sheet|tabelle|feuil|hoja|foglio|planilha|blad|arkusz|лист|工作表|シート) ?\d*$/i;

export async function forEachTable(file: FileContext, read: ReadTable, log?: Log): Promise<unknown> {
  const { head } = file.source;
  if (isZip(head)) return forEachSheet(file, await (await import('./workbook.ts')).readSheets(file), read, log);
  const isParquet = new TextDecoder().decode(head.subarray(0, 4)) === 'PAR1';
  return read(file, isParquet ? (await import('./parquet.ts')).parquetRows(file) : readRows(file));
}

/** Reads every sheet that has a table. If they do not fit together, asks for one. */
async function forEachSheet(file: FileContext, sheets: Sheet[], read: ReadTable, log?: Log): Promise<void> {
  const { sheet: chosen } = file.options;
  const names = sheets.map(({ name }) => name);
  const choices = names.map((sheet) => ({ label: `Read only the sheet ${sheet}`, options: { sheet } }));
  const listed = `The sheets are ${someOf(names, 12)}.`;
  if (!sheets.length) file.refuse('the workbook is empty. Export it again.');
  if (chosen && !names.includes(chosen)) file.ask('sheet', `there is no sheet ${quote(chosen)}. ${listed}`, choices);
  const wanted = sheets.filter(({ name }) => !chosen || name === chosen);
  const hasSeveralTables = sheets.filter((sheet) => firstDates(sheet).length > 1).length > 1;
  const passedOver = new Map<string, InputError>();

  for (const sheet of wanted) {
    const { name, rows } = sheet;
    const table = new FileContext(file.source, file.options, sheets.length > 1 ? `${file.path}/${name}` : file.path);
    // A table of one stock is named by its sheet, unless that stands for a year or for the kind of table.
    const namesStock =
      !UNNAMED.test(name) && !firstDates(sheet)[0]?.startsWith(name) && (!chosen || isTickerLike(name));
    if (hasSeveralTables && namesStock) table.name = name;
    try {
      await read(table, [{ line: 1, rows, delimiter: ',' }]);
    } catch (error) {
      if (!isInputError(error) || hasCode(error, 'over-limit') || wanted.length === 1) throw error;
      const question = error instanceof Ambiguity ? error.question : undefined;
      if (!table.header.length) passedOver.set(name, error);
      else if (question && question.topic !== 'columns') throw error;
      else {
        const text = `${question?.text ?? error.message.replace(/^.*?: /, '')} Or read only one sheet. ${listed}`;
        table.ask('sheet', text, [...choices, ...(question?.choices ?? [])]);
      }
    } finally {
      if (table.header.length) file.header = table.header;
    }
  }
  if (passedOver.size === wanted.length) throw [...passedOver.values()][0];
  const others = [...passedOver.keys()];
  if (others.length)
    log?.warn(`passed over ${count(others.length, 'sheet')} with no table: ${someOf(others)}.`, file.path);
}

/** The first date in each of a sheet's first rows that has one. */
function firstDates({ rows }: Sheet): string[] {
  const dateIn = (cell: string) => Object.values(parseStamp(cell, false)?.readings ?? {}).find(Boolean) ?? [];
  return rows.slice(0, 30).flatMap((row) => row.slice(0, 12).flatMap(dateIn).slice(0, 1));
}
