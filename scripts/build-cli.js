// Builds the command line into build/cli, unless that is newer than every source file.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './install.js';

const modified = (path) => statSync(join(root, path)).mtimeMs;
const tree = (folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file));
const sources = ['package-lock.json', 'vite.cli.config.ts', ...['src', 'workers'].flatMap(tree)].filter(
  (path) => !path.startsWith(join('src', 'notebook')),
);
const entry = 'build/cli/main.js';

if (!existsSync(join(root, entry)) || Math.max(...sources.map(modified)) > modified(entry)) {
  const { build } = await import('vite');
  await build({ root, configFile: join(root, 'vite.cli.config.ts'), logLevel: 'error' });
}
