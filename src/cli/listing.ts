import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ServedFile } from '../market/served.ts';

/** The price files that lie directly in a folder, with the credit that `craft-lab datasets` wrote beside them. */
export function listFolder(folder: string): ServedFile[] {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    if (!/^[^.].*\.(csv|csv\.gz|zip)$/i.test(name) || !existsSync(path)) return [];
    const stats = statSync(path);
    return stats.isFile() ? { name, bytes: stats.size, credit: creditOf(path) } : [];
  });
}

/** A note that is missing or damaged costs the file its credit, and nothing more. */
function creditOf(path: string): string | undefined {
  try {
    return JSON.parse(readFileSync(`${path}.credit.json`, 'utf8')).credit;
  } catch {
    return undefined;
  }
}
