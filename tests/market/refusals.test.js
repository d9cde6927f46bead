import { gzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { LIMITS, readMarket, readMarketOrAsk } from '../../src/market/read/index.ts';
import { file, filesOf, linesOf, load, weekdays } from './helpers.js';

const bytes = (...values) => Uint8Array.of(...values);
const refusal = (cause) => ({ name: 'InputError', message: expect.stringMatching(cause) });

test.each([
  ['date,close\n2024-01-15 09:30,1\n2024-01-15 09:35,2', /line 3: these are intraday bars/],
  ['<DATE>,<TIME>,<CLOSE>\n20240115,093000,1\n20240115,093500,2', /intraday bars/],
  ['<!DOCTYPE html><html><body>Too many requests', /web page/],
  ['{"error": "Unauthorized"}', /JSON/],
  [{ 'a.pkl': bytes(0x80, 4, 0x95) }, /pickle.*Qlib folder/],
  [{ 'a.xls': bytes(0xd0, 0xcf, 0x11, 0xe0) }, /workbook.*CSV UTF-8/],
  [{ 'a.xlsx': zipSync({ '[Content_Types].xml': bytes(60) }) }, /a.xlsx: this is a workbook/],
  [{ 'folder/a.xlsx': zipSync({ '[Content_Types].xml': bytes(60) }) }, /workbook/],
  [{ 'a.parquet': 'PAR1' }, /Parquet/],
  [{ 'a.csv': Buffer.from('date,close', 'utf16le') }, /UTF-16 without a byte-order mark/],
  ['date,close\n03/11/2024,1\n03/12/2024,1\n13-03-2024,1', /mixed date formats.*line 2.*line 4/],
  ['date,close\n13/03/2024,1\n03/14/2024,1', /mixed date formats/],
  ['date;close\n2024-01-15;1.5\n2024-01-16;1,5', /line 3: "1,5" has a decimal comma/],
  ['date,close\n2024-01-15,1,234.50', /line 2: the row has 3 cells under 2 headings/],
  ['date,symbol,close\n2024-01-15,"A,1\n2024-01-16,A,1', /line 2: a quotation mark is not closed/],
  ['date,close\n2024-01-15,(1.5)', /negative/],
  ['date,close\n', /headings but no rows/],
  ['date,close\nyesterday,1', /"yesterday" is not a date/],
  ['symbol,close\nA,1', /no date column/],
  ['date,close,adj close\n2024-01-15,1,', /no row has a price in adj close/],
  ['date,open,volume\n2024-01-15,1,2', /no price column/],
  ['symbol,2024-01-15,2024-01-16,2024-01-17\nA,1,2,3', /dates run across the top/],
  ['date,open,close\n2024-01-15,1,2\ndate,close,open\n2024-01-16,2,1', /line 3: another table/],
  [{ 'a.csv': 'date,A\n2024-01-15,1', 'b.csv': 'date,A\n2024-01-15,2' }, /a.csv and b.csv: duplicate rows conflict/],
  ['Price,Open,Open\nTicker,A,B\nDate,,\n2024-01-15,1,2', /no price column/],
  ['Price,Close\nTicker,A\nDate,\n2024-01-15,1\nPrice,Close\nTicker,B\nDate,\n2024-01-16,2', /line 6: another table/],
  [`date,close\n15 mar 2024,1\n${'15 xyz 2024,1\n'.repeat(11)}`, /line 3: "15 xyz 2024" is not a date, and 11 rows/],
  ['date,symbol,close\n2024-01-15,,1', /no symbol.*--symbol-column/],
  [{}, /no file to read/],
])('refuses case %#', async (input, cause) => {
  await expect(load(input)).rejects.toMatchObject(refusal(cause));
});

describe('an ambiguity is a question whose choices settle it', () => {
  test.each([
    ['date,A\n01/02/2024,1', '--date-order', { dateOrder: 'mdy' }, ['2024-01-02 A 1']],
    ['date;A\n2024-01-15;1,234', '--decimal', { decimal: 'comma' }, ['2024-01-15 A 1.234']],
    ['date\tA\n2024-01-15\t1.234', '--decimal', { decimal: 'comma' }, ['2024-01-15 A 1234']],
    ['date,A\n2024-01-15T23:00Z,1', '--late-stamps', { lateStamps: 'next-day' }, ['2024-01-16 A 1']],
    ['date,ticker,px,qty\n2024-01-15,A,2,3', '--close-column', { closeColumn: 'px' }, ['2024-01-15 A 2']],
    ['date,close,close\n2024-01-15,2,3', '--close-column', { closeColumn: '3' }, ['2024-01-15 prices 3']],
    ['Date,Close,Close.1\n2024-01-15,2,3', '--close-column', { closeColumn: 'Close.1' }, ['2024-01-15 prices 3']],
    [
      'Päivä;Avaus;Ylin;Alin;Päätös\n15.1.2024;15;16;14;15,5',
      '--close-column',
      { closeColumn: 'Päätös' },
      ['2024-01-15 prices 15.5'],
    ],
    ['2024-01-15,2,3', '--close-column', { closeColumn: '2' }, ['2024-01-15 prices 2']],
    [
      'date,firm,close\n2024-01-15,A,1\n2024-01-15,B,2',
      '--symbol-column',
      { symbolColumn: 'firm' },
      ['2024-01-15 A 1', '2024-01-15 B 2'],
    ],
    ['Date,A,B,LAST\n2024-01-15,1,,3', '--wide', { wide: true }, ['2024-01-15 A 1', '2024-01-15 LAST 3']],
    [
      { 'a.csv': Buffer.from('date,É\n2024-01-15,1', 'latin1') },
      '--encoding',
      { encoding: 'windows-1252' },
      ['2024-01-15 É 1'],
    ],
  ])('case %#', async (input, flag, options, prices) => {
    await expect(load(input)).rejects.toMatchObject(refusal(flag));
    const { question } = structuredClone(await readMarketOrAsk(filesOf(input)));
    expect(question.choices.map((choice) => choice.options)).toContainEqual(options);
    expect(linesOf((await load(input, options)).market)).toEqual(prices);
  });

  test('with the first rows to look at', async () => {
    const { question } = await readMarketOrAsk(filesOf('date,A\n\n01/02/2024,1'));
    expect(question).toMatchObject({
      file: 'prices.csv',
      preview: [
        ['date', 'A'],
        ['01/02/2024', '1'],
      ],
    });
  });
});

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
