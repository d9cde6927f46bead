import { gzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readMarket } from '../../src/market/read/index.ts';
import { filesOf, linesOf, load, pricesOf, tar, weekdays } from './helpers.js';

const A = Buffer.from('date,close\n2024-01-15,1.5\n');
const B = Buffer.from('date,close\n2024-01-15,2.5\n');
const FOLDER = {
  'd/A.csv': A,
  'd/sub/B.txt': B,
  'd/.DS_Store': Buffer.alloc(9),
  '__MACOSX/d/._A.csv': Buffer.alloc(9),
};

test.each(
  Object.entries({
    folder: FOLDER,
    gzip: { 'A.csv.gz': gzipSync(A), 'B.csv.gz': gzipSync(B) },
    zip: { 'd.zip': zipSync(FOLDER) },
    'stored zip': { 'd.zip': zipSync(FOLDER, { level: 0 }) },
    'archives in a zip': { 'd.zip': zipSync({ 'A.csv.gz': gzipSync(A), 'inner.zip': zipSync({ 'B.csv': B }) }) },
    'tar.gz': { 'd.tar.gz': gzipSync(tar(FOLDER)) },
    'tar with a long path': { 'd.tar': tar({ [`${'x'.repeat(120)}/A.csv`]: A, './B.csv': B }) },
  }),
)('reads a %s', async (_, input) => expect(await pricesOf(input)).toEqual(['2024-01-15 A 1.5', '2024-01-15 B 2.5']));

test.each([
  [{ 'CHN.csv.gz': gzipSync(A) }, 'CHN'],
  [{ '7203.T.csv': A }, '7203.T'],
  [{ 'tokyo/A.csv': A, 'tokyo/B.csv': B }, 'tokyo'],
  [{ 'A.csv': A, 'B.csv': B }, 'A and 1 more'],
])('names market %#', async (input, name) => expect((await load(input)).market.name).toBe(name));

test('files in a folder that hold no prices are passed over aloud', async () => {
  const { report } = await load({
    'd/A.csv': A,
    'd/B.csv': '',
    'd/names.csv': 'symbol,name\nA,Alder',
    'd/notes.md': '"',
  });
  expect(report.warnings).toEqual(['Passed over 3 files with no table of prices: d/B.csv, d/names.csv, d/notes.md.']);
});

test('a damaged archive is refused, not read in part', async () => {
  const text = Buffer.from(`date,close\n${weekdays('2020-01-01', 500).join(',1\n')},1`);
  const zip = zipSync({ 'A.csv': text });
  const wrongSum = zip.slice();
  wrongSum[Buffer.from(zip).indexOf('PK\x01\x02') + 16] ^= 1;
  for (const packed of [
    gzipSync(text).slice(0, -20),
    zip.slice(0, -30),
    wrongSum,
    tar({ 'A.csv': text }).subarray(0, 2000),
  ]) {
    await expect(load({ archive: packed })).rejects.toThrow(/damaged or cut off/);
  }
});

describe('the end of a tar', () => {
  const whole = tar({ 'A.csv': A, 'empty.bin': Buffer.alloc(200_000), 'B.csv': B });
  const stray = Buffer.alloc(700, 'x');

  test.each([
    ['one block', whole.subarray(0, -512)],
    ['stray bytes', Buffer.concat([whole, stray])],
    ['one block and stray bytes', Buffer.concat([whole.subarray(0, -512), stray])],
  ])('may have %s', async (_, bytes) => {
    for (const input of [{ 'd.tar': bytes }, { 'd.tgz': gzipSync(bytes) }]) {
      expect(await pricesOf(input)).toEqual(['2024-01-15 A 1.5', '2024-01-15 B 2.5']);
    }
  });

  test.each([513, 1024, 1530, 1800, 2048, 100_000])('may not lack %i bytes', async (lost) => {
    await expect(load({ 'd.tar': whole.subarray(0, -lost) })).rejects.toThrow(/damaged or cut off/);
  });

  test("does not hide a fault in the gzip's checksum", async () => {
    const packed = gzipSync(Buffer.concat([whole, Buffer.alloc(1e6)]));
    packed[packed.length - 6] ^= 1;
    await expect(load({ 'd.tgz': packed })).rejects.toThrow(/damaged or cut off/);
  });
});

