// Gzip, zip and tar. The libraries are loaded when an archive is met.
import type { Entry as ZipEntry } from '@zip.js/zip.js';
import { createCRC32 } from 'hash-wasm';
import { InputError, isInputError } from '../../common/errors.ts';
import { chunksOf, collect, inSmallChunks, itemsOf, type Bytes, type Chunks } from './bytes.ts';
import type { InputFile } from './options.ts';

export interface Entry {
  path: string;
  /** Of what `read` gives. */
  size: number;
  /** What a gzip file says that it holds. */
  gunzippedSize?: number;
  read(): Chunks;
}

export const isGzip = (head: Bytes) => head[0] === 0x1f && head[1] === 0x8b;
export const isZip = (head: Bytes) => head[0] === 0x50 && head[1] === 0x4b && (head[2] === 3 || head[2] === 5);
export const isTar = (head: Bytes) => /^ustar( *\0| +$)/.test(String.fromCharCode(...head.subarray(257, 265)));

const PACKED_CHUNK_BYTES = 1 << 17;
const [STORED, DEFLATED] = [0, 8];
const TAR_BLOCK = 512;

export function gunzip(archive: string, chunks: Chunks): Chunks {
  return checked(archive, inSmallChunks(through(new DecompressionStream('gzip'), chunks)));
}

/**
 * A zip's directory gives every unpacked size before any work is done. Its entries are inflated by fflate, since
 * zip.js spends a millisecond on setting up the streams for each.
 */
export async function zipEntries(file: InputFile): Promise<Entry[]> {
  const [{ BlobReader, ZipReader }, { Inflate }, crc] = await Promise.all([
    import('@zip.js/zip.js/lib/zip-core-custom.js'),
    import('fflate'),
    createCRC32(),
  ]);
  const zip = new ZipReader(new BlobReader(file));
  // Nothing is written to disk, so any path will do.
  const entries = await zip.getEntries({ filenameValidation: 'tolerant' }).catch(() => damaged(file.name));
  if (entries.some((entry) => entry.encrypted || ![STORED, DEFLATED].includes(entry.compressionMethod))) {
    throw new InputError(`${file.name} has a password or an unusual compression. Unpack it and load the files.`);
  }

  async function* read({ offset, compressedSize, compressionMethod, crc32 }: ZipEntry): Chunks {
    // The entry's header has 30 bytes, which end with the lengths of the name and the extra field that follow it.
    const lengths = new DataView(await file.slice(offset + 26, offset + 30).arrayBuffer());
    const start = offset + 30 + lengths.getUint16(0, true) + lengths.getUint16(2, true);
    const end = Math.min(start + compressedSize, file.size);
    const unpacked: Bytes[] = [];
    const inflate = new Inflate((bytes) => unpacked.push(bytes));
    crc.init();
    for (let at = start; at < end; at += PACKED_CHUNK_BYTES) {
      const packed = new Uint8Array(await file.slice(at, Math.min(at + PACKED_CHUNK_BYTES, end)).arrayBuffer());
      if (compressionMethod === STORED) unpacked.push(packed);
      else inflate.push(packed, at + packed.length === end);
      for (const bytes of unpacked) crc.update(bytes);
      yield* unpacked.splice(0);
    }
    if (parseInt(crc.digest(), 16) !== crc32) damaged(file.name);
  }

  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      // Many programs write UTF-8 names without saying so.
      path: `${file.name}/${new TextDecoder().decode(entry.rawFilename).replaceAll('\\', '/')}`,
      size: entry.uncompressedSize,
      read: () => checked(file.name, inSmallChunks(read(entry))),
    }));
}

/** The regular files of a tar. Each can be read only until the next is asked for. */
export async function* tarEntries(archive: string, chunks: Chunks): AsyncGenerator<Entry> {
  const { createTarDecoder } = await import('modern-tar');
  const entries = through(createTarDecoder({ strict: true }), withCleanEnd(chunks));
  for await (const { header, body } of checked(archive, entries)) {
    const read = () => checked(archive, chunksOf(body as ReadableStream<Bytes>));
    const path = `${archive}/${header.name.replace(/^\.\//, '')}`;
    if (header.type === 'file') yield { path, size: header.size, read };
    if (!body.locked) await body.cancel().catch((error) => damaged(archive, error));
  }
}

/** A tar ends at its first empty header. The library wants two there, and nothing after them. */
async function* withCleanEnd(chunks: Chunks): Chunks {
  let [rest, next, hasEnded] = [new Uint8Array(0), 0, false];
  // Reading on after the end has the gzip around the tar verify its checksum.
  for await (const chunk of chunks) {
    if (hasEnded) continue;
    const bytes = rest.length ? await collect([rest, chunk]) : chunk;
    while (!hasEnded && next + TAR_BLOCK <= bytes.length) {
      const size = /[0-7]+/.exec(String.fromCharCode(...bytes.subarray(next + 124, next + 136)))?.[0] ?? '0';
      hasEnded = !bytes.subarray(next, next + TAR_BLOCK).some(Boolean);
      if (!hasEnded) next += TAR_BLOCK * (1 + Math.ceil(parseInt(size, 8) / TAR_BLOCK));
    }
    yield bytes.subarray(0, next);
    [rest, next] = [bytes.subarray(next), Math.max(0, next - bytes.length)];
  }
  if (hasEnded) yield new Uint8Array(2 * TAR_BLOCK);
}

/** Like `pipeThrough`, which in Node would not wait for each write, and so would queue a gigabyte of the file. */
function through<T>({ readable, writable }: ReadableWritablePair<T, Bytes>, chunks: Chunks): AsyncGenerator<T> {
  const writer = writable.getWriter();
  const feed = async () => {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  };
  feed().catch((error) => writer.abort(error).catch(() => {}));
  // Cancelling a DecompressionStream can crash Node 20, and an abandoned one is simply collected.
  return itemsOf(readable, false);
}

async function* checked<T>(archive: string, items: AsyncIterable<T>): AsyncGenerator<T> {
  try {
    yield* items;
  } catch (error) {
    damaged(archive, error);
  }
}

function damaged(archive: string, cause?: unknown): never {
  if (isInputError(cause)) throw cause;
  // Browsers fail after the first of several gzip files that were joined, as bgzip and appending make them.
  const doubt = /gz$/i.test(archive) ? ' If it is several .gz files joined into one, unpack it first.' : '';
  throw new InputError(`${archive}: the archive is damaged or cut off. Download it again.${doubt}`);
}
