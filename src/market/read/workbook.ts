import { zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/universal';
import { sum } from '../../common/arrays.ts';
import { isInputError } from '../../common/errors.ts';
import { zipEntries } from './archives.ts';
import { collect, counted } from './bytes.ts';
import { cellText } from './cells.ts';
import type { FileContext } from './context.ts';
import { checkWorkbook } from './limits.ts';
import type { Row } from './rows.ts';

export interface Sheet {
  name: string;
  rows: Row[];
}

/** The sheets of an .xlsx file that are not empty. */
export async function readSheets(file: FileContext): Promise<Sheet[]> {
  try {
    const parts = await readParts(file);
    // The library is given the parts as a zip again, since it neither limits nor verifies what it unpacks.
    const encoded = [...parts].map(([path, xml]) => [path, new TextEncoder().encode(withPlainDates(xml))]);
    const sheets = await readXlsxFile(new Blob([zipSync(Object.fromEntries(encoded), { level: 0 })]));
    const xmlOf = sheetsByOrder(parts);
    return sheets
      .map(({ sheet, data }, at) => ({
        name: sheet,
        rows: fillMerged(
          data.map((row) => row.map(cellText)),
          xmlOf[at],
        ),
      }))
      .filter(({ rows }) => rows.length);
  } catch (error) {
    if (isInputError(error)) throw error;
    return file.refuse('this is a workbook, but not a whole .xlsx one. Save it as .xlsx, or the sheet as "CSV UTF-8".');
  }
}

async function readParts({ source, path }: FileContext): Promise<Map<string, string>> {
  const entries = await zipEntries(new File([await collect(source.chunks)], path));
  const wanted = entries.filter((entry) => /\/xl\/.*\.(xml|rels)$/.test(entry.path.slice(path.length)));
  checkWorkbook(sum(wanted.map(({ size }) => size)), 0);
  const parts = new Map<string, string>();
  let [bytes, cells] = [0, 0];
  const onChunk = (length: number) => {
    source.countUnpacked(length);
    checkWorkbook((bytes += length), cells);
  };
  for (const entry of wanted) {
    const xml = new TextDecoder().decode(await collect(counted(entry.read(), onChunk)));
    checkWorkbook(bytes, (cells += extentOf(xml)));
    parts.set(entry.path.slice(path.length + 1), xml);
  }
  return parts;
}

/** Rows × columns up to the last cell with a value, all of which the library fills in. */
function extentOf(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters, row] of xml.matchAll(/<(?:\w+:)?c [^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g)) {
    [rows, columns] = [Math.max(rows, +row), Math.max(columns, columnNumber(letters))];
  }
  return rows * columns;
}

/** A is 1, and AA is 27. */
function columnNumber(letters: string): number {
  return [...letters].reduce((number, letter) => 26 * number + parseInt(letter, 36) - 9, 0);
}

/** The library overlooks LibreOffice's spelling of the 1904 system, and reads ISO times in the computer's own zone. */
function withPlainDates(xml: string): string {
  return xml.replace('date1904="true"', 'date1904="1"').replace(/( t="d"[^<>]*><v>[\d-]+T[\d:.]+)(?=<)/g, '$1Z');
}

/** Each worksheet's XML, in the order of the tabs. */
function sheetsByOrder(parts: Map<string, string>): string[] {
  const links = parts.get('xl/_rels/workbook.xml.rels')!.match(/<[^<>]*\/worksheet"[^<>]*>/g) ?? [];
  return [...parts.get('xl/workbook.xml')!.matchAll(/<(?:\w+:)?sheet [^<>]*?:id=("[^"]*")/g)].map(([, id]) => {
    const target = links.find((link) => link.includes(`Id=${id}`))?.match(/Target="(?:\/xl\/)?([^"]*)"/)?.[1];
    return parts.get(`xl/${target}`) ?? '';
  });
}

/** A cell that is merged downward holds its value in every row, as pandas writes the dates of a two-level index. */
function fillMerged(rows: Row[], xml = ''): Row[] {
  for (const [, letters, first, last] of xml.matchAll(/mergeCell ref="([A-Z]+)(\d+):\1(\d+)"/g)) {
    const column = columnNumber(letters) - 1;
    const value = rows[+first - 1]?.[column];
    for (const row of value ? rows.slice(+first, +last) : []) row[column] = value;
  }
  return rows;
}
