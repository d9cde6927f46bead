import { compressors } from 'hyparquet-compressors';
import { parquetMetadataAsync, parquetScan, parquetSchema, type SchemaElement } from 'hyparquet';
import * as v from 'valibot';
import { sum } from '../../common/arrays.ts';
import { isInputError } from '../../common/errors.ts';
import { collect } from './bytes.ts';
import { cellText, dateText } from './cells.ts';
import type { FileContext } from './context.ts';
import type { Block, Row } from './rows.ts';

const [BLOCK_CELLS, LEAST_BLOCK_ROWS] = [1 << 14, 200];
/** Repeated values take no room in the file, but each takes this much once it is read. */
const CELL_BYTES = 8;

/** What pandas notes in the file: which columns were its index, and their time zones. */
const PandasSchema = v.fallback(
  v.pipe(
    v.string(),
    v.parseJson(),
    v.object({
      index_columns: v.array(v.unknown()),
      columns: v.array(
        v.object({ field_name: v.unknown(), metadata: v.nullish(v.object({ timezone: v.nullish(v.string()) })) }),
      ),
    }),
  ),
  { index_columns: [], columns: [] },
);

/** A Parquet file's rows under its headings, one row group in memory at a time. */
export async function* parquetRows(file: FileContext): AsyncGenerator<Block> {
  try {
    yield* readGroups(file);
  } catch (error) {
    if (isInputError(error)) throw error;
    file.refuse('this Parquet file is damaged, cut off or encrypted. Download or export it again.');
  }
}

async function* readGroups({ source, path }: FileContext): AsyncGenerator<Block> {
  const file = await new Blob([await collect(source.chunks)]).arrayBuffer();
  const metadata = await parquetMetadataAsync(file);
  const pandas = v.parse(PandasSchema, metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value);
  const place = ({ name }: SchemaElement) => (pandas.index_columns.indexOf(name) + 1 || Number.MAX_VALUE) - 1;
  // Lists and records hold no price. Pandas stores its index last, and writes it first in every other format.
  const columns = parquetSchema(metadata)
    .children.flatMap(({ element, children }) => (children.length ? [] : element))
    .sort((a, b) => place(a) - place(b));
  const stated = sum(metadata.row_groups.map((group) => Number(group.total_byte_size)));
  source.countUnpacked(Math.max(stated, CELL_BYTES * columns.length * Number(metadata.num_rows)) - file.byteLength);

  // A partitioned folder keeps some columns in its paths: prices/symbol=AAA/part-0.parquet.
  const partitions = [...path.matchAll(/(?<=^|\/)([^/=]+)=([^/]+)(?=\/)/g)].filter(
    ([, key]) => !columns.some(({ name }) => name === key),
  );
  const constants = partitions.map(([, , value]) =>
    decodeURIComponent(value.replace('__HIVE_DEFAULT_PARTITION__', '')),
  );
  const headings = columns.map(({ name }) => name.replace(/^__index_level_\d+__$/, ''));
  const writers = columns.map((column) =>
    writerFor(column, pandas.columns.find(({ field_name }) => field_name === column.name)?.metadata?.timezone),
  );
  const scan = await parquetScan({ file, metadata, compressors, columns: columns.map(({ name }) => name) });
  let [line, rows]: [number, Row[]] = [1, [[...headings, ...partitions.map(([, key]) => key)]]];
  for (const range of scan.ranges) {
    const values = await Promise.all(columns.map(({ name }) => scan.readColumn({ column: name, ...range })));
    for (let at = 0; at < range.rowEnd - range.rowStart; at++) {
      const row = writers.map((write, column) => write(values[column][at]));
      if (rows.push(row.concat(constants)) < Math.max(LEAST_BLOCK_ROWS, BLOCK_CELLS / row.length)) continue;
      yield { line, rows, delimiter: ',' };
      [line, rows] = [line + rows.length, []];
    }
  }
  yield { line, rows, delimiter: ',' };
}

/** A time with a zone is stored in UTC. It is written in its own zone, where its date is the trading day. */
function writerFor({ logical_type: type, converted_type }: SchemaElement, zone?: string | null) {
  const isUtc = type?.type === 'TIMESTAMP' ? type.isAdjustedToUTC : converted_type?.startsWith('TIMESTAMP');
  const offsetAt = isUtc ? offsetsIn(zone ?? 'UTC') : undefined;
  const written = new Map<number, string>();
  const write = (time: number) => {
    if (!offsetAt) return dateText(time);
    const offset = offsetAt(time);
    const local = dateText(time - Date.parse(`1970-01-01T00:00${offset}`));
    return local.length > 10 ? local + offset : local;
  };
  return (value: unknown): string => {
    if (!(value instanceof Date)) return cellText(value);
    const time = value.getTime();
    return written.get(time) ?? written.set(time, write(time)).get(time)!;
  };
}

/** A zone's offset at any time, such as +08:00. */
function offsetsIn(zone: string): (time: number) => string {
  const offsetIn = (text: string) => /[+-]\d\d:\d\d/.exec(text)?.[0];
  if (offsetIn(zone)) return () => offsetIn(zone)!;
  const format = new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
  return (time) => offsetIn(format.format(time)) ?? '+00:00';
}
