import type { Command } from 'commander';
import { openAsBlob } from 'node:fs';
import type { Market } from '../market/market.ts';
import { readMarket, type InputFile, type ReadOptions } from '../market/read/index.ts';

export type ReadFlags = ReadOptions;

export function withReadOptions(command: Command): Command {
  return command.option('--from <date>', 'drop earlier prices').option('--to <date>', 'drop later prices');
}

export async function openFile(path: string): Promise<InputFile> {
  return new File([await openAsBlob(path)], path);
}

export async function loadMarket(paths: string[], flags: ReadFlags): Promise<Market> {
  return (await readMarket(await Promise.all(paths.map(openFile)), flags)).market;
}
