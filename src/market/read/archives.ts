// Gzip, zip and tar. The libraries are loaded when an archive is met.
import { InputError, isInputError } from '../../common/errors.ts';
import { chunksOf, type Bytes, type Chunks } from './bytes.ts';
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

export function gunzip(archive: string, chunks: Chunks): Chunks {
  return through(archive, new DecompressionStream('gzip'), (writable) => feed(chunks, writable));
}

/** A zip's directory gives every unpacked size before any work is done, and lets each entry stream by itself. */
export async function zipEntries(file: InputFile): Promise<ArchiveEntry[]> {
  const { BlobReader, ZipReader } = await import('@zip.js/zip.js/lib/zip-core-custom.js');
  // Nothing is written to disk, so any path will do.
  const zip = new ZipReader(new BlobReader(file), { useWebWorkers: false, checkCrc32: true });
  const entries = await zip.getEntries({ filenameValidation: 'tolerant' }).catch((error) => damaged(file.name, error));
  if (entries.some((entry) => entry.encrypted || ![0, 8].includes(entry.compressionMethod))) {
    throw new InputError(`${file.name} has a password or an unusual compression. Unpack it and load the files.`);
  }
  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      // Many programs write UTF-8 names without saying so.
      path: new TextDecoder().decode(entry.rawFilename).replaceAll('\\', '/'),
      size: entry.uncompressedSize,
      read: () => through(file.name, new TransformStream(), (writable) => entry.getData(writable)),
    }));
}

/** The regular files of a tar. Each can be read only until the next is asked for. */
export async function* tarEntries(archive: string, chunks: Chunks): AsyncGenerator<ArchiveEntry> {
  const { createTarDecoder } = await import('modern-tar');
  const { readable, writable } = createTarDecoder({ strict: true });
  const feeding = start(writable, () => feed(chunks, writable));
  const entries = readable.getReader();
  try {
    for (let next = await entries.read(); !next.done; next = await entries.read()) {
      const { header, body } = next.value;
      const read = () => checked(archive, body as ReadableStream<Bytes>, feeding);
      if (header.type === 'file') yield { path: header.name.replace(/^\.\//, ''), size: header.size, read };
      if (!body.locked) await body.cancel();
    }
  } catch (error) {
    damaged(archive, error);
  } finally {
    await entries.cancel().catch(() => {});
  }
}

/** What comes out of a stream that `write` fills. */
function through<T>(
  archive: string,
  { readable, writable }: ReadableWritablePair<Bytes, T>,
  write: (writable: WritableStream<T>) => Promise<unknown>,
): Chunks {
  return checked(archive, readable, start(writable, () => write(writable)));
}

/** Resolves to the error, if the writing fails. The stream is then aborted, so that its reader does not wait. */
function start(writable: WritableStream, write: () => Promise<unknown>): Promise<unknown> {
  return write().then(
    () => undefined,
    (error) => (writable.abort(error).catch(() => {}), error),
  );
}

async function* checked(archive: string, readable: ReadableStream<Bytes>, writing: Promise<unknown>): Chunks {
  try {
    yield* chunksOf(readable);
  } catch {
    damaged(archive, await writing);
  }
}

/** Each write is waited for. A pipe would not wait, and in Node would hold a gigabyte of the file in its queue. */
async function feed(chunks: Chunks, writable: WritableStream<Bytes>): Promise<void> {
  const writer = writable.getWriter();
  try {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  } finally {
    writer.releaseLock();
  }
}

function damaged(archive: string, cause: unknown): never {
  if (isInputError(cause)) throw cause;
  // Browsers fail after the first of several gzip files that were joined, as bgzip and appending make them.
  const doubt = /gz$/i.test(archive) ? ' If it is several .gz files joined into one, unpack it first.' : '';
  throw new InputError(`${archive}: the archive is damaged or cut off. Download it again.${doubt}`);
}
