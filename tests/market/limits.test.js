import { gzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { LIMITS, readMarket } from '../../src/market/read/index.ts';
import { file, load, refusal, tar, weekdays } from './helpers.js';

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

  const rows = Buffer.from(`date,close\n${'2024-01-15,1\n'.repeat(20_000)}`);
  test.each([
    ['a.tgz', gzipSync(tar({ 'a.csv': rows }))],
    ['a.csv.gz.gz', gzipSync(gzipSync(rows, { level: 0 }))],
  ])('and by what %s inside it turns out to hold', async (name, inner) => {
    const { bytes } = LIMITS;
    LIMITS.bytes = 100_000;
    const reading = load({ 'a.zip': zipSync({ [name]: inner }) }).finally(() => (LIMITS.bytes = bytes));
    await expect(reading).rejects.toMatchObject({ code: 'over-limit' });
  });

  test('too many stocks, unless they are filtered', async () => {
    const text =
      'date,symbol,close\n' +
      Array.from({ length: LIMITS.stocks + 1 }, (_, stock) => `2024-01-15,S${stock},1`).join('\n');
    await expect(load(text)).rejects.toMatchObject({
      ...refusal(/12,000 stocks/),
      code: 'over-limit',
      options: ['stocks'],
    });
    expect((await load(text, { stocks: ['S7'] })).market.symbols).toEqual(['S7']);
  });

  test('too many days, unless they are filtered', async () => {
    const text = `date,close\n${weekdays('1930-01-01', LIMITS.days + 1).join(',1\n')},1`;
    await expect(load(text)).rejects.toMatchObject({ ...refusal(/20,000 days/), options: ['from', 'to'] });
    expect((await load(text, { from: '2000-01-01' })).report.from).toBe('2000-01-03');
  });

  test('too many stock-days, as soon as they are met', async () => {
    const stocks = Array.from({ length: 9000 }, (_, stock) => `S${stock}`);
    const text = `date,${stocks}\n${weekdays('1950-01-02', 15_000).join(',1\n')},1`;
    await expect(load(text, { wide: true })).rejects.toMatchObject(refusal(/64,000,000 stock-days/));
  });

  test('a line without end', async () => {
    await expect(load('x'.repeat(LIMITS.lineCharacters + 1))).rejects.toMatchObject(refusal(/8,000,000 characters/));
  });
});
