import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { simulateMarket } from '../../src/market/simulate.ts';
import { cli, cliJson, flagsOf, tempFolder, writePrices } from '../support/cli.js';
import { cutMarket, predictionsOf, QUICK, smallMarket } from '../support/markets.js';
import { bundleAt, expectRefusal, start, untilExists } from './helpers.js';

const prices = writePrices(smallMarket());
const folder = tempFolder();
const quick = (settings) => [...flagsOf({ ...QUICK, ...settings }), '--backend', 'wasm'];
const scoresOf = ({ acc, mcc, asr, rmdd }) => ({ acc, mcc, asr, rmdd });

describe('run', () => {
  test('gives the fixed fields, and a predictions file and a bundle that agree with them', async () => {
    const [predictions, bundle] = [join(folder, 'predictions.csv'), join(folder, 'run.craft')];
    const run = await cliJson(
      'run',
      prices,
      ...quick(),
      '--gate',
      '0.5',
      '--predictions',
      predictions,
      '--bundle',
      bundle,
    );
    for (const name of ['acc', 'mcc', 'asr', 'rmdd', 'validationLoss', 'meanSquaredDistance', 'stockDaysPerSecond'])
      expect(run[name], name).toBeTypeOf('number');
    expect(Object.keys(run.seconds)).toEqual(['load', 'tokens', 'embeddings', 'context', 'train', 'total']);
    expect(scoresOf(await cliJson('score', prices, '--predictions', predictions, '--gate', '0.5'))).toEqual(
      scoresOf(run),
    );

    const [header, ...rows] = readFileSync(predictions, 'utf8').trim().split(/\r?\n/);
    expect(header).toBe('date,symbol,probability');
    const written = rows.map((row) => row.split(',')).map(([date, symbol, p]) => [`${date} ${symbol}`, Number(p)]);
    expect(predictionsOf((await bundleAt(bundle)).run)).toEqual(Object.fromEntries(written));
  });

  test('gives null for what is undefined', async () => {
    const run = await cliJson('run', prices, ...quick({ model: 'momentum' }), '--gate', '1');
    expect(run).toMatchObject({ asr: null, validationLoss: null, meanSquaredDistance: null, stockDaysPerSecond: null });
  });

  test('says so when the backtest makes no trades, and only then', async () => {
    const shown = async (...flags) => (await cli('run', prices, ...quick({ model: 'momentum' }), ...flags)).stdout;
    expect(await shown('--gate', '1')).toMatch(/no trades/);
    const trading = await shown('--rule', 'rank');
    expect(trading).toMatch(/ASR/);
    expect(trading).not.toMatch(/no trades/);
  });

  test('predicts the same on 1, 2 and 3 threads', async () => {
    const wide = writePrices(
      cutMarket(simulateMarket({ seed: 1, signal: 0.4 }), { from: '2023-08-01', to: '2024-03-31' }),
    );
    const runs = [];
    for (const threads of [1, 2, 3]) {
      const path = join(folder, `${threads}.craft`);
      await cliJson('run', wide, ...quick({ threads }), '--bundle', path);
      runs.push((await bundleAt(path)).run);
    }
    expect(runs.map(({ training }) => training.threads)).toEqual([1, 2, 3]);
    for (const run of runs.slice(1)) expect(run.test).toEqual(runs[0].test);
  });

  test('trades a market named CHN long-only, and says so', async () => {
    const args = [writePrices(smallMarket(), 'CHN.csv'), ...quick({ model: 'reversal' })];
    expect((await cli('run', ...args)).stdout).toMatch(/long-only/);
    const [chn, both, asked] = await Promise.all([
      cliJson('run', ...args),
      cliJson('run', ...args, '--long-short'),
      cliJson('run', prices, ...args.slice(1), '--long-only'),
    ]);
    expect(scoresOf(chn)).toEqual(scoresOf(asked));
    expect(chn.asr).not.toBe(both.asr);
  });

  test.each(['SIGKILL', 'SIGINT'])('goes on after %s to the predictions of an unbroken run', async (signal) => {
    const out = tempFolder();
    const [checkpoint, broken, whole] = ['state', 'broken.csv', 'whole.csv'].map((name) => join(out, name));
    const args = ['run', prices, ...quick({ epochs: 25, threads: 1 })];
    const resumable = [...args, '--checkpoint', checkpoint, '--predictions', broken];

    const first = start(...resumable);
    await untilExists(checkpoint);
    expect(await first.stop(signal)).toMatchObject({ signal, stdout: '' });
    await expectRefusal([...resumable, '--seed', '1'], /checkpoint of other prices or settings/);

    const [{ stderr }] = await Promise.all([cli(...resumable), cli(...args, '--predictions', whole)]);
    expect(stderr).toMatch(/goes on from/);
    expect(stderr).not.toMatch(/epoch 1\//);
    expect(readFileSync(broken, 'utf8')).toBe(readFileSync(whole, 'utf8'));
    expect(readdirSync(out).sort()).toEqual(['broken.csv', 'whole.csv']);
  });
});

test('shifts ranks every stock, the largest first', async () => {
  const { stocks } = await cliJson('shifts', prices, '--dates', '2023-09-01,2024-03-01', '--method', 'steady');
  const number = expect.any(Number);
  expect(stocks[0]).toEqual({
    symbol: expect.any(String),
    size: number,
    noise: number,
    limit: number,
    p: number,
    q: number,
  });
  expect(stocks).toEqual(stocks.toSorted((a, b) => b.size - a.size));
});

test('neighbours lists the nearest first', async () => {
  const { neighbours } = await cliJson(
    'neighbours',
    prices,
    '--symbol',
    'BNK2',
    '--date',
    '2024-02-01',
    '--rank',
    '2',
    '--top',
    '3',
  );
  expect(neighbours).toEqual(
    Array(3).fill({ symbol: expect.any(String), distance: expect.any(Number), share: expect.any(Number) }),
  );
  expect(neighbours).toEqual(neighbours.toSorted((a, b) => a.distance - b.distance));
  expect(neighbours.map(({ symbol }) => symbol)).not.toContain('BNK2');
});

test("the API's example gives the commands' numbers", async () => {
  const settings = { testFrom: '2024-02-01', testTo: '2024-03-31', validationMonths: 1, k: 20, d: 16, layers: 1 };
  const flags = flagsOf({ ...settings, window: 20, rank: 3, epochs: 2, rule: 'rank', cost: 10 });
  const { acc, asr } = await cliJson('run', prices, ...flags);
  const { neighbours } = await cliJson('neighbours', prices, '--symbol', 'BNK2', '--date', '2024-02-01', '--top', '3');
  const shown = execFileSync(process.execPath, ['examples/api.js', prices], { encoding: 'utf8' });
  expect(shown).toContain(`ACC ${acc.toFixed(4)}`);
  expect(shown).toContain(`ASR ${asr.toFixed(3)}`);
  expect(shown).toContain(`Nearest to BNK2: ${neighbours.map(({ symbol }) => symbol).join(', ')}`);
});

test('every command has help', async () => {
  const names = (await cli('--help')).stdout.split('Commands:')[1].match(/(?<=^ {2})(?!help)[a-z]+/gm);
  expect(names).toEqual(expect.arrayContaining(['serve', 'run', 'grid', 'score', 'neighbours', 'import']));
  for (const name of names)
    expect(await cli(name, '--help')).toMatchObject({ code: 0, stdout: expect.stringContaining(`craft-lab ${name}`) });
});

test("--version gives the package's version", async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await cli('--version')).toMatchObject({ code: 0, stdout: `${version}\n` });
});

