// Gzip, zip and tar. The libraries are loaded when an archive is met.
import type { Entry } from '@zip.js/zip.js';
import { createCRC32 } from 'hash-wasm';
import { InputError, isInputError } from '../../common/errors.ts';
import { chunksOf, inSmallChunks, itemsOf, type Bytes, type Chunks } from './bytes.ts';
import type { InputFile } from './options.ts';

export interface ArchiveEntry {
  path: string;
  /** Unpacked. */
  size: number;
  read(): Chunks;
}

export const SIGNATURE_BYTES = 265;
export const isGzip = (head: Bytes) => head[0] === 0x1f && head[1] === 0x8b;
export const isZip = (head: Bytes) => head[0] === 0x50 && head[1] === 0x4b && (head[2] === 3 || head[2] === 5);
export const isTar = (head: Bytes) => /^ustar( *\0| +$)/.test(String.fromCharCode(...head.subarray(257, 265)));

const PACKED_CHUNK_BYTES = 1 << 17;
const [STORED, DEFLATED] = [0, 8];

export async function* gunzip(archive: string, chunks: Chunks): Chunks {
  const { readable, writable } = new DecompressionStream('gzip');
  const feeding = feed(chunks, writable);
  try {
    yield* chunksOf(readable);
  } catch {
    damaged(archive, await feeding);
  }
}

/**
 * A zip's directory gives every unpacked size before any work is done. Its entries are inflated by fflate, since
 * zip.js spends a millisecond on setting up the streams for each.
 */
export async function zipEntries(file: InputFile): Promise<ArchiveEntry[]> {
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

  async function* read({ offset, compressedSize, compressionMethod, crc32 }: Entry): Chunks {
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
      for (const bytes of unpacked.splice(0)) {
        crc.update(bytes);
        yield* inSmallChunks(bytes);
      }
    }
    if (parseInt(crc.digest(), 16) !== crc32) damaged(file.name);
  }

  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      // Many programs write UTF-8 names without saying so.
      path: new TextDecoder().decode(entry.rawFilename).replaceAll('\\', '/'),
      size: entry.uncompressedSize,
      read: () => checked(file.name, read(entry)),
    }));
}

/** The regular files of a tar. Each can be read only until the next is asked for. */
export async function* tarEntries(archive: string, chunks: Chunks): AsyncGenerator<ArchiveEntry> {
  const { createTarDecoder } = await import('modern-tar');
  const { readable, writable } = createTarDecoder({ strict: true });
  void feed(chunks, writable);
  for await (const { header, body } of checked(archive, itemsOf(readable))) {
    const read = () => checked(archive, chunksOf(body as ReadableStream<Bytes>));
    if (header.type === 'file') yield { path: header.name.replace(/^\.\//, ''), size: header.size, read };
    if (!body.locked) await body.cancel().catch((error) => damaged(archive, error));
  }
}

/**
 * Resolves to the error, if there is one. Each write is waited for: a pipe would not wait, and in Node would hold a
 * gigabyte of the file in its queue.
 */
async function feed(chunks: Chunks, writable: WritableStream<Bytes>): Promise<unknown> {
  const writer = writable.getWriter();
  try {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  } catch (error) {
    await writer.abort(error).catch(() => {});
    return error;
  }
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
