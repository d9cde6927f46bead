import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ServedFile } from '../market/served.ts';

/** The price files that lie directly in a folder, with the credit that `craft-lab datasets` wrote beside them. */
export function listFolder(folder: string): ServedFile[] {
  return readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (!/^[^.].*\.(csv|csv\.gz|zip)$/i.test(name) || !stats?.isFile()) return [];
    const note = join(folder, `${name}.credit.json`);
    return {
      name,
      bytes: stats.size,
      credit: existsSync(note) ? JSON.parse(readFileSync(note, 'utf8')).credit : undefined,
    };
  });
}
