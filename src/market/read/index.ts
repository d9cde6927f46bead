import Papa from 'papaparse';
import { unguard } from '../../common/csv.ts';
import { InputError } from '../../common/errors.ts';
import type { Market } from '../market.ts';

/** A `File`. One from a folder has its relative path for a name. */
export type InputFile = Blob & { readonly name: string };
export type ReadOptions = { from?: string; to?: string };
export type ReadReport = { warnings: string[] };

async function readRows(file: InputFile, column: string) {
  const bytes = file.name.endsWith('.gz') ? file.stream().pipeThrough(new DecompressionStream('gzip')) : file;
  const [header = [], ...rows] = Papa.parse<string[]>(await new Response(bytes).text(), { skipEmptyLines: true }).data;
  const [date, symbol, value] = ['date', 'symbol', column].map((name) => {
    const index = header.findIndex((cell) => cell.toLowerCase() === name);
    if (index < 0) throw new InputError(`${file.name} has no ${name} column.`);
    return index;
  });
  return rows.map((row) => ({ date: row[date], symbol: unguard(row[symbol]), value: Number(row[value]) }));
}

export async function readMarket(
  files: InputFile[],
  { from = '', to = '9999' }: ReadOptions = {},
): Promise<{ market: Market; report: ReadReport }> {
  const rows = (await Promise.all(files.map((file) => readRows(file, 'close'))))
    .flat()
    .filter((row) => row.value > 0 && row.date >= from && row.date <= to);
  const dates = [...new Set(rows.map((row) => row.date))].sort();
  const symbols = [...new Set(rows.map((row) => row.symbol))].sort();
  const [dayOf, stockOf] = [dates, symbols].map((keys) => new Map(keys.map((key, index) => [key, index])));
  const closes = new Float64Array(dates.length * symbols.length).fill(NaN);
  for (const row of rows) closes[dayOf.get(row.date)! * symbols.length + stockOf.get(row.symbol)!] = row.value;
  const name = files[0].name.replace(/^.*\/|\.csv(\.gz)?$/g, '');
  return { market: { name, simulated: false, dates, symbols, closes }, report: { warnings: [] } };
}

export async function readPredictionRows(file: InputFile) {
  return (await readRows(file, 'probability')).map(({ date, symbol, value }) => ({ date, symbol, probability: value }));
}
