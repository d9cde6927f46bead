// The files and folders that this process has read prices or settings from, so that no output replaces one.
import type { Stats } from 'node:fs';

const inputs = new Set<string>();

/** The same through any link. The time tells a file from a later one that is given its number after it is deleted. */
const identify = (stats: Stats) => `${stats.dev} ${stats.ino} ${stats.isFile() ? stats.mtimeMs : 'folder'}`;

export function markAsInput(stats: Stats): void {
  if (stats.isFile() || stats.isDirectory()) inputs.add(identify(stats));
}

export function isInput(stats: Stats | undefined): boolean {
  return !!stats && inputs.has(identify(stats));
}
