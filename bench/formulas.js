// Formulas beside pandas, by CPU time on one thread, on 500 invented stocks over nine years.
// Run it as `node bench/formulas.js [python]`, with a Python that has pandas.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'vite';

const [DAYS, STOCKS, REPEATS] = [9 * 252, 500, 3];

/** Bundled as the product is. */
async function load(folder) {
  const input = ['formulas/evaluate', 'formulas/parse', 'market/history', 'common/random'].map(
    (name) => `src/${name}.ts`,
  );
  const rolldownOptions = { input, output: { entryFileNames: '[name].mjs', chunkFileNames: '[hash].mjs' } };
  const options = { configFile: false, logLevel: 'error', publicDir: false, ssr: { noExternal: true } };
  await build({ ...options, build: { ssr: true, outDir: folder, rolldownOptions } });
  const modules = input.map((path) => import(pathToFileURL(join(folder, path.replace(/.*\/(.*)ts/, '$1mjs')))));
  return Object.assign({}, ...(await Promise.all(modules)));
}

function cpuSeconds(compute) {
  const start = process.cpuUsage();
  compute();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

const folder = mkdtempSync(join(tmpdir(), 'formulas-'));
try {
  const { evaluate, parseFormula, History, Random } = await load(folder);
  const random = new Random(1);
  const tables = new Float64Array(2 * DAYS * STOCKS);
  const [closes, volume] = [tables.subarray(0, DAYS * STOCKS), tables.subarray(DAYS * STOCKS)];
  for (let cell = 0; cell < closes.length; cell++) {
    closes[cell] = (closes[cell - STOCKS] ?? 100) * Math.exp(0.02 * random.normal());
    volume[cell] = Math.round(1e6 * Math.exp(random.normal()));
  }
  const history = new History({ dates: new Array(DAYS), symbols: new Array(STOCKS), closes, bars: { volume } });

  writeFileSync(join(folder, 'tables'), tables);
  const asked = ['bench/formulas.py', join(folder, 'tables'), STOCKS, REPEATS];
  const lines = execFileSync(process.argv[2] ?? 'python3', asked, { encoding: 'utf8' }).trim();
  console.log('| Formula | Ours, ms | pandas, ms | We are faster by |\n|---|--:|--:|--:|');
  for (const { formula, seconds, total } of lines.split('\n').map((line) => JSON.parse(line))) {
    const compute = () => evaluate(history, [parseFormula(formula)], Float64Array);
    const ours = compute().reduce((sum, value) => sum + (Math.abs(value) || 0), 0);
    if (!(Math.abs(ours / total - 1) < 1e-6)) throw new Error(`${formula} sums to ${ours}, but to ${total} in pandas.`);
    const best = Math.min(...Array.from({ length: REPEATS }, () => cpuSeconds(compute)));
    const [a, b] = [best, seconds].map((each) => Math.round(1000 * each));
    console.log(`| \`${formula}\` | ${a} | ${b} | ${(seconds / best).toFixed(1)}× |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
