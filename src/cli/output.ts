import { accessSync, constants, statSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../common/errors.ts';

/** Left-aligned columns. Control characters in users' symbols are shown, not obeyed. */
export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, '\ufffd')));
  const width = (column: number) => Math.max(...cells.map((row) => (column + 1 < row.length ? row[column].length : 0)));
  for (const row of cells)
    console.log(
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    );
}

/** Refuses now what would fail only after a long run. */
export function checkWritable(path: string, inputs: string[] = []): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  const isInput = (input: string) => {
    const stats = statSync(input, { throwIfNoEntry: false });
    return stats && stats.dev === existing?.dev && stats.ino === existing.ino;
  };
  if (existing?.isDirectory()) throw new InputError(`${path} is a folder. Name a file to write.`);
  if (inputs.some(isInput)) throw new InputError(`${path} is one of the files being read. Name another to write.`);
  try {
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write ${path} (${messageOf(error)}). Choose a folder that exists and is writable.`);
  }
}

/** The file appears whole or not at all. */
export async function writeWhole(path: string, data: string | Uint8Array | Iterable<string>): Promise<void> {
  // A device or a pipe cannot be replaced.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return writeFile(path, data);
  const partial = join(dirname(path), `.${basename(path)}.${process.pid}.part`);
  try {
    await writeFile(partial, data);
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw new InputError(`Could not write ${path} (${messageOf(error)}).`);
  }
}
