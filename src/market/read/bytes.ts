import { InputError, isInputError } from '../../common/errors.ts';

export type Bytes = Uint8Array<ArrayBuffer>;
export type Chunks = AsyncIterable<Bytes>;

/** Small enough that the rows parsed from one chunk die young. */
const CHUNK_BYTES = 1 << 16;

/** Safari cannot iterate over a stream, and a blob in memory may arrive as one huge chunk. */
export async function* chunksOf(stream: ReadableStream<Bytes>): AsyncGenerator<Bytes> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      for (let at = 0; at < next.value.length; at += CHUNK_BYTES) yield next.value.subarray(at, at + CHUNK_BYTES);
    }
  } finally {
    // A stream that has failed rejects this too, with the error that is already on its way.
    await reader.cancel().catch(() => {});
  }
}

export async function* gunzip(path: string, chunks: Chunks): AsyncGenerator<Bytes> {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  let failure: unknown;
  // Each write is waited for. A pipe would not wait, and in Node would hold a gigabyte of the file in its queue.
  const feeding = (async () => {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  })().catch((error) => writer.abort((failure = error)).catch(() => {}));
  try {
    yield* chunksOf(readable);
  } catch {
    await feeding;
    throw isInputError(failure) ? failure : damaged(path);
  }
}

export function damaged(path: string): InputError {
  // Browsers fail after the first of several gzip files that were joined, as bgzip and appending make them.
  const doubt = /gz$/i.test(path) ? ' If it is several .gz files joined into one, unpack it first.' : '';
  return new InputError(`${path}: the archive is damaged or cut off. Download it again.${doubt}`);
}

export async function collect(chunks: Chunks): Promise<Bytes> {
  const parts = [];
  for await (const chunk of chunks) parts.push(chunk);
  return concat(parts);
}

function concat(parts: Bytes[]): Bytes {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** Reads a stream of chunks in runs of any length, and can look ahead. */
export class ByteReader {
  /** How many bytes have been taken. */
  position = 0;
  private readonly source: AsyncIterator<Bytes>;
  private ahead: Bytes = new Uint8Array(0);

  constructor(chunks: Chunks) {
    this.source = chunks[Symbol.asyncIterator]();
  }

  /** The next bytes, left in place. Fewer than asked for only at the end. */
  async peek(length: number): Promise<Bytes> {
    while (this.ahead.length < length) {
      const next = await this.source.next();
      if (next.done) break;
      this.ahead = this.ahead.length ? concat([this.ahead, next.value]) : next.value;
    }
    return this.ahead.subarray(0, length);
  }

  /** The bytes from here up to a position, or to the end. */
  async *until(end = Infinity): AsyncGenerator<Bytes> {
    while (this.position < end && (await this.peek(1)).length) {
      const chunk = this.ahead.subarray(0, Math.min(this.ahead.length, end - this.position));
      this.ahead = this.ahead.subarray(chunk.length);
      this.position += chunk.length;
      yield chunk;
    }
  }

  async skipTo(end: number): Promise<void> {
    const chunks = this.until(end);
    while (!(await chunks.next()).done);
  }

  async close(): Promise<void> {
    await this.source.return?.();
  }
}
