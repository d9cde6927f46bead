import { describe, expect, test } from 'vitest';
import { readMarketOrAsk } from '../../src/market/read/index.ts';
import { filesOf, load, pricesOf } from './helpers.js';

const ONE = ['2024-01-15 AAA 41.2', '2024-01-16 AAA 42.5'];
const TWO = [...ONE, '2024-01-15 BBB 7.5', '2024-01-16 BBB 7.25'];
const PAIRS = '2024-01-15,41.2,7.5,1,1\n2024-01-16,42.5,7.25,1,1';
const BY_STOCK = '2024-01-15,1,41.2,1,7.5\n2024-01-16,1,42.5,1,7.25';

describe('two stocks', () => {
  test.each(
    Object.entries({
      'yfinance, grouped by ticker': `Ticker,AAA,AAA,BBB,BBB\nPrice,Open,Close,Open,Close\nDate,,,,\n${BY_STOCK}`,
      'the same, from an older version': `,AAA,AAA,BBB,BBB\n,Open,Close,Open,Close\nDate,,,,\n${BY_STOCK}`,
      'the same, through merged cells': `,AAA,,BBB,\nDate,Open,Close,Open,Close\n${BY_STOCK}`,
      'yfinance after reset_index': `Date,Close,Close,Open,Open\n,AAA,BBB,AAA,BBB\n${PAIRS}`,
      'yfinance, saved again by pandas': `Price,Close,Close.1,Open,Open.1\nTicker,AAA,BBB,AAA,BBB\nDate,,,,\n${PAIRS}`,
      'the same, with its row counter':
        'Price,Date,Close,Close\nTicker,,AAA,BBB\n0,2024-01-15,41.2,7.5\n1,2024-01-16,42.5,7.25',
      'fields in merged cells': `Price,Close,,Open,\nTicker,AAA,BBB,AAA,BBB\n${PAIRS}`,
      'pandas-datareader': `Attributes,Close,Close,Open,Open\nSymbols,AAA,BBB,AAA,BBB\nDate,,,,\n${PAIRS}`,
      'headings joined by an underscore': `Date,Close_AAA,Close_BBB,Open_AAA,Open_BBB\n${PAIRS}`,
      'headings as tuples': `Date,"('Close', 'AAA')","('Close', 'BBB')","('Low', 'AAA')","('Low', 'BBB')"\n${PAIRS}`,
      quantmod: `Index,AAA.Close,AAA.Adjusted,BBB.Close,BBB.Adjusted\n${BY_STOCK}`,
      'wide, with a row counter': ',Date,AAA,BBB\n0,2024-01-15,41.2,7.5\n1,2024-01-16,42.5,7.25',
      'wide, with units': 'Date,AAA,BBB\n-,USD,USD\n2024-01-15,41.2,7.5\n2024-01-16,42.5,7.25',
      'wide, with remarks': 'Date,AAA,BBB,Remarks\n2024-01-15,41.2,7.5,ok\n2024-01-16,42.5,7.25,',
      'wide, with no date heading': ',AAA,BBB\n2024-01-15,41.2,7.5\n2024-01-16,42.5,7.25',
      'wide, under a Ticker label': 'Ticker,AAA,BBB\nDate,,\n2024-01-15,41.2,7.5\n2024-01-16,42.5,7.25',
      'wide, under titles':
        'Close,,\nAs of,2024-02-01,\nField,Close,\n\nDate,AAA,BBB\n2024-01-15,41.2,7.5\n2024-01-16,42.5,7.25',
    }),
  )('%s', async (_, text) => expect(await pricesOf(text)).toEqual(TWO));
});

