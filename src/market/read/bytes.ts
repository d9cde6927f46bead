export type Bytes = Uint8Array<ArrayBuffer>;
export type Chunks = AsyncGenerator<Bytes>;

/** Small enough that the rows parsed from one chunk are freed by the young generation's garbage collector. */
const CHUNK_BYTES = 1 << 16;
const HEAD_BYTES = 512;

export const chunksOf = (stream: ReadableStream<Bytes>) => inSmallChunks(itemsOf(stream));

/** A blob in memory may arrive as one huge chunk. */
export async function* inSmallChunks(chunks: Chunks): Chunks {
  for await (const bytes of chunks) {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  }
}

/** Safari cannot iterate over a stream. */
export async function* itemsOf<T>(stream: ReadableStream<T>, cancel = true): AsyncGenerator<T> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // A stream that has failed rejects this too, with the error that is already on its way.
    if (cancel) await reader.cancel().catch(() => {});
  }
}

export async function collect(chunks: Chunks | Bytes[]): Promise<Bytes> {
  const parts = [];
  for await (const chunk of chunks) parts.push(chunk);
  return parts.length === 1 ? parts[0] : new Uint8Array(await new Blob(parts).arrayBuffer());
}

export async function* counted(chunks: Chunks, onChunk: (length: number) => void): Chunks {
  for await (const chunk of chunks) {
    onChunk(chunk.length);
    yield chunk;
  }
}

/** The first bytes, and all the chunks from the start. */
export async function peek(source: Chunks): Promise<{ head: Bytes; chunks: Chunks }> {
  let start = new Uint8Array(0);
  for (let next; start.length < HEAD_BYTES && !(next = await source.next()).done;) {
    start = start.length ? await collect([start, next.value]) : next.value;
  }
  async function* chunks() {
    yield start;
    yield* source;
  }
  return { head: start.subarray(0, HEAD_BYTES), chunks: chunks() };
}
