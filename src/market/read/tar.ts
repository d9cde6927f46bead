import { collect, damaged, type ByteReader, type Bytes, type Chunks } from './bytes.ts';

export const TAR_BLOCK = 512;

const field = (header: Bytes, start: number, length: number) =>
  new TextDecoder().decode(header.subarray(start, start + length)).split('\0')[0];

export function isTar(head: Bytes): boolean {
  return /^ustar *$/.test(field(head, 257, 8));
}

/** The regular files of a POSIX or GNU tar. Each can be read only until the next is asked for. */
export async function* tarEntries(archive: string, bytes: ByteReader): AsyncGenerator<{ path: string; data: Chunks }> {
  let longPath: string | undefined;
  for (;;) {
    const header = await collect(bytes.until(bytes.position + TAR_BLOCK));
    if (header.length < TAR_BLOCK) throw damaged(archive);
    // Reading on to the end has the gzip around the tar verify its checksum.
    if (header.every((byte) => byte === 0)) return bytes.skipTo(Infinity);

    const size = parseInt(field(header, 124, 12), 8);
    if (!isTar(header) || !(size >= 0)) throw damaged(archive);
    const type = field(header, 156, 1);
    const data = bytes.until(bytes.position + size);
    const next = bytes.position + Math.ceil(size / TAR_BLOCK) * TAR_BLOCK;
    if (type === 'L' || type === 'x') {
      const text = field(await collect(data), 0, size);
      longPath = type === 'L' ? text : /^\d+ path=(.*)$/m.exec(text)?.[1];
    } else {
      const path = longPath ?? [field(header, 345, 155), field(header, 0, 100)].filter(Boolean).join('/');
      longPath = undefined;
      if (type === '0' || type === '') yield { path: path.replace(/^\.\//, ''), data };
    }
    await bytes.skipTo(next);
  }
}