describe('bad input exits with 2 and names the cause', () => {
  const stray = join(folder, 'stray.csv');
  writeFileSync(stray, 'date,symbol,probability\n2024-02-01,NOPE,0.6\n');
  test.each([
    [/fly/, ['fly']],
    [/missing\.csv: there is no such file/, ['run', 'missing.csv', ...quick()]],
    [/Give the test period/, ['run', prices]],
    [/must be one of .* Change --model/, ['run', prices, ...quick({ model: 'oracle' })]],
    [/threads must be a whole number/, ['run', prices, ...quick({ threads: 0 })]],
    [/2031/, ['run', prices, '--test', '2031-01-01:2031-02-01']],
    [/one of the files being read/, ['run', prices, ...quick(), '--bundle', prices]],
    [/Cannot write/, ['run', prices, ...quick(), '--bundle', join(prices, 'run.craft')]],
    [/file of their own/, ['run', prices, ...quick(), '--bundle', stray, '--checkpoint', stray]],
    [/is not a checkpoint/, ['run', prices, ...quick(), '--checkpoint', stray]],
    [/No prediction matches/, ['score', prices, '--predictions', stray]],
    [/--dates must be two dates/, ['shifts', prices, '--dates', '2024-02-01']],
    [/Did you mean "BNK2"/, ['neighbours', prices, '--symbol', 'bnk2', '--date', '2024-02-01']],
  ])('%s', (cause, args) => expectRefusal(args, cause));
});
