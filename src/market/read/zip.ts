import { InputError } from '../../common/errors.ts';
import { chunksOf, damaged, gunzip, type Bytes, type Chunks } from './bytes.ts';
import type { InputFile } from './options.ts';

// Offsets are those of PKWARE's APPNOTE, section 4.3. Reading the directory first gives every unpacked size before
// any work is done, and lets each entry stream by itself.
const END = 0x06054b50;
const END_64_LOCATOR = 0x07064b50;
const ENTRY = 0x02014b50;
const IN_ZIP64 = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);

export interface ZipEntry {
  path: string;
  size: number;
  read(): Chunks;
}

export async function listZip(file: InputFile): Promise<ZipEntry[]> {
  try {
    return entriesOf(file, await findDirectory(file));
  } catch (error) {
    // A damaged offset points outside the view that it is read from.
    throw error instanceof RangeError ? damaged(file.name) : error;
  }
}

async function view(file: Blob, start: number, length: number): Promise<DataView<ArrayBuffer>> {
  if (start + length > file.size) throw new RangeError('Past the end of the file');
  return new DataView(await file.slice(start, start + length).arrayBuffer());
}

const uint64 = (data: DataView, at: number) => Number(data.getBigUint64(at, true));

async function findDirectory(file: Blob): Promise<DataView<ArrayBuffer>> {
  const tailLength = Math.min(file.size, 66_000);
  const tail = await view(file, file.size - tailLength, tailLength);
  let end = tailLength - 22;
  while (tail.getUint32(end, true) !== END) end--;
  if (end < 20 || tail.getUint32(end - 20, true) !== END_64_LOCATOR) {
    return view(file, tail.getUint32(end + 16, true), tail.getUint32(end + 12, true));
  }
  const end64 = await view(file, uint64(tail, end - 12), 56);
  return view(file, uint64(end64, 48), uint64(end64, 40));
}

function entriesOf(file: InputFile, directory: DataView<ArrayBuffer>): ZipEntry[] {
  const entries: ZipEntry[] = [];
  for (let at = 0; at < directory.byteLength;) {
    if (directory.getUint32(at, true) !== ENTRY) throw damaged(file.name);
    const [flags, method, nameLength, extraLength, commentLength] = [8, 10, 28, 30, 32].map((field) =>
      directory.getUint16(at + field, true),
    );
    const path = new TextDecoder().decode(new Uint8Array(directory.buffer, at + 46, nameLength)).replaceAll('\\', '/');
    if (flags & 1 || (method !== STORED && method !== DEFLATED)) {
      throw new InputError(`${file.name} has a password or an unusual compression. Unpack it and load the files.`);
    }
    let extra = at + 46 + nameLength;
    let taken = 0;
    const [size, packedSize, offset] = [24, 20, 42].map((field) => {
      const value = directory.getUint32(at + field, true);
      if (value !== IN_ZIP64) return value;
      while (directory.getUint16(extra, true) !== 1) extra += 4 + directory.getUint16(extra + 2, true);
      return uint64(directory, extra + 4 + 8 * taken++);
    });
    const crc = directory.getUint32(at + 16, true);
    if (offset + 30 + packedSize > file.size) throw damaged(file.name);

    async function* read(): AsyncGenerator<Bytes> {
      const local = await view(file, offset, 30);
      const start = offset + 30 + local.getUint16(26, true) + local.getUint16(28, true);
      const data = file.slice(start, start + packedSize);
      if (method === STORED) return yield* chunksOf(data.stream());
      // Framed as gzip, the entry has its checksum and length verified by the platform.
      yield* gunzip(file.name, chunksOf(new Blob([GZIP_HEADER, data, Uint32Array.of(crc, size)]).stream()));
    }
    if (!path.endsWith('/')) entries.push({ path, size, read });
    at += 46 + nameLength + extraLength + commentLength;
  }
  return entries;
}