describe('a date column per stock', () => {
  const rows = (gap = ',') =>
    [
      ['2024-01-15,41.2', '2024-01-12,7'],
      ['2024-01-16,42.5', '2024-01-15,7.5'],
      [',', '2024-01-16,7.25'],
    ]
      .map((row) => row.join(gap))
      .join('\n');
  const bars = rows(',,').replace(/(?<=-\d\d),|(?<=^),/gm, ',1,');

  test.each(
    Object.entries({
      'symbols as headings': `Date,AAA,Date,BBB\n${rows()}`,
      'saved again by pandas': `Date,AAA,Unnamed: 2,Date.1,BBB\n${rows(',,')}`,
      'dates under other headings': `Date AAA,AAA,Date BBB,BBB\n${rows()}`,
      'dates under no heading': `,AAA,,BBB\n${rows()}`,
      'joined headings': `Date,AAA Close,Date,BBB Close\n${rows()}`,
      'symbols over the dates': `AAA,,BBB,\nDate,Close,Date,Close\n${rows()}`,
      'symbols over the closes': `Prices\n,AAA,,,BBB\nDate,Close,,Date,Close\n${rows(',,')}`,
      'symbols before the headings': `AAA,Date,Close,BBB,Date,Close\n${rows(',,').replace(/^/gm, ',')}`,
      'symbols and no headings': `AAA,,,BBB,\n${rows(',,')}`,
      'several fields': `AAA,,,,BBB,,\nDate,Open,Close,,Date,Open,Close\n${bars}`,
      "Bloomberg's labels": `Security,AAA,,Security,BBB\nStart Date,1/12/2024,,Start Date,1/12/2024\nCurrency,USD,,Currency,GBP\n\nDate,PX_LAST,,Date,PX_LAST\n${rows(',,')}`,
      'Excel day numbers': 'Date,AAA,Date,BBB\n45306,41.2,45303,7\n45307,42.5,45306,7.5\n,,45307,7.25',
      'a first stock that starts lower':
        'Date,AAA,Date,BBB\n,,2024-01-12,7\n2024-01-15,41.2,2024-01-15,7.5\n2024-01-16,42.5,2024-01-16,7.25',
      'dates after the closes':
        'AAA,Date,BBB,Date\n41.2,2024-01-15,7,2024-01-12\n42.5,2024-01-16,7.5,2024-01-15\n,,7.25,2024-01-16',
    }),
  )('%s', async (_, text) => {
    expect(await pricesOf(text)).toEqual(TWO.toSpliced(2, 0, '2024-01-12 BBB 7'));
    expect((await load(text)).report.warnings).toEqual([]);
  });

  test("closes whose dates cannot be read never take another stock's", async () => {
    expect(await pricesOf('Date,AAA,Date,BBB\n2024-01-15,41.2,####,7\n2024-01-16,42.5,,7.5')).toEqual(ONE);
  });
});

describe('an adjusted close beside the raw one', () => {
  const RAW = [24, 24.6, 20.7, 20.9, 21.3];
  const ADJUSTED = [120, 123, 124.2, 125.4, 127.8];
  const table = (heading, values) =>
    `date,close,${heading}\n${RAW.map((close, day) => `2024-01-1${day + 5},${close},${values[day]}`).join('\n')}`;

  test.each([
    'Close (split-adjusted)',
    'Cierre ajustado',
    'Schlusskurs bereinigt',
    '收盘价(后复权)',
    'AdjustmentClose',
  ])('is recognised under %s', async (heading) =>
    expect([...(await load(table(heading, ADJUSTED))).market.closes]).toEqual(ADJUSTED),
  );

  test.each(['PX_ADJ', 'TRI', 'Oikaistu', 'Price'])('is asked about under %s', async (heading) => {
    const text = table(heading, ADJUSTED);
    await expect(load(text)).rejects.toMatchObject({ code: 'ambiguous', options: ['closeColumn'] });
    expect([...(await load(text, { closeColumn: heading })).market.closes]).toEqual(ADJUSTED);
  });

  test('is asked about across files of one day each, and then taken from all', async () => {
    const days = RAW.map((close, day) => [
      `d/${day}.csv`,
      `date,symbol,close,TRI\n2024-01-1${day + 5},A,${close},${ADJUSTED[day]}`,
    ]);
    const input = { ...Object.fromEntries(days), 'd/other.csv': 'date,symbol,close\n2024-01-22,A,130' };
    const { question } = await readMarketOrAsk(filesOf(input));
    for (const options of [question.choices[0].options, { closeColumn: 'TRI' }]) {
      expect([...(await load(input, options)).market.closes]).toEqual([...ADJUSTED, 130]);
    }
  });

  test('is asked about in a table of two levels', async () => {
    const text = table('TRI\nTicker,A,A', ADJUSTED);
    await expect(load(text)).rejects.toThrow(/"TRI" may be the adjusted close/);
  });

  test.each([
    ['Market cap', ADJUSTED],
    ['peTTM', ADJUSTED],
    ['Unadjusted close', ADJUSTED],
    ['adjustflag', [3, 3, 3, 3, 3]],
    ['Adj Open', ADJUSTED],
    ['LTP', [24.1, 24.55, 20.75, 20.8, 21.35]],
    ['Last', [24, 24.6, 20.75, 20.9, 21.3]],
  ])('is not what %s holds', async (heading, values) => {
    expect([...(await load(table(heading, values))).market.closes]).toEqual(RAW);
  });
});

