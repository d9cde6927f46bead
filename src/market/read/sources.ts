import { InputError } from '../../common/errors.ts';
import { ByteReader, chunksOf, collect, gunzip, type Bytes, type Chunks } from './bytes.ts';
import { checkBytes } from './limits.ts';
import type { InputFile } from './options.ts';
import { isTar, TAR_BLOCK, tarEntries } from './tar.ts';
import { listZip } from './zip.ts';

/** One unpacked file. It can be read only until the next is asked for. */
export interface Source {
  /** An archive counts as a folder: `prices.zip/AAA.csv`. */
  path: string;
  bytes: ByteReader;
}

interface Part {
  path: string;
  /** Unpacked. */
  size: number;
  read(): Chunks;
  /** A workbook is a zip too, but is left whole, to be refused as what it is. */
  isWorkbook?: boolean;
}

const CLUTTER = /\/(\.[^/.]|__MACOSX\/|~\$|Thumbs\.db$|desktop\.ini$)/i;
const WORKBOOK_PART = /^(\[Content_Types\]\.xml|META-INF\/manifest\.xml|Index\/Document\.iwa)$/;
const DEEPEST_NESTING = 4;
const DEFLATE_BEST_RATIO = 1032;

const isZip = (head: Bytes) => head[0] === 0x50 && head[1] === 0x4b && (head[2] === 3 || head[2] === 5);
const isGzip = (head: Bytes) => head[0] === 0x1f && head[1] === 0x8b;

/** Every file among those given and inside their archives, but for the paths that `ignore` picks. */
export async function* unpack(
  files: InputFile[],
  onProgress: (fraction: number) => void = () => {},
  ignore: (path: string) => boolean = () => false,
): AsyncGenerator<Source> {
  const wanted = (path: string) => !CLUTTER.test(path) && !ignore(path);
  const chosen = files.filter((file) => wanted(file.name));
  const total = chosen.reduce((bytes, file) => bytes + file.size, 0);
  checkBytes(total);
  const parts: Part[] = [];
  for (const file of chosen) for (const part of await partsOf(file)) if (wanted(part.path)) parts.push(part);
  const expected = parts.reduce((bytes, part) => bytes + part.size, 0);
  checkBytes(expected, chosen.some((file) => /gz$/i.test(file.name)) ? ', or a .gz file is cut off' : '');

  let done = 0;
  let reported = 0;
  async function* metered(chunks: Chunks): AsyncGenerator<Bytes> {
    for await (const chunk of chunks) {
      checkBytes((done += chunk.length));
      const percent = Math.min(99, Math.floor((100 * done) / expected));
      if (percent > reported) onProgress((reported = percent) / 100);
      yield chunk;
    }
  }

  async function* open(path: string, chunks: Chunks, depth: number): AsyncGenerator<Source> {
    if (!wanted(path)) return;
    if (depth > DEEPEST_NESTING) throw new InputError(`${path}: archives are nested too deeply. Unpack them first.`);
    const bytes = new ByteReader(chunks);
    try {
      const head = await bytes.peek(TAR_BLOCK);
      if (isGzip(head)) {
        yield* open(path.replace(/\.gz$/i, ''), metered(gunzip(path, bytes.until())), depth + 1);
      } else if (isZip(head)) {
        const inner = await partsOf(new File([await collect(bytes.until())], path));
        yield* openParts(inner, depth + 1);
      } else if (isTar(head)) {
        for await (const entry of tarEntries(path, bytes)) yield* open(`${path}/${entry.path}`, entry.data, depth + 1);
      } else {
        yield { path, bytes };
      }
    } finally {
      await bytes.close();
    }
  }

  async function* openParts(some: Part[], depth: number): AsyncGenerator<Source> {
    for (const { path, read, isWorkbook } of some) {
      if (isWorkbook) yield { path, bytes: new ByteReader(read()) };
      else yield* open(path, metered(read()), depth);
    }
  }

  yield* openParts(parts, 0);
  onProgress(1);
}

/** A file with its outermost packing opened, which tells the unpacked sizes before any work is done. */
async function partsOf(file: InputFile): Promise<Part[]> {
  const head = new Uint8Array(await file.slice(0, 4).arrayBuffer());
  const read = () => chunksOf(file.stream());
  if (isGzip(head) && file.size > 4) {
    // The last four bytes hold the size modulo 4 GB, unless the file is cut off; `metered` has the last word.
    const stated = new DataView(await file.slice(file.size - 4).arrayBuffer()).getUint32(0, true);
    const size = stated <= file.size * DEFLATE_BEST_RATIO ? stated : file.size;
    return [{ path: file.name.replace(/\.gz$/i, ''), size, read: () => gunzip(file.name, read()) }];
  }
  if (!isZip(head)) return [{ path: file.name, size: file.size, read }];
  const entries = await listZip(file);
  if (entries.some((entry) => WORKBOOK_PART.test(entry.path))) {
    return [{ path: file.name, size: 0, read, isWorkbook: true }];
  }
  return entries.map((entry) => ({ ...entry, path: `${file.name}/${entry.path}` }));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** `data/7203.T.csv.gz` → `7203.T`. */
export function stem(path: string): string {
  return baseName(path).replace(/(?<=.)(\.(csv|tsv|txt|tab|dat|gz|tgz|tar|zip))+$/i, '');
}
