import { chunks as batches, sum } from '../../common/arrays.ts';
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

export interface Progress {
  fraction: number;
  /** Unpacked so far. */
  bytes: number;
}

interface Watcher {
  ignore?(path: string): boolean;
  /** Gets the files that are not empty, as far as they are known without unpacking. */
  onList?(paths: string[]): void;
  /** Called at each percent. The reading waits for it. */
  onProgress?(progress: Progress): Promise<void>;
}

interface Part {
  path: string;
  /** Of what `read` gives. */
  size: number;
  read(): Chunks;
  /** A gzip file is read as it is, since the size that it states for its contents may be wrong. */
  gzipStates?: number;
  /** A workbook is a zip too, but is left whole, to be refused as what it is. */
  isWorkbook?: boolean;
}

const CLUTTER = /\/(\.[^/.]|__MACOSX\/|~\$|Thumbs\.db$|desktop\.ini$)/i;
const PLAIN = /\.(csv|tsv|txt|bin)$/i;
const WORKBOOK_PART = /^(\[Content_Types\]\.xml|META-INF\/manifest\.xml|Index\/Document\.iwa)$/;
/** Looking at one file after another would be nearly all waiting. */
export const FILES_AT_ONCE = 64;
const DEEPEST_NESTING = 4;
const DEFLATE_BEST_RATIO = 1032;

const isZip = (head: Bytes) => head[0] === 0x50 && head[1] === 0x4b && (head[2] === 3 || head[2] === 5);
const isGzip = (head: Bytes) => head[0] === 0x1f && head[1] === 0x8b;

/** Every file among those given and inside their archives, but for the paths that `ignore` picks. */
export async function* unpack(
  files: InputFile[],
  { ignore, onList, onProgress }: Watcher = {},
): AsyncGenerator<Source> {
  const wanted = (path: string) => !CLUTTER.test(path) && !ignore?.(path);
  const chosen = files.filter((file) => wanted(file.name));
  checkBytes(sum(chosen.map((file) => file.size)));
  const parts: Part[] = [];
  // Among many files, one that is packed against its name is found when its turn comes.
  const look = (file: InputFile) =>
    chosen.length > FILES_AT_ONCE && PLAIN.test(file.name) ? [whole(file)] : partsOf(file);
  for (const batch of batches(chosen, FILES_AT_ONCE)) {
    for (const part of (await Promise.all(batch.map(look))).flat()) if (wanted(part.path)) parts.push(part);
  }
  checkBytes(
    sum(parts.map((part) => part.gzipStates ?? part.size)),
    chosen.some((file) => /gz$/i.test(file.name)) ? ', or a .gz file is cut off' : '',
  );
  onList?.(parts.filter((part) => part.size).map((part) => part.path));

  const total = sum(parts.map((part) => part.size));
  let [taken, unpacked, reported] = [0, 0, 0];
  async function* tracked(chunks: Chunks): AsyncGenerator<Bytes> {
    for await (const chunk of chunks) {
      const percent = Math.min(99, Math.floor((100 * (taken += chunk.length)) / total));
      if (percent > reported) await onProgress?.({ fraction: (reported = percent) / 100, bytes: unpacked });
      yield chunk;
    }
  }

  async function* metered(chunks: Chunks): AsyncGenerator<Bytes> {
    for await (const chunk of chunks) {
      checkBytes((unpacked += chunk.length));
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
    for (const { path, read, isWorkbook, gzipStates } of some) {
      const chunks = depth ? read() : tracked(read());
      if (isWorkbook) yield { path, bytes: new ByteReader(chunks) };
      else yield* open(path, gzipStates === undefined ? metered(chunks) : chunks, depth);
    }
  }

  yield* openParts(parts, 0);
}

function whole(file: InputFile): Part {
  return { path: file.name, size: file.size, read: () => chunksOf(file.stream()) };
}

/** A file with its outermost packing opened, which tells the unpacked sizes before any work is done. */
async function partsOf(file: InputFile): Promise<Part[]> {
  const head = new Uint8Array(await file.slice(0, 4).arrayBuffer());
  if (isGzip(head) && file.size > 4) {
    // The last four bytes hold the size modulo 4 GB, unless the file is cut off; `metered` has the last word.
    const stated = new DataView(await file.slice(file.size - 4).arrayBuffer()).getUint32(0, true);
    const gzipStates = stated <= file.size * DEFLATE_BEST_RATIO ? stated : file.size;
    return [{ ...whole(file), gzipStates }];
  }
  if (!isZip(head)) return [whole(file)];
  const entries = await listZip(file);
  if (entries.some((entry) => WORKBOOK_PART.test(entry.path))) {
    return [{ ...whole(file), isWorkbook: true }];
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
