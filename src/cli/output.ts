import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, rmSync, statSync } from 'node:fs';
import { readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../common/errors.ts';
import { tidyIfInterrupted } from './interrupt.ts';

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

const statOf = (path: string) => (existsSync(path) ? statSync(path) : undefined);

/** Refuses now what would fail only after a long run. */
export function checkWritable(path: string, inputs: string[] = []): void {
  const existing = statOf(path);
  const isInput = (input: string) => {
    const stats = statOf(input);
    return stats && stats.dev === existing?.dev && stats.ino === existing.ino;
  };
  if (existing?.isDirectory()) throw new InputError(`${path} is a folder. Name a file to write.`);
  if (inputs.some(isInput)) throw new InputError(`${path} is one of the files being read. Name another to write.`);
  try {
    accessSync(existing ? path : `${dirname(path)}/`, constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write ${path} (${messageOf(error)}). Choose a folder that exists and is writable.`);
  }
}

/** The file appears whole or not at all. */
export async function writeWhole(path: string, data: string | Uint8Array | Iterable<string>): Promise<void> {
  // A device or a pipe cannot be replaced.
  if (statOf(path)?.isFile() === false) return writeFile(path, data);
  // Two machines that share a disk can have the same process id.
  const partial = join(dirname(path), `.${basename(path)}.${randomBytes(4).toString('hex')}.part`);
  const discard = () => rmSync(partial, { force: true });
  try {
    await tidyIfInterrupted(discard, async () => {
      await writeFile(partial, data, { flush: true });
      await rename(partial, path);
    });
  } catch (error) {
    if (existsSync(partial)) discard();
    throw new InputError(`Could not write ${path} (${messageOf(error)}).`);
  }
}

/** Removes what `writeWhole` had begun of this file when its process was killed outright. */
export async function removeLeftovers(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (name.replace(/\.[0-9a-f]{8}\.part$/, '/') === `.${basename(path)}/`)
      await rm(join(dirname(path), name), { force: true });
  }
}
