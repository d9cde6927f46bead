import { describe, expect, test } from 'vitest';
import { toCsv } from '../../src/common/csv.ts';
import { cleanTable } from '../../src/market/export.ts';
import { readPredictions, summarise } from '../../src/market/read/index.ts';
import { file, load, pricesOf } from './helpers.js';

const WIDE = 'date,A,B,C\n2024-01-15,200,,5\n2024-01-16,202,7,\n2024-01-17,101,7,5\n2024-01-18,102,7,';

test('reports gaps, late listings, early ends and likely splits', async () => {
  const { report } = await load(WIDE);
  expect(report).toMatchObject({ stocks: 3, days: 4, prices: 9, from: '2024-01-15', to: '2024-01-18' });
  expect(report.gaps.first).toEqual([{ symbol: 'C', from: '2024-01-16', to: '2024-01-16', days: 1 }]);
  expect(report.lateListings.first).toEqual([{ symbol: 'B', date: '2024-01-16' }]);
  expect(report.earlyEnds.first).toEqual([{ symbol: 'C', date: '2024-01-17' }]);
  expect(report.warnings).toEqual(['1 possible unadjusted split: A on 2024-01-17 (-50%, like 2-for-1).']);
  expect(summarise(report)[0]).toMatch(/^Read 9 prices of 3 stocks on 4 days/);
});

test('gives each skipped row its line in the file', async () => {
  const lines = [
    'Title',
    '',
    'date,symbol,close,note',
    '2024-02-30,A,1,',
    '2024-01-15,A,1,"two',
    'lines"',
    '2024-01-16,A,null,',
    '2024-01-17,A,0x1F,',
    '2024-01-18,,1,',
    '2024-01-19,A,0,',
    '2024-01-22,A,1',
  ];
  const { report } = await load(lines.join('\r\n'));
  expect(report.skipped.first.map(({ line, reason }) => `${line}: ${reason}`)).toEqual([
    '4: "2024-02-30" is not a date',
    '7: no price',
    '8: "0x1F" is not a number',
    '9: no symbol',
    '10: a price of zero',
    '11: too few cells',
  ]);
});

test('warns of one symbol in two spellings', async () => {
  const { report } = await load('date,symbol,close\n2024-01-15,AAA,1\n2024-01-16,aaa,1');
  expect(report.warnings).toEqual(['Spelled almost alike, but read as different stocks: AAA and aaa.']);
});

test('a symbol cannot give orders to a terminal through the report', async () => {
  const { report } = await load('date,A,\x1b[2JB\n2024-01-15,1,\n2024-01-16,1,1');
  expect(summarise(report)[1]).toBe('1 late listing: \ufffd[2JB on 2024-01-16.');
});

test('a simulated market stays simulated through its clean table and a spreadsheet', async () => {
  const { market } = await load(WIDE);
  const text = [...cleanTable({ ...market, simulated: true })].join('');
  expect(market.simulated).toBe(false);
  for (const saved of [text, `\ufeff${text.replaceAll(',', ';').replaceAll('\n', ';\r\n')}`]) {
    expect((await load(saved)).market).toEqual({ ...market, simulated: true });
  }
});

test('warns once about many files', async () => {
  const text = 'date,close\n2024-01-14T23:00Z,1';
  expect((await load({ 'A.csv': text, 'B.csv': text })).report.warnings).toEqual([
    expect.stringMatching(/^A.csv, B.csv: .*UTC/),
  ]);
});

test('warns of prices that are not daily', async () => {
  const { report } = await load('date,A\n2024-01-01,1\n2024-02-01,1\n2024-03-01,1');
  expect(report.warnings).toEqual([expect.stringMatching(/a week or more apart/)]);
});

describe('filters and side tables', () => {
  test('stocks and dates', async () => {
    const options = { stocks: ['A', 'C', 'Z'], exclude: ['A'], from: '2024-01-16', to: '2024-01-17' };
    expect(await pricesOf(WIDE, options)).toEqual(['2024-01-17 C 5']);
    expect((await load(WIDE, options)).report.warnings).toEqual(['No prices were found for Z.']);
    await expect(load(WIDE, { from: '2025-01-01' })).rejects.toThrow(/after the stock and date filters/);
    await expect(load(WIDE, { to: '1/2/2024' })).rejects.toThrow(/YYYY-MM-DD/);
  });

  test('a symbol that matches no stock is reported, with the likely spelling', async () => {
    const text = 'date,BRK-A,BRK-B,TLT,7203.T\n2024-01-15,1,2,3,4';
    expect((await load(text, { exclude: ['tlt', 'BRK.B', '7203', 'Z', 'BRK-A'] })).report.warnings).toEqual([
      'There is no stock to leave out called tlt, BRK.B, 7203, Z. Did you mean TLT, BRK-B, 7203.T?',
    ]);
    await expect(load(text, { stocks: ['BRK.B'] })).rejects.toThrow(/found for BRK.B. Did you mean BRK-B/);
  });

  test('a stock that is left out cannot spoil the rest', async () => {
    expect(await pricesOf('date,A,B\n2024-01-15,-1,2', { exclude: ['A'] })).toEqual(['2024-01-15 B 2']);
  });

  test('sectors', async () => {
    const { market, report } = await load(WIDE, {
      sectors: file('Symbol;Security;GICS Sector\nC;Cedar;Energy\nA;Alder;Banks'),
    });
    expect(market.sectors).toEqual(['Banks', undefined, 'Energy']);
    expect(report.warnings).toContain('The sector table lacks 1 stock: B.');
    await expect(load(WIDE, { sectors: file('a,b\n1,2') })).rejects.toThrow(/headed symbol and sector/);
  });

  test('an index is put on the calendar of the stocks, and not filled', async () => {
    const { market } = await load(WIDE, { index: file('Date,Close\n2024-01-12,8\n2024-01-16,9', 'SPX.csv') });
    expect(market.index).toEqual({ name: 'SPX', closes: Float64Array.of(NaN, 9, NaN, NaN) });
    await expect(load(WIDE, { index: file(WIDE) })).rejects.toThrow(/an index is one series/);
  });
});

test('a CSV for spreadsheets guards formulas, but not negative numbers', () => {
  expect(
    toCsv(
      ['a', 'b'],
      [
        ['=1+1', -1.5],
        ['@x,"y"', null],
        ['-A', NaN],
      ],
    ),
  ).toBe(`a,b\n'=1+1,-1.5\n"'@x,""y""",\n'-A,\n`);
});

describe('predictions', () => {
  const read = (rows) => readPredictions(file(`date,symbol,probability\n${rows}`));

  test('are read in any dialect', async () => {
    expect(
      (await readPredictions(file("Symbol;Date;Probability\r\n'=B;16.01.2024;0\r\n007;15.01.2024;0,625\r\n"))).rows,
    ).toEqual([
      { date: '2024-01-15', symbol: '007', probability: 0.625 },
      { date: '2024-01-16', symbol: '=B', probability: 0 },
    ]);
  });

  test.each([
    ['2024-01-15,A,55', /line 2: "55" is not a probability/],
    ['2024-01-15,A,', /line 2: "" is not a probability/],
    ['2024-01-15,A,0.5\n2024-01-15,A,0.6', /line 3: duplicate rows conflict/],
    ['2024-01-15,A,0.5\nsoon,A,0.6', /line 3: "soon" is not a date/],
  ])('refuse %j', (rows, cause) => expect(read(rows)).rejects.toThrow(cause));

  test('are not prices', () => expect(readPredictions(file(WIDE))).rejects.toThrow(/date, symbol and probability/));
});
