import { chunks as batches, sum } from '../../common/arrays.ts';
import { InputError } from '../../common/errors.ts';
import { gunzip, isGzip, isTar, isZip, tarEntries, zipEntries, type Entry } from './archives.ts';
import { chunksOf, collect, counted, peek, type Bytes, type Chunks } from './bytes.ts';
import { checkBytes } from './limits.ts';
import type { InputFile } from './options.ts';

/** It can be read only until the next is asked for. */
export interface UnpackedFile {
  /** An archive counts as a folder: `prices.zip/AAA.csv`. */
  path: string;
  /** The first bytes, which tell its format. `chunks` has them too. */
  head: Bytes;
  chunks: Chunks;
  /** Adds to what counts against the limit on size, for a file that is packed within itself. */
  countUnpacked(bytes: number): void;
}

export type OnProgress = (fraction: number) => void;

const SYSTEM_FILE = /\/(\.[^/.]|__MACOSX\/|~\$|Thumbs\.db$|desktop\.ini$)/i;
const PLAIN = /\.(csv|tsv|txt|bin)$/i;
const WORKBOOK_PART = /\/(\[Content_Types\]\.xml|META-INF\/manifest\.xml|Index\/Document\.iwa)$/;
/** Looking at one file after another would be nearly all waiting. */
export const FILES_AT_ONCE = 64;
const DEEPEST_NESTING = 4;
const DEFLATE_BEST_RATIO = 1032;

/** Every file among those given and inside their archives, but for the paths that `ignore` picks. */
export async function* unpack(files: InputFile[], ignore?: (path: string) => boolean, onProgress?: OnProgress) {
  const wanted = (path: string) => !SYSTEM_FILE.test(path) && !ignore?.(path);
  const chosen = files.filter((file) => wanted(file.name));
  checkBytes(sum(chosen.map((file) => file.size)));
  const entries: Entry[] = [];
  // Among many files, one that is packed against its name is found when its turn comes.
  const look = (file: InputFile) =>
    chosen.length > FILES_AT_ONCE && PLAIN.test(file.name) ? [whole(file)] : entriesOf(file);
  for (const batch of batches(chosen, FILES_AT_ONCE)) {
    for (const entry of (await Promise.all(batch.map(look))).flat()) if (wanted(entry.path)) entries.push(entry);
  }
  const doubt = chosen.some((file) => /gz$/i.test(file.name)) ? ', or a .gz file is cut off' : '';
  checkBytes(sum(entries.map((entry) => entry.gunzippedSize ?? entry.size)), doubt);

  const total = sum(entries.map((entry) => entry.size));
  let [taken, unpacked, reported] = [0, 0, 0];
  const countUnpacked = (bytes: number) => checkBytes((unpacked += bytes));
  const withinLimit = (chunks: Chunks) => counted(chunks, countUnpacked);
  const report = (length: number) => {
    const percent = Math.min(99, Math.floor((100 * (taken += length)) / total));
    if (percent > reported) onProgress?.((reported = percent) / 100);
  };

  async function* open(path: string, source: Chunks, depth: number): AsyncGenerator<UnpackedFile> {
    if (!wanted(path)) return;
    if (depth > DEEPEST_NESTING) throw new InputError(`${path}: archives are nested too deeply. Unpack them first.`);
    try {
      const { head, chunks } = await peek(source);
      if (isGzip(head)) {
        yield* open(path.replace(/\.gz$/i, ''), withinLimit(gunzip(path, chunks)), depth + 1);
      } else if (isZip(head)) {
        for (const entry of await entriesOf(new File([await collect(chunks)], path))) {
          if (entry.path === path) yield { path, head, chunks: entry.read(), countUnpacked };
          else yield* open(entry.path, withinLimit(entry.read()), depth + 1);
        }
      } else if (isTar(head)) {
        for await (const entry of tarEntries(path, chunks)) yield* open(entry.path, entry.read(), depth + 1);
      } else yield { path, head, chunks, countUnpacked };
    } finally {
      await source.return(undefined);
    }
  }

  for (const { path, read, gunzippedSize } of entries) {
    yield* open(path, counted(gunzippedSize === undefined ? withinLimit(read()) : read(), report), 0);
  }
}

function whole(file: InputFile): Entry {
  return { path: file.name, size: file.size, read: () => chunksOf(file.stream()) };
}

/** A file with its outermost packing opened, which tells the unpacked sizes before any work is done. */
async function entriesOf(file: InputFile): Promise<Entry[]> {
  const head = new Uint8Array(await file.slice(0, 4).arrayBuffer());
  if (isGzip(head) && file.size > 4) {
    // The last four bytes hold the size modulo 4 GB, unless the file is cut off, so the bytes are counted too.
    const stated = new DataView(await file.slice(file.size - 4).arrayBuffer()).getUint32(0, true);
    return [{ ...whole(file), gunzippedSize: stated <= file.size * DEFLATE_BEST_RATIO ? stated : file.size }];
  }
  const entries = isZip(head) && (await zipEntries(file));
  // A workbook is a zip too, but stays whole.
  const isWorkbook = ({ path }: Entry) => WORKBOOK_PART.exec(path)?.index === file.name.length;
  return entries && !entries.some(isWorkbook) ? entries : [whole(file)];
}

/** `data/7203.T.csv.gz` → `7203.T`. */
export function stem(path: string): string {
  return path
    .slice(path.lastIndexOf('/') + 1)
    .replace(/(?<=.)(\.(csv|tsv|txt|tab|dat|xls[xm]|parquet|pq|snappy|gz|tgz|tar|zip))+$/i, '');
}
