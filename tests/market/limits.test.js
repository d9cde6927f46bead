import { gzipSync as deflate } from 'node:zlib';
import { gzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { LIMITS, readMarket } from '../../src/market/read/index.ts';
import { skimmed } from '../../src/market/read/skim.ts';
import { file, load, refusal, weekdays } from './helpers.js';

const bytes = (...values) => Uint8Array.of(...values);

describe('limits', () => {
  const withSize = (packed, at, size) => {
    new DataView(packed.buffer).setUint32(at, size, true);
    return packed;
  };

  test('a file that is too large is not opened', async () => {
    await expect(readMarket([{ name: 'a.csv', size: LIMITS.bytes + 1 }])).rejects.toMatchObject(
      refusal(/limit of 2 GB/),
    );
  });

  test('an archive is refused by the size that it states', async () => {
    const zip = zipSync({ 'a.csv': bytes(1) });
    const gzip = gzipSync(new Uint8Array(3e6), { level: 0 });
    const directory = Buffer.from(zip).indexOf('PK\x01\x02');
    for (const packed of [withSize(zip, directory + 24, 2.5e9), withSize(gzip, gzip.length - 4, 2.5e9)]) {
      await expect(readMarket([file(packed)])).rejects.toMatchObject(refusal(/limit of 2 GB, unpacked/));
    }
  });

  test('too many stocks, unless they are filtered', async () => {
    const text =
      'date,symbol,close\n' +
      Array.from({ length: LIMITS.stocks + 1 }, (_, stock) => `2024-01-15,S${stock},1`).join('\n');
    await expect(load(text)).rejects.toMatchObject(refusal(/12,000 stocks.*--stocks/));
    expect((await load(text, { stocks: ['S7'] })).market.symbols).toEqual(['S7']);
  });

  test('too many days, unless they are filtered', async () => {
    const text = `date,close\n${weekdays('1930-01-01', LIMITS.days + 1).join(',1\n')},1`;
    await expect(load(text)).rejects.toMatchObject(refusal(/20,000 days.*--from/));
    expect((await load(text, { from: '2000-01-01' })).report.from).toBe('2000-01-03');
  });

  test('a line without end', async () => {
    await expect(load('x'.repeat(LIMITS.lineCharacters + 1))).rejects.toMatchObject(refusal(/8,000,000 characters/));
  });
});

describe('a large input past a limit is refused near its start', () => {
  const days = weekdays('1994-01-03', 7500);
  const filler = 'x'.repeat(180);
  const byStock = (stocks, ending = '\n') => [
    `date,symbol,close,about${ending}`,
    ...range(0, stocks).map((stock) =>
      days
        .slice(0, 40)
        .map((day) => `${day},S${stock},1,${filler}${ending}`)
        .join(''),
    ),
  ];
  const wide = (stocks, cell) => [
    `date,${range(0, stocks).map((stock) => `S${stock}`)}\n`,
    ...days.map((day) => `${day},${cell}${','.repeat(stocks - 1)}\n`),
  ];
  const folder = (stocks, nameOf, symbolOf) =>
    range(0, stocks).map((at) => file(`date,symbol,close\n${days[at % 2]},${symbolOf(at)},1`, `all/${nameOf(at)}.csv`));

  test.each([
    ['sorted by stock', () => [new File(byStock(13_000), 'a.csv')], /12,000 stocks/],
    [
      'with CRLF, packed',
      () => [file(deflate(byStock(13_000, '\r\n').join(''), { level: 0 }), 'a.gz')],
      /12,000 stocks/,
    ],
    ['wide', () => [new File(wide(9000, '"1,234.5"'), 'a.csv')], /64,000,000 stock-days/],
    [
      'a file per stock',
      () =>
        folder(
          12_001,
          (at) => `s${at}.us`,
          (at) => `S${at}.US`,
        ),
      /12,000 stocks/,
    ],
  ])('%s', { timeout: 30_000 }, async (_, make, cause) => {
    let reached = 0;
    await expect(readMarket(make(), {}, (fraction) => (reached = fraction))).rejects.toMatchObject(refusal(cause));
    expect(reached).toBeLessThan(0.2);
  });

  test('but one at the limit is read whole, though its start suggests more', { timeout: 30_000 }, async () => {
    const { report } = await readMarket([new File(byStock(12_000), 'a.csv')]);
    expect(report).toMatchObject({ stocks: 12_000, days: 40, prices: 480_000 });
  });

  test('and files count as stocks only if they are named after them', { timeout: 30_000 }, async () => {
    const { market } = await readMarket(
      folder(
        12_001,
        (at) => `part${at}`,
        (at) => `S${at % 7000}`,
      ),
    );
    expect(market.symbols).toHaveLength(7000);
  });

  test.each([7, 1000, 65_536])('a skim keeps only real lines, from pieces of %i characters', async (size) => {
    const lines = range(0, 20_000).map((at) => `${days[at % 7500]},S${at},${at}.5`);
    const text = `${lines.join('\n')}\n`;
    async function* pieces() {
      for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
    }
    let kept = '';
    for await (const piece of skimmed(pieces())) kept += piece;
    const sample = kept.trimEnd().split('\n');
    const all = new Set(lines);
    expect(sample.filter((line) => !all.has(line))).toEqual([]);
    expect(sample.slice(0, 20)).toEqual(lines.slice(0, 20));
    expect(sample.length / (text.length / 2000)).toBeCloseTo(1, 0);
  });
});
