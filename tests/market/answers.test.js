import { describe, expect, test } from 'vitest';
import { readMarketOrAsk, readPredictions } from '../../src/market/read/index.ts';
import { file, filesOf, linesOf, load, pricesOf, tar } from './helpers.js';

const YAHOO = 'Date,Open,Close,Adj Close,Volume\n2024-01-10,1,2,3,100';

/** Answers each question in turn with the choice whose label matches, as the page does. */
async function answering(input, ...labels) {
  let options = {};
  for (const label of labels) {
    const { question } = structuredClone(await readMarketOrAsk(filesOf(input), options));
    options = { ...options, ...question.choices.find((choice) => label.test(choice.label)).options };
  }
  return linesOf((await load(input, options)).market);
}

describe.each([
  ['a column number', YAHOO, '2024-01-10,10.5,1000', { closeColumn: '2' }, /Column 2/, 'ZZZ 10.5'],
  ['a heading', YAHOO, 'Date,Settle,Volume\n2024-01-10,7,1', { closeColumn: 'Settle' }, /Settle/, 'ZZZ 7'],
  ['wide', YAHOO, 'Date,X,Y,LAST\n2024-01-10,,,7', { wide: true }, /Every column/, 'LAST 7'],
  [
    'decimal',
    'Date,Close\n2024-01-10,3.000',
    'Date;Close\n2024-01-10;1,234',
    { decimal: 'comma' },
    /comma/,
    'ZZZ 1.234',
  ],
  [
    'date order',
    'Date,Close\n24/01/10,3\n24/01/11,\n24/01/12,',
    'Date,Close\n10/01/2024,7',
    { dateOrder: 'dmy' },
    /day-first/,
    'ZZZ 7',
  ],
  [
    'encoding',
    'Date,Clôture\n2024-01-10,3',
    Buffer.from('Date,Clôture\n2024-01-10,7', 'latin1'),
    { encoding: 'latin1' },
    /Western/,
    'ZZZ 7',
  ],
  [
    'late times',
    'Date,Close\n2024-01-10T21:00Z,3\n2024-01-12T21:00Z,',
    'Date,Close\n2024-01-09T23:00Z,7',
    { lateStamps: 'next-day' },
    /01-10/,
    'ZZZ 7',
  ],
  [
    'symbols',
    YAHOO,
    'Date,firm,Close\n2024-01-10,X,7\n2024-01-10,Y,8',
    { symbolColumn: 'firm', exclude: ['Y'] },
    undefined,
    'X 7',
  ],
  ['dates', YAHOO, 'when,Close\n45301,7', { dateColumn: 'when' }, undefined, 'ZZZ 7'],
])('%s settles only the file that leaves it open', (_, clear, open, options, label, price) => {
  const input = { 'AAA.csv': clear, 'ZZZ.csv': open };
  const prices = ['2024-01-10 AAA 3', `2024-01-10 ${price}`];

  test('as an option', async () => {
    expect(await pricesOf(input, options)).toEqual(prices);
    expect(await pricesOf({ 'a.tar': tar({ 'ZZZ.csv': open, 'AAA.csv': clear }) }, options)).toEqual(prices);
  });

  if (label) test('as an answer', async () => expect(await answering(input, label)).toEqual(prices));
});

test('an option that no file needs applies to all', async () => {
  const input = { 'd/A.csv': YAHOO, 'd/B.csv': YAHOO.replace(',3,', ',-3,'), 'd/names.csv': 'a,b' };
  const { market } = await load(input, { closeColumn: 'Close', index: file(YAHOO) });
  expect([...market.closes, ...market.index.closes]).toEqual([2, 2, 3]);
  await expect(load(input, { closeColumn: 'Clsoe' })).rejects.toThrow(/no price column "Clsoe"/);
});

test('options that release 0.1.0 stored can still apply to every file', async () => {
  const input = { 'A.csv': YAHOO, 'Z.csv': '2024-01-10,10.5,1000' };
  expect(await pricesOf(input, { closeColumn: '2', forEveryFile: true })).toEqual([
    '2024-01-10 A 1',
    '2024-01-10 Z 10.5',
  ]);
});

test('a named heading settles the files that have it and no known one', async () => {
  const input = { 'a.csv': 'Date,Settle\n2024-01-10,1', 'b.csv': 'Date,Settle,Volume\n2024-01-10,2,1', 'c.csv': YAHOO };
  expect([...(await load(input, { closeColumn: 'Settle' })).market.closes]).toEqual([1, 2, 3]);
});

test("a file's fault is not hidden by another file's option", async () => {
  const input = { 'A.csv': YAHOO.replace(',3,', ',-3,'), 'Z.csv': '2024-01-10,10.5,1000' };
  await expect(load(input, { closeColumn: '2' })).rejects.toThrow(/A.csv.*negative/);
});

describe('files that leave one question open', () => {
  const input = { 'A.csv': 'Date,Close\n02/05/2024,1', 'B.csv': 'Date,Close\n05/02/2024,2' };

  test('may each have their own answer', async () => {
    expect(await answering(input, /day-first/, /month-first/)).toEqual(['2024-05-02 A 1', '2024-05-02 B 2']);
  });

  test('or one for all', async () => {
    expect(await answering(input, /day-first.*all 2 files/)).toEqual(['2024-05-02 A 1', '2024-02-05 B 2']);
  });

  test('are asked once about the same headings', async () => {
    const folder = Array.from({ length: 50 }, (_, at) => [`d/${at}.csv`, 'Date,Settle,Volume\n2024-01-10,7,1']);
    expect(await answering(Object.fromEntries(folder), /Settle/)).toHaveLength(50);
  });
});

test("the prices' encoding leaves sectors and predictions alone", async () => {
  const options = { encoding: 'latin1', sectors: file('symbol,sector\nÉ,Énergie') };
  const { market } = await load({ 'a.csv': Buffer.from('Date,É\n2024-01-10,1', 'latin1') }, options);
  expect(market.sectors).toEqual(['Énergie']);
  expect(await readPredictions(file('date,symbol,p\n2024-01-10,É,1'), options)).toMatchObject({
    rows: [{ symbol: 'É' }],
  });
});
