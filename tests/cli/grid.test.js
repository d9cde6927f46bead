import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { cli, cliJson, flagsOf, tempFolder } from '../support/cli.js';
import { QUICK } from '../support/markets.js';
import { bundleAt, expectRefusal, start, untilExists, writeExperiment } from './helpers.js';

const grid = (file, out, ...flags) => ['grid', file, '--out', out, '--backend', 'wasm', ...flags];

/** Each file's predictions and weights. Anything but a bundle throws. */
async function contents(folder) {
  const read = async (name) => {
    const { run } = await bundleAt(join(folder, name));
    return [name, run.test, run.training?.weights];
  };
  return Promise.all(readdirSync(folder).sort().map(read));
}

describe('a grid of five runs', () => {
  const file = writeExperiment({ models: ['craft', 'lstm', 'momentum'], seeds: [0, 1] });
  const whole = join(tempFolder(), 'made', 'here');
  const copy = (folder = tempFolder()) => (cpSync(whole, folder, { recursive: true }), folder);
  let first;
  beforeAll(async () => void (first = await cliJson(...grid(file, whole, '--threads', '2'))));

  test('writes a bundle under each key, with the numbers of `run`', async () => {
    expect(first).toMatchObject({ done: 5, skipped: 0, failed: 0 });
    expect(readdirSync(whole).sort()).toEqual(first.runs.map(({ key }) => `${key}.craft`).sort());
    const prices = join(dirname(file), 'small.csv');
    const { acc, mcc, asr, rmdd } = await cliJson('run', prices, ...flagsOf({ ...QUICK, seed: 1, backend: 'wasm' }));
    expect(first.runs[1]).toMatchObject({ acc, mcc, asr, rmdd });
  });

  test('gives the same in shards that run at once', async () => {
    const out = tempFolder();
    const shards = await Promise.all(
      [1, 2, 3].map((i) => cliJson(...grid(file, out, '--shard', `${i}/3`, '--threads', '1'))),
    );
    expect(shards.map(({ done }) => done)).toEqual([2, 2, 1]);
    expect(await contents(out)).toEqual(await contents(whole));
    expect(await cliJson(...grid(file, out, '--shard', '9/9'))).toMatchObject({ runs: [] });
  });

  test('skips what is finished, and redoes and names what is damaged', async () => {
    const out = copy();
    const [cut, swapped, lost, kept] = first.runs.map(({ key }) => join(out, `${key}.craft`));
    truncateSync(cut, 100);
    cpSync(kept, swapped);
    rmSync(lost);
    writeFileSync(lost.replace(/craft$/, 'checkpoint'), 'rubbish');
    const written = statSync(kept).mtimeMs;
    expect(await cliJson(...grid(file, out, '--list'))).toMatchObject({ done: 0, skipped: 2, waiting: 3 });

    const { code, stdout, stderr } = await cli(...grid(file, out));
    expect([code, stdout]).toEqual([0, expect.stringContaining('3 done, 2 skipped')]);
    for (const path of [cut, swapped, lost.replace(/craft$/, 'checkpoint')])
      expect(stderr).toContain(`${path} is damaged`);
    expect(statSync(kept).mtimeMs).toBe(written);
    expect(await contents(out)).toEqual(await contents(whole));
  });

  test('leaves a newer bundle alone', async () => {
    const out = copy();
    const [path, newer] = [
      join(out, `${first.runs[0].key}.craft`),
      gzipSync('{"format":"craft-lab run","version":99}'),
    ];
    writeFileSync(path, newer);
    expect(await cli(...grid(file, out))).toMatchObject({ code: 2, stderr: expect.stringMatching(/newer CRAFT Lab/) });
    expect(readFileSync(path)).toEqual(newer);
  });
});

test('one failing run does not lose the others', async () => {
  const file = writeExperiment({ parts: [{ settings: { learningRate: 1e30 } }, { seeds: [0, 1] }] });
  const out = tempFolder();
  const { code, stdout, stderr } = await cli(...grid(file, out, '--threads', '1', '--json'));
  expect(JSON.parse(stdout).runs.map(({ status }) => status)).toEqual(['failed', 'done', 'done']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: small: CRAFT.*rate 1e\+30/m)]);
  expect(await contents(out)).toHaveLength(2);
});

test('a command that is stopped, then killed, goes on to the same predictions', async () => {
  const file = writeExperiment({ settings: { epochs: 40 } });
  const [whole, out] = [tempFolder(), tempFolder()];
  const { runs } = await cliJson(...grid(file, whole, '--threads', '1'));
  const checkpoint = join(out, `${runs[0].key}.checkpoint`);

  const first = start(...grid(file, out));
  await untilExists(checkpoint);
  expect(await first.stop('SIGINT')).toMatchObject({
    signal: 'SIGINT',
    stderr: expect.stringMatching(/Stopped after 0 of 1/),
  });
  expect(readdirSync(out)).toEqual([`${runs[0].key}.checkpoint`]);

  const earlier = readFileSync(checkpoint).length;
  const second = start(...grid(file, out));
  await expect.poll(() => readFileSync(checkpoint).length, { interval: 5, timeout: 60_000 }).toBeGreaterThan(earlier);
  expect(await second.stop('SIGKILL')).toMatchObject({ signal: 'SIGKILL' });

  expect((await cli(...grid(file, out))).stderr).toMatch(/goes on from its checkpoint/);
  expect(await contents(out)).toEqual(await contents(whole));
});

test("a sweep's runs show no test score until they are asked for as runs", async () => {
  const out = tempFolder();
  const [swept] = (await cliJson(...grid(writeExperiment({ purpose: 'sweep' }), out))).runs;
  expect([swept.validation.acc, swept.acc]).toEqual([expect.any(Number), undefined]);
  expect((await bundleAt(swept.file)).purpose).toBe('sweep');
  expect((await cliJson(...grid(writeExperiment(), out))).runs).toMatchObject([
    { status: 'skipped', acc: expect.any(Number) },
  ]);
  expect((await bundleAt(swept.file)).purpose).toBe('run');
});

test('finds the prices under --data, reads them with their options, and checks their hash', async () => {
  const [out, data] = [tempFolder(), dirname(writeExperiment())];
  const withMarket = (market) => {
    const file = writeExperiment({ models: 'momentum', markets: { files: 'small.csv', ...market } });
    rmSync(join(dirname(file), 'small.csv'));
    return grid(file, out);
  };
  const options = { exclude: ['STAY'] };
  await expectRefusal(withMarket({}), /small\.csv: there is no such file/);
  const [{ hash, file }] = (await cliJson(...withMarket({ options }), '--data', data)).runs;
  expect((await bundleAt(file)).run.data.stocks).toBe(6);
  expect(await cliJson(...withMarket({ options, hash }), '--data', data)).toMatchObject({ skipped: 1 });
  await expectRefusal([...withMarket({ hash }), '--data', data], /not those that the experiment was made for/);
});

test('bad flags exit with 2', async () => {
  const file = writeExperiment();
  await expectRefusal(grid(file, tempFolder(), '--shard', '0/3'), /counting from 1/);
  await expectRefusal(grid(file, file), /Cannot make the folder/);
  await expectRefusal(grid(join(dirname(file), 'small.csv'), tempFolder()), /small\.csv is not valid JSON/);
});