describe('one stock', () => {
  test.each(
    Object.entries({
      'Stooq in bulk': '<TICKER>,<PER>,<DATE>,<TIME>,<CLOSE>\nAAA,D,20240115,000000,41.2\nAAA,D,20240116,000000,42.5',
      'Stooq in Polish': 'Data,Otwarcie,Zamknięcie\n2024-01-15,1,41.2\n2024-01-16,1,42.5',
      Tushare: ',ts_code,trade_date,close,pre_close,adj_factor\n0,AAA,20240116,21.25,9,2\n1,AAA,20240115,41.2,9,1',
      'Baostock, with a halt':
        'date,code,close,tradestatus\n2024-01-15,AAA,41.2,1\n2024-01-16,AAA,42.5,1\n2024-01-17,AAA,42.5,0',
      'a paused flag': 'date,close,paused\n2024-01-15,41.2,0.0\n2024-01-16,42.5,0.0\n2024-01-17,42.5,1.0',
      "CRSP's newer names": 'Ticker,DlyCalDt,DlyPrc,DlyCumFacPr\nAAA,2024-01-15,82.4,2\nAAA,2024-01-16,42.5,1',
      'Investing.com in German':
        '"Datum","Zuletzt","Eröffn."\n"16.01.2024","42,500","1,0"\n"15.01.2024","41,200","1,0"',
      'Alpha Vantage': 'date,4. close,5. adjusted close\n2024-01-15,1,41.2\n2024-01-16,1,42.5',
      "Yahoo's table, copied from its page":
        'Date\tClose Close price adjusted for splits.\tAdj Close Adjusted close price adjusted for splits and dividend ' +
        'and/or capital gain distributions.\nJan 16, 2024\t1\t42.5\nJan 16, 2024\t0.24 Dividend\nJan 15, 2024\t1\t41.2',
      'Investing.com in Dutch': 'Datum;Laatste;Open;Hoog;Laag\n15-01-2024;41,2;1;1;1\n16-01-2024;42,5;1;1;1',
      'a decimal mark shown only by volumes': 'Date,Price,Vol.\n2024-01-15,"41,200","1,2M"\n2024-01-16,"42,500",',
      "CRSP's halts": 'date,PRC,TRDSTAT\n2024-01-15,41.2,A\n2024-01-16,42.5,A\n2024-01-17,42.5,H',
      'German capitals': 'DATUM;ERSTER;TIEF;SCHLUSSKURS\n2024-01-15;1;1;41,2\n2024-01-16;1;1;42,5',
      'units in the heading': 'DATE,CLOSE (USD)\n2024-01-15,41.2\n2024-01-16,42.5',
      'tabs in the headings alone':
        'AAA daily\n  Date\t  Open\t  Close\n2024-01-15,1,41.2\n2024-01-16,1,42.5\nSource: me',
      'commas in the headings alone': 'Date,Open,Close\n15.01.2024;1;41,2\n16.01.2024;1;42,5',
      'spaces in the headings alone': 'Date    Close    Adj Close\n2024-01-15\t1\t41.2\n2024-01-16\t1\t42.5',
      'a date for each field': 'Date,Open,Date,Close\n2024-01-12,1,2024-01-15,41.2\n2024-01-15,1,2024-01-16,42.5',
      'the dates of dividends': 'Date,Paid,Close\n2024-01-15,2024-02-01,41.2\n2024-01-16,2024-02-02,42.5',
      'a bond under the same symbol':
        'SYMBOL, SERIES, DATE1, CLOSE\nAAA, N1, 12-Jan-2024, 999\nAAA, EQ, 15-Jan-2024, 41.2\nAAA, be, 16-Jan-2024, 42.5',
      'a row of units': 'Date,Close,Volume\n,USD,shares\n2024-01-15,41.2,1\n2024-01-16,42.5,1',
      'titles, a hint and a footer':
        'sep=;\nPrices, daily\nAAA, Inc.\n\nDate;Close\n2024-01-15;41,2\n;\n2024-01-16;42,5\nSource: me',
      'more commas than tabs':
        'Prices, daily, adjusted, in USD\nDate\tClose\nMon, Jan 15, 2024\t41,2\nTue, Jan 16, 2024\t42,5',
      'padding before quotes': 'date , symbol , close\n2024-01-15, "AAA", 41.2\n 2024-01-16 , AAA , 42.5 ',
      "Excel's text wrapper": 'date,symbol,close\n2024-01-15,="AAA",41.2\n2024-01-16,"=""AAA""",42.5',
      'joined files': 'date,close\n2024-01-15,41.2\ndate,close\n2024-01-16,42.5',
      'carriage returns alone': 'date|close\r2024-01-15|41.2\r2024-01-16|42.5\r',
      'trailing blanks left off': 'date,close,note\n2024-01-15,41.2\n2024-01-16,42.5',
    }),
  )('%s', async (_, text) => expect(await pricesOf({ 'AAA.csv': text })).toEqual(ONE));

  test('a symbol above the fields beats the file name', async () => {
    expect(await pricesOf(',AAA,AAA\nDate,Open,Close\n2024-01-15,1,41.2\n2024-01-16,1,42.5')).toEqual(ONE);
  });
});