test('progress rises to 1', async () => {
  const fractions = [];
  const text = `date,close\n${weekdays('1980-01-01', 12_000).join(',1.00000\n')},1`;
  await readMarket(filesOf({ 'A.csv.gz': gzipSync(Buffer.from(text), { level: 0 }) }), {}, (fraction) =>
    fractions.push(fraction),
  );
  expect(fractions.length).toBeGreaterThan(2);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

describe('Qlib', () => {
  const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
  const folder = {
    'q/features/sh600000/close.day.bin': floats(0, 1, NaN, 1.25),
    'q/features/sh600000/factor.day.bin': floats(0, 9, 9, 9),
    'q/features/_qlib_prn/close.day.bin': floats(1, 1, 1.5),
    'q/features/sh000300/close.day.bin': floats(0, 2, 3, 4),
    'q/instruments/all.txt': ['SH600000', 'PRN', 'SH000300']
      .map((each) => `${each}\t2024-01-15\t2024-01-17\n`)
      .join(''),
    'q/instruments/csi300.txt': 'SH600000\t2024-01-15\t2024-01-15\nPRN\t2024-01-16\t2024-01-17\n',
    'q/calendars/day.txt': '2024-01-15\n2024-01-16\n2024-01-17\n',
  };

  test.each([[folder], [{ 'qlib_bin.tar.gz': gzipSync(tar(folder)) }]])(
    'reads closes as they stand %#',
    async (input) => {
      const { market, report } = await load(input, { universe: 'all' });
      expect(linesOf(market)).toEqual([
        '2024-01-16 PRN 1',
        '2024-01-17 PRN 1.5',
        '2024-01-15 SH600000 1',
        '2024-01-17 SH600000 1.25',
      ]);
      expect(report.warnings).toEqual(['Left out as indices: SH000300.']);
    },
  );

  test("takes a universe's members on a date, and an index", async () => {
    const { market } = await load(folder, { universe: 'csi300', membersOn: '2024-01-15', index: 'SH000300' });
    expect(market).toMatchObject({ symbols: ['SH600000'], index: { name: 'SH000300', closes: Float64Array.of(2, 4) } });
  });

  test('marks the days on which each stock is a member', async () => {
    const periods = 'SH600000\t2024-01-15\t2024-01-15\nPRN\t2024-01-16\t2024-01-16\nsh600000\t2024-01-17\t2099-01-01';
    const { market } = await load({ ...folder, 'q/instruments/csi300.txt': periods }, { universe: 'csi300' });
    expect(market.symbols).toEqual(['PRN', 'SH600000']);
    expect([...market.members]).toEqual([0, 1, 1, 0, 0, 1]);
    expect(market.closes.filter(Boolean)).toHaveLength(4);
    expect((await load(folder, { universe: 'all' })).market).not.toHaveProperty('members');
  });

  test.each([false, true])('reads volumes, with bars %s', async (bars) => {
    const input = { ...folder, 'q/features/sh600000/volume.day.bin': floats(0, 5, 0, 0) };
    expect([...(await load(input, { universe: 'all', bars })).market.volumes]).toEqual([NaN, 5, NaN, NaN, NaN, 0]);
  });

  test('asks which universe', () =>
    expect(load(folder)).rejects.toMatchObject({
      message: expect.stringMatching(/all, csi300/),
      options: ['universe'],
    }));

  test.each([
    [Buffer.alloc(7), /multiple of 4/],
    [floats(0.5, 1), /calendar index 0.5/],
    [floats(2, 1, 1), /past the end of the calendar/],
  ])('refuses broken closes %#', async (closes, cause) => {
    await expect(load({ ...folder, 'q/features/sh600000/close.day.bin': closes }, { universe: 'all' })).rejects.toThrow(
      cause,
    );
  });

  test('names a missing calendar', async () => {
    await expect(load({ 'features/a/close.day.bin': floats(0, 1) })).rejects.toThrow(/no calendars\/day.txt/);
  });
});
