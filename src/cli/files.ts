import { Option, type Command } from 'commander';
import { createReadStream, openAsBlob } from 'node:fs';
import { access, constants, readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { chunks } from '../common/arrays.ts';
import { InputError, isInputError } from '../common/errors.ts';
import { printable } from '../common/words.ts';
import type { Market } from '../market/market.ts';
import { readMarket, type InputFile, type Loaded, type ReadOptions } from '../market/read/index.ts';
import { checkBytes } from '../market/read/limits.ts';
import { isUnusedQlibPart } from '../market/read/qlib.ts';
import { FILES_AT_ONCE } from '../market/read/sources.ts';
import { markAsInput } from './inputs.ts';

/** What commander makes of the flags that `withReadOptions` adds. */
export interface ReadFlags extends Omit<ReadOptions, 'sectors' | 'index'> {
  sectors?: string;
  index?: string;
  indexSymbol?: string;
}

interface Found {
  path: string;
  name: string;
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path.',
  ENOTDIR: 'there is no such file or folder. Check the path.',
  EACCES: 'permission to read it is denied.',
  EISDIR: 'this is a folder, where a file is needed.',
};

export function withReadOptions(command: Command): Command {
  const list = (text: string, earlier: string[] = []) => [...earlier, ...text.split(',').map((item) => item.trim())];
  const options = [
    new Option('--stocks <symbols>', 'keep only these stocks, separated by commas').argParser(list),
    new Option('--exclude <symbols>', 'leave these stocks out').argParser(list),
    new Option('--from <date>', 'drop prices before this date (YYYY-MM-DD)'),
    new Option('--to <date>', 'drop prices after this date'),
    new Option('--sectors <file>', 'a table with symbol and sector columns'),
    new Option('--index <file>', "a market index's closes").conflicts('indexSymbol'),
    new Option('--index-symbol <symbol>', 'take this symbol out of the prices as the index'),
    new Option('--date-column <name>', 'the column of dates, by heading or number'),
    new Option('--symbol-column <name>', 'the column of symbols'),
    new Option('--close-column <name>', 'the column of closes, taken as it stands'),
    new Option('--wide', 'every column but the date is a stock').conflicts(['symbolColumn', 'closeColumn']),
    new Option('--one-stock', 'no column holds symbols: each file is one stock').conflicts(['symbolColumn', 'wide']),
    new Option('--date-order <order>', 'how to read 01/02/2024').choices(['dmy', 'mdy', 'ymd']),
    new Option('--decimal <mark>', 'how to read 1,234 or 1.234').choices(['point', 'comma']),
    new Option('--late-stamps <day>', 'the trading day of a time such as 23:00 UTC').choices(['same-day', 'next-day']),
    new Option('--encoding <label>', 'for text that is not UTF-8, such as windows-1252 or gb18030'),
    new Option('--sheet <name>', 'read only this sheet of a workbook'),
    new Option('--universe <name>', 'Qlib: the list of instruments to load, such as csi300'),
    new Option('--members-on <date>', "Qlib: load the universe's members on this date"),
  ];
  for (const option of options) command.addOption(option.helpGroup('Reading prices:'));
  return command;
}

/** Reads files and folders, and writes the warnings to standard error. */
export async function loadMarket(paths: string[], flags: ReadFlags): Promise<Market> {
  const { market, report } = await loadWithReport(paths, flags);
  for (const warning of report.warnings) console.error(`warning: ${warning}`);
  return market;
}

export async function loadWithReport(paths: string[], flags: ReadFlags): Promise<Loaded> {
  const found: Found[] = [];
  for (const path of paths) await gather({ path, name: basename(resolve(path)) }, found, flags);
  const files: InputFile[] = [];
  for (const batch of chunks(found, FILES_AT_ONCE)) {
    files.push(...(await Promise.all(batch.map(({ path, name }) => openFile(path, name)))));
  }
  const sectors = flags.sectors === undefined ? undefined : await openFile(flags.sectors);
  const index = flags.index === undefined ? flags.indexSymbol : await openFile(flags.index);
  return readMarket(files, { ...flags, sectors, index });
}

/** A file on disk, read only as it is needed. */
export function openFile(path: string, name = basename(path)): Promise<InputFile> {
  return explained(path, async () => {
    const stats = await stat(path);
    markAsInput(stats);
    checkBytes(stats.size);
    if (stats.isFile()) {
      await access(path, constants.R_OK);
      return new File([await openAsBlob(path)], name);
    }
    // A pipe can be read only once, and from its start.
    const parts: Uint8Array<ArrayBuffer>[] = [];
    let bytes = 0;
    for await (const chunk of createReadStream(path)) {
      checkBytes((bytes += chunk.length));
      parts.push(chunk);
    }
    return new File(parts, name);
  });
}

/** `visited` holds the folders seen, as a link may lead back to one. */
async function gather({ path, name }: Found, found: Found[], flags: ReadFlags, visited = new Set<string>()) {
  await explained(path, async () => {
    const stats = await stat(path);
    if (!stats.isDirectory()) return found.push({ path, name });
    markAsInput(stats);
    const folder = await realpath(path);
    if (visited.has(folder)) return;
    visited.add(folder);
    const entries = await readdir(path, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const inner = { path: join(path, entry.name), name: `${name}/${entry.name}` };
      if (entry.name.startsWith('.') || isUnusedQlibPart(inner.name, flags)) continue;
      if (entry.isFile()) found.push(inner);
      else await gather(inner, found, flags, visited);
    }
  });
}

async function explained<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code && !isInputError(error) ? new InputError(printable(`${path}: ${FILE_FAULTS[code] ?? message}`)) : error;
  }
}