test.each([
  'Price,Adj Close,Close,Close,Close\nTicker,BAD,AAA,BAD,BBB\nDate,,,,\n2024-01-15,,41.2,,7.5\n2024-01-16,,42.5,,7.25',
  ',AAA,BAD,BAD,BBB\n,Close,Close,Adj Close,Close\nDate,,,,\n2024-01-15,41.2,,,7.5\n2024-01-16,42.5,,,7.25',
])('a ticker that yfinance failed to get costs only itself %#', async (text) => {
  expect(await pricesOf(text)).toEqual(TWO);
  expect((await load(text)).report).toMatchObject({
    files: [{ source: 'Close' }],
    warnings: ['prices.csv: no prices for BAD.'],
  });
});

test("Investing.com's file names give the stock in other languages too", async () => {
  expect(await pricesOf({ 'AAA - Données Historiques.csv': 'Date,Dernier\n2024-01-15,1' })).toEqual([
    '2024-01-15 AAA 1',
  ]);
});

test('the comma in a date is no delimiter, even with commas on every line', async () => {
  expect(await pricesOf('Date;A,B\nJan 15, 2024;1,23,456.5\nJan 16, 2024;1,23,457.5')).toEqual([
    '2024-01-15 A,B 123456.5',
    '2024-01-16 A,B 123457.5',
  ]);
});

