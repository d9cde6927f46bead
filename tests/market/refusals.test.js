import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readMarketOrAsk } from '../../src/market/read/index.ts';
import { filesOf, linesOf, load, refusal, weekdays } from './helpers.js';

const bytes = (...values) => Uint8Array.of(...values);

test.each([
  ['date,close\n2024-01-15 09:30,1\n2024-01-15 09:35,2', /line 3: these are intraday bars/],
  ['date,close\n2024-01-16 14:30:00+00:00,1\n2024-01-16 15:30:00+00:00,2', /line 3: these are intraday bars/],
  ['date,A,B\n01/02/2024 09:30Z,1,2\n01/02/2024 10:30Z,2,2', /intraday bars/],
  ['Date,Close,Date,Close\n2024-01-15,1,2024-01-16,2', /side by side. Write each symbol in a row above/],
  ['Ticker,Date,Close,Ticker,Date,Close\nA,2024-01-15,1,B,2024-01-16,2', /side by side/],
  ['date,symbol,Class,close\n2024-01-15,X,A,1\n2024-01-15,X,B,2', /"Class" is "A" in one and "B" in the other/],
  [{ 'a\x1b[2J\x9b.csv': 'date,\x9bopen,volume\n2024-01-15,1,2' }, /^a\ufffd\[2J\ufffd.csv: \P{Cc}+$/u],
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
  ['date,symbol,close\n2024-01-15,,1', /no symbol.*name another column/],
  [{}, /no file to read/],
])('refuses case %#', async (input, cause) => {
  await expect(load(input)).rejects.toMatchObject(refusal(cause));
});

describe('an ambiguity is a question whose choices settle it', () => {
  test.each([
    ['date,A\n01/02/2024,1', { dateOrder: 'mdy' }, ['2024-01-02 A 1']],
    ['date;A\n2024-01-15;1,234', { decimal: 'comma' }, ['2024-01-15 A 1.234']],
    ['date\tA\n2024-01-15\t1.234', { decimal: 'comma' }, ['2024-01-15 A 1234']],
    ['date,A\n2024-01-15T23:00Z,1', { lateStamps: 'next-day' }, ['2024-01-16 A 1']],
    ['date,ticker,px,qty\n2024-01-15,A,2,3', { closeColumn: 'px' }, ['2024-01-15 A 2']],
    ['date,close,close\n2024-01-15,2,3', { closeColumn: '3' }, ['2024-01-15 prices 3']],
    ['Date,Close,Close.1\n2024-01-15,2,3', { closeColumn: 'Close.1' }, ['2024-01-15 prices 3']],
    ['Päivä;Avaus;Ylin;Alin;Päätös\n15.1.2024;15;16;14;15,5', { closeColumn: 'Päätös' }, ['2024-01-15 prices 15.5']],
    ['2024-01-15,2,3', { closeColumn: '2' }, ['2024-01-15 prices 2']],
    ['date,firm,close\n2024-01-15,A,1\n2024-01-15,B,2', { symbolColumn: 'firm' }, ['2024-01-15 A 1', '2024-01-15 B 2']],
    ['date,firm,close\n2024-01-15,A,1\n2024-01-16,B,1', { symbolColumn: 'firm' }, ['2024-01-15 A 1', '2024-01-16 B 1']],
    [
      'date,firm,close\n2024-01-15,FB,1\n2024-01-16,META,2',

      { oneStock: true },
      ['2024-01-15 prices 1', '2024-01-16 prices 2'],
    ],
    ['Date,A,B,LAST\n2024-01-15,1,,3', { wide: true }, ['2024-01-15 A 1', '2024-01-15 LAST 3']],
    [{ 'a.csv': Buffer.from('date,É\n2024-01-15,1', 'latin1') }, { encoding: 'windows-1252' }, ['2024-01-15 É 1']],
  ])('case %#', async (input, options, prices) => {
    await expect(load(input)).rejects.toMatchObject({
      ...refusal(/./),
      code: 'ambiguous',
      options: expect.arrayContaining(Object.keys(options)),
    });
    const { question } = structuredClone(await readMarketOrAsk(filesOf(input)));
    const answered = { answers: { [question.file]: options } };
    expect(question.choices.map((choice) => choice.options)).toContainEqual(answered);
    expect(linesOf((await load(input, answered)).market)).toEqual(prices);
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

describe('a column with an unknown heading, where no day comes twice', () => {
  const days = weekdays('2024-01-01', 600);
  const table = (heading, label, price = () => 10) =>
    `date,${heading},close\n${days.map((day, at) => `${day},${label(at, day)},${price(at)}`).join('\n')}`;

  test.each([
    ['names, one after the other', table('Firma', (at) => (at < 500 ? 'Apple' : 'Tesla'))],
    ['numbers, one after the other', table('gvkey', (at) => (at < 300 ? '001690' : '184996'))],
    ['many short histories', table('id', (at) => 10_000 + Math.floor(at / 3))],
    ['tickers by turns', table('wertpapier', (at) => ['SAP', 'BMW'][at % 2])],
    [
      'names by turns',
      table(
        'firm',
        (at) => ['Apple', 'Tesla'][at % 2],
        (at) => [190, 250][at % 2],
      ),
    ],
    ['under no heading', table('', (at) => (at < 9 ? 'A' : 'B'))],
  ])('is asked about if it holds %s', async (_, text) => {
    await expect(load(text)).rejects.toMatchObject({
      ...refusal(/may be different stocks/),
      options: ['symbolColumn', 'oneStock'],
    });
    const { question } = await readMarketOrAsk(filesOf(text));
    expect((await load(text, question.choices[0].options)).market.symbols.length).toBeGreaterThan(1);
  });

  test.each([
    ['one name', table('firm', () => 'Apple')],
    ['weekdays', table('Wochentag', (at) => ['Mo', 'Di', 'Mi', 'Do', 'Fr'][at % 5])],
    ['years', table('Year', (_, day) => day.slice(0, 4))],
    ['volumes', table('Umsatz', (at) => 100_000 + 37 * at)],
    ['row numbers', table('', (at) => at)],
    ['changes', table('Var.', (at) => `${at % 7}.5%`)],
    ['flags', table('Repaired?', (at) => (at < 50 ? 'True' : 'False'))],
    ['a few remarks', table('Anlass', (at) => (at % 60 ? '' : `Q${at / 60}`))],
    ['headlines', table('headline', (at) => `Story ${at}`)],
  ])('is passed over if it holds %s', async (_, text) => {
    expect((await load(text)).report).toMatchObject({ stocks: 1, days: 600 });
  });
});
