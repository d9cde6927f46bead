// A run's tidy tables as files, each made in pieces so that none is ever whole in memory.
import type { ParquetWriter } from 'hyparquet-writer';
import { toCsv, type Cell } from '../../common/csv.ts';
import { selectBackend } from '../../compute/backend.ts';
import type { Trading } from '../../evaluation/backtest.ts';
import { identifyPrices, keyOfRun } from '../../experiment/key.ts';
import { earlierMethodNote } from '../../experiment/method.ts';
import type { Run } from '../../experiment/record.ts';
import type { Market } from '../../market/market.ts';
import { tidyTables, type ColumnType, type TidyTable } from './tables.ts';

export type ExportFormat = 'csv' | 'parquet';

type SchemaElement = ParquetWriter['schema'][number];

export interface ExportedFile {
  name: string;
  pieces(): AsyncGenerator<Uint8Array>;
}

/** In one piece of a CSV file, and in one row group of a Parquet file. */
const PIECE_CELLS = { csv: 1 << 15, parquet: 1 << 19 };

/** Dates are midnights without a zone, which pandas reads as its own kind of date. */
const PARQUET_TYPES: Record<ColumnType, Omit<SchemaElement, 'name'>> = {
  date: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'MILLIS' } },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  integer: { type: 'INT32' },
  float: { type: 'FLOAT' },
  double: { type: 'DOUBLE' },
};

/** The tables, and `run.json`, which says what they are of. */
export async function exportedFiles(market: Market, run: Run, trading: Trading, format: ExportFormat) {
  await selectBackend('wasm');
  const tables = await tidyTables(market, run, trading);
  const write = format === 'csv' ? csvOf : parquetOf;
  const files = tables.map((table): ExportedFile => ({ name: `${table.name}.${format}`, pieces: () => write(table) }));
  const { settings, data: prices } = run;
  const notes = [earlierMethodNote(run, await identifyPrices(market)) ?? [], run.notes].flat();
  const about = { key: await keyOfRun(run), prices, settings, trading, notes, files: files.map(({ name }) => name) };
  async function* pieces() {
    yield new TextEncoder().encode(`${JSON.stringify(about, null, 2)}\n`);
  }
  return [...files, { name: 'run.json', pieces }];
}

/** The same as one download. */
export async function zipOf(files: ExportedFile[]): Promise<Blob> {
  const { BlobWriter, ZipWriter } = await import('@zip.js/zip.js/lib/zip-core-custom.js');
  const zip = new ZipWriter(new BlobWriter('application/zip'), { useWebWorkers: false });
  for (const file of files) {
    const pieces = file.pieces();
    const pull = (stream: ReadableStreamDefaultController) =>
      pieces.next().then(({ done, value }) => (done ? stream.close() : stream.enqueue(value)));
    await zip.add(file.name, new ReadableStream({ pull }), file.name.endsWith('.parquet') ? { level: 0 } : {});
  }
  return zip.close();
}

/** The last may be empty. */
async function* batchesOf({ columns, rows }: TidyTable, cells: number): AsyncGenerator<Cell[][]> {
  const size = cells / Object.keys(columns).length;
  let batch: Cell[][] = [];
  for await (const some of rows()) {
    for (const row of some) batch.push(row);
    if (batch.length < size) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

async function* csvOf(table: TidyTable): AsyncGenerator<Uint8Array> {
  const [header, types] = [Object.keys(table.columns), Object.values(table.columns)];
  // Nine digits identify any number of single precision.
  const shortened = (cell: Cell, column: number) => (types[column] === 'float' ? +Number(cell).toPrecision(9) : cell);
  let written = 0;
  for await (const rows of batchesOf(table, PIECE_CELLS.csv)) {
    const text = toCsv(
      header,
      rows.map((row) => row.map(shortened)),
    );
    yield new TextEncoder().encode(written++ ? text.slice(text.indexOf('\n') + 1) : text);
  }
}

async function* parquetOf(table: TidyTable): AsyncGenerator<Uint8Array> {
  const { ByteWriter, ParquetWriter } = await import('hyparquet-writer');
  const columns = Object.entries(table.columns);
  const fields = columns.map(([name, type]): SchemaElement => ({
    name,
    repetition_type: 'OPTIONAL',
    ...PARQUET_TYPES[type],
  }));
  const writer = new ByteWriter();
  const file = new ParquetWriter({ writer, schema: [{ name: 'root', num_children: fields.length }, ...fields] });
  const stored = (cell: Cell, type: ColumnType) =>
    type === 'date' ? BigInt(Date.parse(cell as string)) : Number.isNaN(cell) ? null : cell;
  for await (const rows of batchesOf(table, PIECE_CELLS.parquet)) {
    const columnData = columns.map(([name, type], at) => ({ name, data: rows.map((row) => stored(row[at], type)) }));
    if (rows.length) await file.write({ columnData, rowGroupSize: rows.length });
    yield writer.getBytes().slice();
    writer.index = 0;
  }
  await file.finish();
  yield writer.getBytes();
}