test('a stock called NAME or VOL is still a stock', async () => {
  expect((await load('Date,AAA,NAME,VOL\n2024-01-15,1.5,2.5,3.5')).market.symbols).toEqual(['AAA', 'NAME', 'VOL']);
});

describe('dates', () => {
  test.each([
    '2024/1/15',
    '20240115',
    '2024年1月15日',
    '2024. 1. 15.',
    '15.01.2024',
    '15/1/2024',
    '1/15/24',
    '15-Jan-24',
    '15JAN2024',
    'Jan 15, 2024',
    'Monday, January 15th, 2024',
    '15 janv. 2024',
    '15. Januar 2024',
    '15 de enero de 2024',
    '2024-Jan-15',
    '15 января 2024 г.',
    '15-sty-24',
    '15 Ocak 2024',
    '2024/1/15 星期一',
    '2024年1月15日 月曜日',
    '2024-01-15 오전 12:00:00',
    '15.1.2024 0.00',
    '15/1/2567',
    '45306',
    '1705276800',
    '1705276800000',
    '2024-01-15T00:00:00.000Z',
    '2024-01-15 00:00:00+09:00',
    '1/15/2024 4:00:00 PM',
    '2024-01-15 23:00:00-05:00',
    '2024-01-15 05:00:00+00:00',
    '2024-01-14 15:00:00+00:00',
  ])('%s', async (date) => {
    expect((await load(`date,close\n"${date}",1`)).market.dates).toEqual(['2024-01-15']);
  });

  test('Finnish November is not March', async () => {
    expect((await load('date,close\n15. marraskuuta 2024,1')).market.dates).toEqual(['2024-11-15']);
  });

  test('a closing time in UTC stays on its day', async () => {
    const { market } = await load('date,close\n2024-01-11T21:00Z,1\n2024-01-12T21:00Z,1');
    expect(market.dates).toEqual(['2024-01-11', '2024-01-12']);
  });

  test('exchanges east and west of UTC share a calendar', async () => {
    expect(await pricesOf('date,A,B\n2024-01-14 23:00:00+00:00,1,\n2024-01-15 05:00:00+00:00,,2')).toEqual([
      '2024-01-15 A 1',
      '2024-01-15 B 2',
    ]);
  });

  test('the last of many rows can settle the order', async () => {
    const rows = Array.from({ length: 9000 }, (_, stock) => `01/02/2024,S${stock},1\n`).join('');
    expect((await load(`date,symbol,close\n${rows}13/02/2024,S0,1`)).market.dates).toEqual([
      '2024-02-01',
      '2024-02-13',
    ]);
  });

  test.each(['15/01/24 16/01/24 17/01/24', '24/01/15 24/01/16 24/01/17'])(
    '%s is three days, not years',
    async (dates) => {
      const { market } = await load(`date,close\n${dates.replaceAll(' ', ',1\n')},1`);
      expect(market.dates).toEqual(['2024-01-15', '2024-01-16', '2024-01-17']);
    },
  );
});

test.each([
  '1234.5',
  '1,234.50',
  '1.234,50',
  '1 234,5',
  '1\u202f234,5',
  "1'234.5",
  '$1,234.5',
  '1.234,50 €',
  'HK$ 1234.5',
  '1234.5 USD',
  '1.2345E+03',
  '+1234.5',
  '１２３４.５',
])('the number %s', async (close) =>
  expect(await pricesOf({ 'A.csv': `date;close\n2024-01-15;${close}` })).toEqual(['2024-01-15 A 1234.5']),
);

test('characters and line endings survive the edges of chunks', async () => {
  const bytes = Buffer.from('\ufeff日期,代码,收盘\r\n2024-01-15,平安,1\r\n2024-01-16,平安,x\r\n');
  const { market, report } = await load({ 'a.csv': new Blob([...bytes].map((byte) => Uint8Array.of(byte))) });
  expect(market.symbols).toEqual(['平安']);
  expect(report.skipped.first).toMatchObject([{ line: 3 }]);
});
