import { expect, test } from 'vitest';
import { cleanTable } from '../../src/market/export.ts';
import { file, load } from './helpers.js';

const plain = (bars) => Object.fromEntries(Object.entries(bars).map(([field, values]) => [field, [...values]]));
const barsOf = async (input, options) => plain((await load(input, { bars: true, ...options })).market.bars);

const LONG =
  'date,symbol,open,close,adj close,volume\n2024-01-16,A,6,8,4,30\n2024-01-15,B,3,5,5,0\n2024-01-15,A,2,4,1,10';
const DAYS = '2024-01-15,2,3,4,5,1,5,10,0\n2024-01-16,6,,8,,4,,30,';
const FIELDS = ['Open', 'Close', 'Adj Close', 'Volume'];
const headings = (spell) => FIELDS.flatMap((field) => [spell(field, 'A'), spell(field, 'B')]).join();

test('bars are read only when asked for', async () => {
  const { market } = await load(LONG, { index: 'B' });
  expect(market.bars).toBeUndefined();
  expect(market.index.traded).toBeUndefined();
});

test.each(
  Object.entries({
    long: LONG,
    'a file per stock': {
      'A.csv': 'Date,Open,Close,Adj Close,Volume\n2024-01-16,6,8,4,30',
      'B.csv': 'Date,Open,Close,Volume\n2024-01-15,3,5,0',
      'older/A.csv': 'Date,Open,Close,Adj Close,Volume\n2024-01-15,2,4,1,10',
    },
    'fields over symbols': `Price,${headings((field) => field)}\nTicker,${headings((_, symbol) => symbol)}\n${DAYS}`,
    'symbols over fields': `Ticker,${headings((_, symbol) => symbol)}\nPrice,${headings((field) => field)}\n${DAYS}`,
    'joined headings': `Date,${headings((field, symbol) => `${field}_${symbol}`)}\n${DAYS}`,
  }),
)('%s: prices follow the adjustment of the close, and volumes do not', async (_, input) => {
  expect(await barsOf(input)).toEqual({ open: [0.5, 3, 3, NaN], volume: [10, 0, 30, NaN] });
  for (const bars of [true, false]) expect([...(await load(input, { bars })).market.volumes]).toEqual([10, 0, 30, NaN]);
});

test('the clean table leaves out a repeated close with zero volume', async () => {
  const { market } = await load('date,close,volume\n2024-01-15,2,5\n2024-01-16,2,0.0\n2024-01-17,3, 0\n2024-01-18,3,');
  expect([...market.volumes]).toEqual([5, 0, 0, NaN]);
  expect([...cleanTable(market)].join('')).toBe(
    'date,symbol,close\n2024-01-15,prices,2\n2024-01-17,prices,3\n2024-01-18,prices,3\n',
  );
  expect((await load('date,close\n2024-01-15,2')).market).not.toHaveProperty('volumes');
});

test.each([
  ['date,PERMNO,PRC,OPENPRC,ASKHI,BIDLO,VOL,CFACPR\n2024-01-15,1,-8,6,10,-4,1200000,2'],
  ['ts_code,trade_date,close,open,high,low,vol,amount,adj_factor\nA,20240115,2,1.5,2.5,1,1200000,7,2'],
  ['日期,开盘,收盘,最高,最低,成交量\n2024-01-15,3,4,5,2,120万'],
  ['"Date","Price","Open","High","Low","Vol."\n"01/15/2024","4.00","3.00","5.00","2.00","1.2M"'],
  ['"Datum","Zuletzt","Eröffn.","Hoch","Tief","Vol."\n"15.01.2024","4,00","3,00","5,00","2,00","1.200,0K"'],
  ['Date,Close/Last,Volume,Open,High,Low\n01/15/2024,$4.00,"1,200,000",$3.00,$5.00,$2.00'],
])("vendors' names and spellings %#", async (text) => {
  expect(await barsOf(text)).toEqual({ open: [3], high: [5], low: [2], volume: [1.2e6] });
});

test('a bad cell is missing, and changes nothing else', async () => {
  const cells = ['oops', '-1', '"1,5"', '1e999', '', '2.5'];
  const text = `date,close,vwap,volume\n${cells.map((cell, day) => `2024-01-1${day},1.5,${cell},${cell}`).join('\n')}`;
  const values = [NaN, NaN, NaN, NaN, NaN, 2.5];
  expect(await barsOf(text)).toEqual({ vwap: values, volume: values });
  expect((await load(text, { bars: true })).report).toEqual((await load(text)).report);
});

test('a day without a range keeps none when it is adjusted', async () => {
  expect(await barsOf('date,high,close,adj close\n2024-01-15,49,49,1')).toEqual({ high: [1] });
});

test.each(['date,high,adjClose,adjHigh\n2024-01-15,4,1,2', 'date,close,high,adjClose,adjHigh\n2024-01-15,2,4,1,2'])(
  'a high that comes adjusted too is adjusted once %#',
  async (text) => expect(await barsOf(text)).toEqual({ high: [2] }),
);

test('stocks called LOW and OPEN are not bars', async () => {
  expect(await barsOf('date,AAA,LOW,OPEN\n2024-01-15,1,2,3')).toEqual({});
});

test.each([
  ['date,close,volume,amount\n2024-01-16,9,2,18', [NaN, 18]],
  ['date,close,volume,amount\n2024-01-16,9,2,0', [NaN, 2]],
  ['date,close,volume\n2024-01-16,9,0', undefined],
])('an index has its traded value, failing that its volume %#', async (text, traded) => {
  const { market } = await load(LONG, { bars: true, index: file(text) });
  expect(market.index.traded).toEqual(traded && Float64Array.from(traded));
});

test("each of Qlib's fields has its own first day, and a broken one is missing", async () => {
  const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
  const folder = {
    'calendars/day.txt': '2024-01-15\n2024-01-16',
    'features/a/close.day.bin': floats(0, 1, 2),
    'features/a/vwap.day.bin': floats(1, 2.5),
    'features/a/low.day.bin': floats(7, 1),
    'features/a/factor.day.bin': floats(0, 9, 9),
    'features/sh000300/close.day.bin': floats(0, 3, 4),
    'features/sh000300/amount.day.bin': floats(0, 30, 40),
  };
  const { market } = await load(folder, { bars: true, index: 'SH000300' });
  expect(plain(market.bars)).toEqual({ vwap: [NaN, 2.5] });
  expect([...market.index.traded]).toEqual([30, 40]);
});
