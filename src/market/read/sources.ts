import { chunks as batches, sum } from '../../common/arrays.ts';
import { InputError } from '../../common/errors.ts';
import {
  gunzip,
  isGzip,
  isTar,
  isZip,
  SIGNATURE_BYTES,
  tarEntries,
  zipEntries,
  type ArchiveEntry,
} from './archives.ts';
import { ByteReader, chunksOf, collect, type Bytes, type Chunks } from './bytes.ts';
import { checkBytes } from './limits.ts';
import type { InputFile } from './options.ts';

/** It can be read only until the next is asked for. */
export interface UnpackedFile {
  /** An archive counts as a folder: `prices.zip/AAA.csv`. */
  path: string;
  bytes: ByteReader;
}

export type OnProgress = (fraction: number) => void;

/** A file that was given, or an entry of a zip. */
interface Part extends ArchiveEntry {
  /** A gzip file is read as it is, since the size that it states for its contents may be wrong. */
  statedSize?: number;
  /** A workbook is a zip too, but is left whole, to be refused as what it is. */
  isWorkbook?: boolean;
}

const SYSTEM_FILE = /\/(\.[^/.]|__MACOSX\/|~\$|Thumbs\.db$|desktop\.ini$)/i;
const PLAIN = /\.(csv|tsv|txt|bin)$/i;
const WORKBOOK_PART = /^(\[Content_Types\]\.xml|META-INF\/manifest\.xml|Index\/Document\.iwa)$/;
/** Looking at one file after another would be nearly all waiting. */
export const FILES_AT_ONCE = 64;
const DEEPEST_NESTING = 4;
const DEFLATE_BEST_RATIO = 1032;

/** Every file among those given and inside their archives, but for the paths that `ignore` picks. */
export async function* unpack(
  files: InputFile[],
  ignore?: (path: string) => boolean,
  onProgress?: OnProgress,
): AsyncGenerator<UnpackedFile> {
  const wanted = (path: string) => !SYSTEM_FILE.test(path) && !ignore?.(path);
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
    sum(parts.map((part) => part.statedSize ?? part.size)),
    chosen.some((file) => /gz$/i.test(file.name)) ? ', or a .gz file is cut off' : '',
  );

  const total = sum(parts.map((part) => part.size));
  let [taken, unpacked, reported] = [0, 0, 0];
  async function* withProgress(chunks: Chunks): AsyncGenerator<Bytes> {
    for await (const chunk of chunks) {
      const percent = Math.min(99, Math.floor((100 * (taken += chunk.length)) / total));
      if (percent > reported) onProgress?.((reported = percent) / 100);
      yield chunk;
    }
  }

  async function* withinLimit(chunks: Chunks): AsyncGenerator<Bytes> {
    for await (const chunk of chunks) {
      checkBytes((unpacked += chunk.length));
      yield chunk;
    }
  }

  async function* open(path: string, chunks: Chunks, depth: number): AsyncGenerator<UnpackedFile> {
    if (!wanted(path)) return;
    if (depth > DEEPEST_NESTING) throw new InputError(`${path}: archives are nested too deeply. Unpack them first.`);
    const bytes = new ByteReader(chunks);
    try {
      const head = await bytes.peek(SIGNATURE_BYTES);
      if (isGzip(head)) {
        yield* open(path.replace(/\.gz$/i, ''), withinLimit(gunzip(path, bytes.until())), depth + 1);
      } else if (isZip(head)) {
        const inner = await partsOf(new File([await collect(bytes.until())], path));
        yield* openParts(inner, depth + 1);
      } else if (isTar(head)) {
        for await (const entry of tarEntries(path, bytes.until()))
          yield* open(`${path}/${entry.path}`, entry.read(), depth + 1);
      } else {
        yield { path, bytes };
      }
    } finally {
      await bytes.close();
    }
  }

  async function* openParts(some: Part[], depth: number): AsyncGenerator<UnpackedFile> {
    for (const { path, read, isWorkbook, statedSize } of some) {
      const chunks = depth ? read() : withProgress(read());
      if (isWorkbook) yield { path, bytes: new ByteReader(chunks) };
      else yield* open(path, statedSize === undefined ? withinLimit(chunks) : chunks, depth);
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
    // The last four bytes hold the size modulo 4 GB, unless the file is cut off, so the bytes are counted too.
    const stated = new DataView(await file.slice(file.size - 4).arrayBuffer()).getUint32(0, true);
    const statedSize = stated <= file.size * DEFLATE_BEST_RATIO ? stated : file.size;
    return [{ ...whole(file), statedSize }];
  }
  if (!isZip(head)) return [whole(file)];
  const entries = await zipEntries(file);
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
