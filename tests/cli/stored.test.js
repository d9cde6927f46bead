// Release 0.1.0 made the grid folder here from invented prices: momentum finished, and CRAFT stopped after an epoch.
// typo.csv has a bad price, which that release used and this one leaves out.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Serializer } from 'node:v8';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readBundle } from '../../src/experiment/bundle.ts';
import { cli, cliJson, flagsOf, tempFolder } from '../support/cli.js';
import { bundleAt, expectRefusal } from './helpers.js';

const STORED = 'tests/fixtures/format-1-more';
const EXPERIMENT = join(STORED, 'experiment.json');
const { settings } = JSON.parse(readFileSync(EXPERIMENT, 'utf8'));
const CLEAN = { bundle: '9f26569d7032dcaa.craft', checkpoint: '4bfc820ea9a2ca3b.checkpoint' };
const TYPO = { bundle: '6859a9387f172015.craft', checkpoint: '40f7780ecd986bc4.checkpoint' };

const copy = (out = tempFolder()) => (cpSync(join(STORED, 'results'), out, { recursive: true }), out);
const grid = (out, ...flags) => cli('grid', EXPERIMENT, '--out', out, '--backend', 'wasm', '--json', ...flags);
const run = (prices, ...flags) => ['run', join(STORED, prices), ...flagsOf({ ...settings, backend: 'wasm' }), ...flags];
const expectUnchanged = (out, name) =>
  expect(readFileSync(join(out, name))).toEqual(readFileSync(join(STORED, 'results', name)));

test('grid skips and resumes what is unchanged, and explains and keeps the rest', async () => {
  const out = copy();
  const { code, stdout, stderr } = await grid(out);
  const { runs } = JSON.parse(stdout);
  expect([code, ...runs.map(({ status }) => status)]).toEqual([0, 'skipped', 'done', 'done', 'done']);
  expect(stderr.match(/^\w+(?=: .*goes on from its checkpoint)/gm)).toEqual(['clean']);
  for (const name of Object.values(TYPO))
    expect(stderr).toMatch(new RegExp(`${name} is left as it is.*earlier method`));
  for (const name of [CLEAN.bundle, ...Object.values(TYPO)]) expectUnchanged(out, name);
  expect(existsSync(join(out, CLEAN.checkpoint))).toBe(false);
});

test('run resumes a checkpoint whose key is unchanged, and refuses one from an earlier method', async () => {
  const out = copy();
  const { stdout, stderr } = await cli(...run('clean.csv', '--checkpoint', join(out, CLEAN.checkpoint), '--json'));
  expect(stderr).toMatch(/goes on from/);
  expect(stderr).not.toMatch(/epoch 1\//);
  const [resumed, unbroken] = [JSON.parse(stdout), await cliJson(...run('clean.csv'))];
  expect(resumed.validationLoss).toBeCloseTo(unbroken.validationLoss, 5);

  await expectRefusal(run('typo.csv', '--checkpoint', join(out, TYPO.checkpoint)), /cannot be resumed.*earlier method/);
  expectUnchanged(out, TYPO.checkpoint);
});

test('a checkpoint of a newer format is named and left alone', async () => {
  const writer = new Serializer();
  writer.writeHeader();
  writer.writeValue({ format: 'craft-lab checkpoint 99' });
  const [out, newer] = [tempFolder(), gzipSync(writer.releaseBuffer())];
  const path = join(out, CLEAN.checkpoint);
  writeFileSync(path, newer);
  await expectRefusal(run('clean.csv', '--checkpoint', path), /format 99, from a newer/);
  expect(await grid(out, '--shard', '2/4')).toMatchObject({ code: 0, stderr: expect.stringMatching(/format 99/) });
  expect(readFileSync(path)).toEqual(newer);
});

test('two commands on one folder both finish', async () => {
  const out = tempFolder();
  for (const { code, stdout, stderr } of await Promise.all([1, 2].map(() => grid(out, '--threads', '1')))) {
    expect([code, stderr]).toEqual([0, expect.not.stringMatching(/Could not write/)]);
    for (const { file } of JSON.parse(stdout).runs) expect((await bundleAt(file)).purpose).toBe('run');
  }
});

test.each(['{},', '[', '0,', '"",', '{"a":'])('a small bundle that repeats %s is refused', async (piece) => {
  const file = new File([gzipSync(`[${piece.repeat(3e6)}`)], 'many.craft');
  await expect(readBundle(file)).rejects.toThrow(/many\.craft unpacks to over 2 million values/);
});

test('an experiment file and a checkpoint of format 2 open', async () => {
  const out = tempFolder();
  const { runs } = await cliJson('grid', 'tests/fixtures/format-2/experiment.json', '--out', out, '--list');
  expect(runs.map(({ key }) => key)).toEqual(['18591ffe180e0f89', 'c6170c99d15f2004']);

  const checkpoint = join(out, 'run.checkpoint');
  cpSync('tests/fixtures/format-2/run.checkpoint', checkpoint);
  const { stdout, stderr } = await cli(...run('clean.csv', '--checkpoint', checkpoint, '--json'));
  expect(stderr).toMatch(/goes on from/);
  expect(JSON.parse(stdout).validationLoss).toBeCloseTo((await cliJson(...run('clean.csv'))).validationLoss, 5);
});
