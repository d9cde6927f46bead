// The boosted trees beside LightGBM, on the same table and at the same settings. Ours take one thread, and CPU time.
// Run it as `node bench/tabular.js PRICES [python] [threads]`. With one thread LightGBM's is CPU time too.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';

const [file, python = 'python3', threads = '2'] = process.argv.slice(2);
const PERIOD = { testFrom: '2021-01-01', testTo: '2024-12-31' };
const CASES = ['basic', 'alpha158'].flatMap((inputs) => [
  { inputs, target: 'up', horizon: 1 },
  { inputs, target: 'volatile', horizon: 5 },
]);

const ask = (program, ...args) => JSON.parse(execFileSync(program, args, { encoding: 'utf8' }));

const rolldownOptions = { input: { node: 'bench/tabular.ts' } };
await build({
  configFile: 'bench/vite.config.ts',
  build: { ssr: true, outDir: 'build/bench-tabular', rolldownOptions },
});
const folder = mkdtempSync(join(tmpdir(), 'tabular-'));
try {
  console.log(`| Work | Ours, s | LightGBM on ${threads}, s | Our AUC | Its AUC |\n|---|--:|--:|--:|--:|`);
  for (const each of CASES) {
    const settings = JSON.stringify({ ...PERIOD, ...each });
    const { seconds, rows, columns } = ask(process.execPath, 'build/bench-tabular/node.js', file, folder, settings);
    const peer = ask(python, 'bench/tabular.py', folder, columns, threads);
    const figures = [seconds.toFixed(2), peer.seconds.toFixed(2), peer.ours.toFixed(4), peer.theirs.toFixed(4)];
    console.log(`| ${each.target}, ${each.inputs}, ${rows} × ${columns} | ${figures.join(' | ')} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
