// Installs the last commit outside the checkout, from `npm pack` and from a git URL, and uses each copy as a user would.
// It needs the npm registry, so it is no part of `npm test`.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const work = mkdtempSync(join(tmpdir(), 'craft-lab-package-'));
const clone = join(work, 'clone');
const sh = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', maxBuffer: 1e8 });
const install = (cwd, ...args) => sh(cwd, 'npm', 'install', '--loglevel=error', '--no-audit', '--no-fund', ...args);

const TYPED = `import { neighbours, run, score, simulatedMarket } from 'craft-lab';
const market = simulatedMarket();
export const acc: number | null = score(market, await run(market, { model: 'lstm' })).acc;
export const nearest: string = (await neighbours(market, { symbol: 'A', date: '2024-01-02' })).neighbours[0].symbol;
// @ts-expect-error There is no such model.
await run(market, { model: 'oracle' });
`;

function pack() {
  sh(work, 'git', 'clone', '--quiet', join(import.meta.dirname, '..'), clone);
  sh(clone, 'npm', 'ci', '--loglevel=error', '--no-audit', '--no-fund');
  assert(!existsSync(join(clone, 'build')), 'an install in a checkout must build nothing');
  writeFileSync(join(clone, 'public/datasets/private-prices.csv'), 'date,symbol,close\n');
  sh(clone, 'npm', 'pack', '--silent', '--pack-destination', work);
  const [name] = readdirSync(work).filter((file) => file.endsWith('.tgz'));
  for (const listing of ['-tzf', '-xzOf'])
    assert(!sh(work, 'tar', listing, name).includes('private-prices'), "a user's file was packed");
  return join(work, name);
}

async function checkServing(bin, folder) {
  mkdirSync(join(folder, 'prices'));
  writeFileSync(join(folder, 'prices/mine.csv'), 'mine');
  const server = spawn(bin, ['--data', 'prices', '--port', '0'], { cwd: folder, stdio: ['ignore', 'pipe', 2] });
  const ended = once(server, 'exit');
  try {
    const [line] = await Promise.race([once(server.stdout, 'data'), ended]);
    const get = async (path) => {
      const response = await fetch(`http://127.0.0.1:${/localhost:(\d+)/.exec(line)[1]}/${path}`);
      assert.equal(response.status, 200, path);
      return response.text();
    };
    await get(/src="\.\/(assets\/[^"]+\.js)"/.exec(await get(''))[1]);
    assert.deepEqual(JSON.parse(await get('datasets/index.json')), [{ name: 'mine.csv', bytes: 4 }]);
    assert.equal(await get('datasets/mine.csv'), 'mine');
  } finally {
    server.kill('SIGINT');
  }
  assert.deepEqual(await ended, [null, 'SIGINT']);
}

async function checkInstall(name, spec, { global = false } = {}) {
  const folder = join(work, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  install(folder, ...(global ? ['--global', '--prefix', folder] : []), spec);
  const bin = join(folder, global ? 'bin' : 'node_modules/.bin', 'craft-lab');
  cpSync(join(folder, global ? 'lib' : '', 'node_modules/craft-lab/examples'), folder, { recursive: true });

  assert.match(sh(folder, bin, '--help'), /grid/);
  assert.equal(
    JSON.parse(sh(folder, bin, 'grid', 'experiment.json', '--out', 'out', '--shard', '1/4', '--json')).done,
    3,
  );
  await checkServing(bin, folder);
  if (!global) {
    assert.match(sh(folder, process.execPath, 'api.js'), /^ACC 0\.\d+/);
    writeFileSync(join(folder, 'typed.ts'), TYPED);
    const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2023 typed.ts';
    sh(folder, join(clone, 'node_modules/.bin/tsc'), ...flags.split(' '));
  }
  console.log(`PASSED: ${name}`);
}

try {
  const tarball = pack();
  await checkInstall('tarball', tarball);
  await checkInstall('global-tarball', tarball, { global: true });
  await checkInstall('git', `git+${pathToFileURL(clone)}`);
  await checkInstall('global-git', `git+${pathToFileURL(clone)}`, { global: true });
} finally {
  rmSync(work, { recursive: true, force: true });
}
