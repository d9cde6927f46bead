// Fits the trees and the regression to a market's table, and writes that table for bench/tabular.py.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { joinCells } from '../src/common/arrays.ts';
import { loadMarket } from '../src/cli/files.ts';
import { selectBackend } from '../src/compute/backend.ts';
import { openStudy } from '../src/experiment/run.ts';
import { parseSettings } from '../src/experiment/settings.ts';
import { cleanMarket } from '../src/market/clean/index.ts';
import { tableOf, trainingSamples } from '../src/models/tabular/table.ts';
import { boost, predict } from '../src/models/tabular/trees.ts';

const [file, folder, asked] = process.argv.slice(2);
await selectBackend('wasm');
const market = cleanMarket(await loadMarket([file], { bars: true }));
const study = openStudy(market, parseSettings(JSON.parse(asked)));
const { split, labels, settings } = study;
const [columns, samples] = [await tableOf(study), trainingSamples(study)];

const start = process.cpuUsage();
const forest = await boost(columns, samples, settings);
const { user, system } = process.cpuUsage(start);

/** Each row is followed by its label. */
function write(name: string, rows: Int32Array): void {
  const table = new Float32Array(rows.length * (columns.length + 1));
  let at = 0;
  for (const row of rows) {
    for (const { values, width, offset } of columns) table[at++] = values[row * width + offset];
    table[at++] = labels[row];
  }
  writeFileSync(join(folder, name), table);
}
const test = joinCells(study.samples(split.test, split.end)).filter((cell) => labels[cell] >= 0);
write('training', samples.rows);
write('test', test);
writeFileSync(
  join(folder, 'ours'),
  Float64Array.from(test, (cell) => predict(forest, columns, cell)),
);
console.log(JSON.stringify({ seconds: (user + system) / 1e6, rows: samples.rows.length, columns: columns.length }));
