import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { saveBundle } from '../../src/cli/bundles.ts';
import { CheckpointFile } from '../../src/cli/checkpoint.ts';
import { loadMarket } from '../../src/cli/files.ts';
import { checkOutsidePrices, checkWritable, removeLeftovers } from '../../src/cli/output.ts';
import { escapeLatex } from '../../src/common/markup.ts';
import { keyOfRun } from '../../src/experiment/key.ts';
import { BIN, cli, cliJson, flagsOf, tempFolder, writePrices } from '../support/cli.js';
import { QUICK, smallMarket } from '../support/markets.js';
import { bundleAt, expectRefusal, writeExperiment } from './helpers.js';

const prices = writePrices(smallMarket());
const quick = (settings) => flagsOf({ ...QUICK, backend: 'wasm', threads: 1, ...settings });
const momentum = quick({ model: 'momentum' });

describe('no output replaces an input', () => {
  const [folder, other] = [dirname(writePrices(smallMarket())), tempFolder()];
  const [inner, sectors] = [join(folder, 'prices.csv'), join(other, 'sectors.csv')];
  fs.writeFileSync(sectors, 'symbol,sector\nBNK2,Banks\n');
  fs.symlinkSync(inner, join(other, 'soft.csv'));
  fs.linkSync(inner, join(other, 'hard.csv'));
  fs.symlinkSync(folder, join(other, 'linked'));

  test('by any path or link, nor joins a folder of prices', async () => {
    await loadMarket([folder], { sectors });
    for (const path of [
      inner,
      sectors,
      ...['soft.csv', 'hard.csv', 'linked/prices.csv'].map((name) => join(other, name)),
    ])
      expect(() => checkWritable(path), path).toThrow(/one of the files being read/);
    for (const path of [
      join(folder, 'new.csv'),
      join(folder, 'not/made/yet'),
      join(other, 'linked/new.csv'),
      join(other, 'linked'),
    ])
      expect(() => checkOutsidePrices(path), path).toThrow(/a folder of prices/);
    for (const path of [join(folder, '.state'), join(folder, '.results/a.craft'), join(other, 'new.csv')])
      expect(() => checkOutsidePrices(path), path).not.toThrow();
  });

  test('in run, grid or the API', async () => {
    const before = fs.readFileSync(inner);
    await expectRefusal(['run', folder, ...momentum, '--predictions', inner], /one of the files being read/);
    await expectRefusal(['run', folder, ...momentum, '--bundle', join(folder, 'a.craft')], /a folder of prices/);
    await expectRefusal(
      ['grid', writeExperiment({ markets: folder }), '--out', join(folder, 'out')],
      /a folder of prices/,
    );
    await loadMarket([prices], {});
    await expect(saveBundle(prices, { settings: { ...QUICK, model: 'momentum' } })).rejects.toThrow(/being read/);
    expect([fs.readdirSync(folder), fs.readFileSync(inner)]).toEqual([['prices.csv'], before]);
  });
});

test.each([
  ['', /is empty/],
  [join(tempFolder(), 'new/'), /is a folder/],
])('the output "%s" is refused before training', async (path, cause) => {
  const { code, stderr } = await cli('run', prices, ...quick(), '--predictions', path);
  expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).not.toMatch(/epoch/);
});

describe.runIf(process.platform === 'linux')('a full device', () => {
  test('costs a run only that output, and a second try takes its whole time from the checkpoint', async () => {
    const [bundle, checkpoint] = ['a.craft', 'state'].map((name) => join(tempFolder(), name));
    const args = ['run', prices, ...quick({ gate: 0.525, bundle, checkpoint })];
    const { code, stdout, stderr } = await cli(...args, '--predictions', '/dev/full', '--json');
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/error: Could not write \/dev\/full .*state is kept.*\n$/),
    ]);
    expect((await bundleAt(bundle)).trading.gate).toBe(0.525);

    const file = new CheckpointFile(checkpoint, await keyOfRun((await bundleAt(bundle)).run));
    await file.write({ ...(await file.read()), seconds: 1000 });
    const again = await cliJson(...args);
    expect(again.acc).toBe(JSON.parse(stdout).acc);
    expect(again.seconds.total).toBeGreaterThan(1000);
    expect(fs.existsSync(checkpoint)).toBe(false);
  });

  test.each([[['import', prices]], [['run', prices, ...momentum]], [['--help']]])('as standard output %#', (args) => {
    const stdio = ['ignore', fs.openSync('/dev/full', 'w'), 'pipe'];
    const { status, stderr } = spawnSync(process.execPath, [BIN, ...args], { stdio, encoding: 'utf8' });
    fs.closeSync(stdio[1]);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/error: Could not write to standard output \(ENOSPC.*\n$/),
    ]);
  });
});

test('only abandoned part files are removed', async () => {
  const folder = tempFolder();
  const here = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
  const ended = spawnSync(process.execPath, ['--version']).pid;
  const writers = [`${here}-${process.pid}-`, `00000000-${ended}-`, '', `${here}-${ended}-`, '00000000-1-'];
  const names = writers.map((writer) => `.a.craft.${writer}0123abcd.part`);
  for (const name of names) fs.writeFileSync(join(folder, name), '');
  fs.utimesSync(join(folder, names[4]), 1, 1);
  await removeLeftovers(join(folder, 'a.craft'));
  expect(fs.readdirSync(folder).sort()).toEqual(names.slice(0, 3).sort());
});

test('control characters reach neither the terminal nor LaTeX', async () => {
  const name = 'a\x1b[2J\x07\x9b\r\u202e';
  const market = smallMarket();
  const path = writePrices({ ...market, symbols: market.symbols.with(0, 'A\x1b[31m\x9b') }, `${name}.csv`);
  const runs = await Promise.all([
    cli('run', path, ...momentum, '--json'),
    cli('import', path),
    cli('import', name),
    cli(name),
  ]);
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 2, 2]);
  for (const text of [...runs.flatMap(({ stdout, stderr }) => [stdout, stderr]), escapeLatex(name)])
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(JSON.parse(runs[0].stdout).data.name).toContain('[2J');
});

test('errors name the flags that would cure them', async () => {
  await expectRefusal(['run', prices, ...quick({ refitMonths: 0 })], /^error: (?!.*refitMonths).*--refit-months/);
  await expectRefusal(['run', prices, ...momentum, '--cost', '-1'], /^error: (?!.*costBps).*--cost/);
  const file = writeExperiment({ markets: 'dates.csv' });
  const dates = join(dirname(file), 'dates.csv');
  fs.writeFileSync(dates, 'date,close\n01/02/2024,5\n02/02/2024,6\n');
  await expectRefusal(['import', dates], /Answer with --date-order dmy\|mdy\|ymd\.\n/);
  await expectRefusal(['grid', file, '--out', tempFolder()], /Answer with "dateOrder" .* in the experiment file/);
});
