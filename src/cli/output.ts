import { createHash, randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { readdir, rename, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../common/errors.ts';
import { printable } from '../common/words.ts';
import { isInput } from './inputs.ts';
import { tidyIfInterrupted } from './interrupt.ts';

/** A part file's name says which machine and process is writing it, since several may share a folder. */
const MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
const PART = /^\.(?<target>.+)\.(?:(?<machine>[0-9a-f]{8})-(?<pid>\d+)-)?[0-9a-f]{8}\.part$/;
const DAY_MS = 86_400_000;

/** Left-aligned columns. */
export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells)
    row.slice(0, -1).forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  for (const row of cells)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

const statOf = (path: string) => (existsSync(path) ? statSync(path) : undefined);

/** The same for every path that leads to one file, whether or not it exists yet. Its folder must exist. */
export function realPathOf(path: string): string {
  return existsSync(path) && statSync(path).isFile() ? realpathSync.native(path) : entryOf(path);
}

/** Follows the links in the folder's path, but not the file's own. */
const entryOf = (path: string) => join(realpathSync.native(dirname(path)), basename(path));

/** Refuses now what would fail only after a long run. Call it once the inputs have been read. */
export function checkWritable(path: string): void {
  const existing = statOf(path);
  if (!path) throw new InputError('The name of an output file is empty. Name a file to write.');
  if (existing?.isDirectory() || /[/\\]$/.test(path))
    throw new InputError(`${path} is a folder. Name a file to write.`);
  if (isInput(existing)) throw new InputError(`${path} is one of the files being read. Name another to write.`);
  try {
    if (existing) accessSync(path, constants.W_OK);
    if (!isStream(path)) accessSync(`${dirname(path)}/`, constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write ${path} (${messageOf(error)}). Choose a folder that exists and is writable.`);
  }
}

/** Whatever lies in a folder of prices is read with them, unless it is hidden. The path need not exist yet. */
export function checkOutsidePrices(path: string): void {
  let inner = path;
  while (!existsSync(dirname(inner))) inner = dirname(inner);
  inner = statOf(inner)?.isDirectory() ? join(realpathSync.native(inner), 'file') : entryOf(inner);
  for (; !basename(inner).startsWith('.') && inner !== dirname(inner); inner = dirname(inner)) {
    if (!isInput(statOf(dirname(inner)))) continue;
    throw new InputError(
      `${path} lies in ${dirname(inner)}, a folder of prices, so the next run would read it as prices. Write it elsewhere.`,
    );
  }
}

/** A device or a pipe, which is written to and never replaced. */
const isStream = (path: string) => statOf(path)?.isFile() === false || /^\/dev\/(std|fd\/)/.test(path);

/** The file appears whole or not at all, and never in place of an input. */
export async function writeWhole(path: string, data: Parameters<typeof writeFile>[1]): Promise<void> {
  checkWritable(path);
  const writer = `${MACHINE}-${process.pid}-${randomBytes(4).toString('hex')}`;
  const partial = join(dirname(path), `.${basename(path)}.${writer}.part`);
  const discard = () => rmSync(partial, { force: true });
  try {
    if (isStream(path)) return await writeFile(path, data);
    await tidyIfInterrupted(discard, async () => {
      await writeFile(partial, data, { flush: true });
      await rename(partial, path);
    });
  } catch (error) {
    if (existsSync(partial)) discard();
    throw new InputError(`Could not write ${path} (${messageOf(error)}).`);
  }
}

/** Removes this file's part files whose process was killed. Another machine's count as abandoned after a day. */
export async function removeLeftovers(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    const { target, machine, pid } = PART.exec(name)?.groups ?? {};
    if (target !== basename(path)) continue;
    const partial = join(dirname(path), name);
    const isOld = Date.now() - (statSync(partial, { throwIfNoEntry: false })?.mtimeMs ?? 0) > DAY_MS;
    if (isOld || (machine === MACHINE && !isRunning(Number(pid)))) await rm(partial, { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
