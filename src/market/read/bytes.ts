export type Bytes = Uint8Array<ArrayBuffer>;
export type Chunks = AsyncIterable<Bytes>;

/** Small enough that the rows parsed from one chunk are freed by the young generation's garbage collector. */
const CHUNK_BYTES = 1 << 16;

/** A blob in memory may arrive as one huge chunk. */
export async function* chunksOf(stream: ReadableStream<Bytes>): AsyncGenerator<Bytes> {
  for await (const bytes of itemsOf(stream)) yield* inSmallChunks(bytes);
}

export function* inSmallChunks(bytes: Bytes): Generator<Bytes> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** Safari cannot iterate over a stream. */
export async function* itemsOf<T>(stream: ReadableStream<T>): AsyncGenerator<T> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // A stream that has failed rejects this too, with the error that is already on its way.
    await reader.cancel().catch(() => {});
  }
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

/** A stream of chunks whose first bytes can be looked at before it is read. */
export class ByteReader {
  private readonly source: AsyncIterator<Bytes>;
  private ahead: Bytes = new Uint8Array(0);

  constructor(chunks: Chunks) {
    this.source = chunks[Symbol.asyncIterator]();
  }

  /** The next bytes, which stay to be read. Fewer than asked for only at the end. */
  async peek(length: number): Promise<Bytes> {
    while (this.ahead.length < length) {
      const next = await this.source.next();
      if (next.done) break;
      this.ahead = this.ahead.length ? concat([this.ahead, next.value]) : next.value;
    }
    return this.ahead.subarray(0, length);
  }

  /** The bytes until the end. */
  async *until(): AsyncGenerator<Bytes> {
    yield this.ahead;
    for (let next = await this.source.next(); !next.done; next = await this.source.next()) yield next.value;
  }

  async close(): Promise<void> {
    await this.source.return?.();
  }
}
