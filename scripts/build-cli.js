// Builds the command line into build/cli, unless that is newer than every source file. Commands may be building or
// running meanwhile, so each file is put in place whole, after those that it imports, and none in use is removed.
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './install.js';

const OUT = join('build', 'cli');
const ENTRY = 'main.js';
const WEEK_MS = 7 * 86_400_000;

const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const tree = (folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file));
const sources = ['package-lock.json', 'vite.cli.config.ts', ...['src', 'workers'].flatMap(tree)].filter(
  (path) => !path.startsWith(join('src', 'notebook')),
);

if (Math.max(...sources.map(modified)) > modified(join(OUT, ENTRY))) {
  // The files are dated from now, so that a source saved during the build still counts as newer.
  const started = new Date();
  const { build } = await import('vite');
  const configFile = join(root, 'vite.cli.config.ts');
  const { output } = await build({ root, configFile, logLevel: 'error', build: { write: false } });

  mkdirSync(join(root, OUT), { recursive: true });
  const turn = ({ isEntry, fileName }) => Number(!!isEntry) + Number(fileName === ENTRY);
  for (const { fileName, code, source } of output.toSorted((a, b) => turn(a) - turn(b))) {
    const partial = join(root, OUT, `.${process.pid}.part`);
    writeFileSync(partial, code ?? source);
    utimesSync(partial, started, started);
    renameSync(partial, join(root, OUT, fileName));
  }
  for (const path of tree(OUT)) {
    const time = modified(path);
    if (time && time < started - WEEK_MS) rmSync(join(root, path), { force: true });
  }
}
