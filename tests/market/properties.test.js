import fc from 'fast-check';
import { gzipSync, zipSync } from 'fflate';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cleanTable } from '../../src/market/export.ts';
import { INPUTS, linesOf, load, pricesOf, sample, tar, weekdays } from './helpers.js';

const SYMBOLS = [
  'AAA',
  'NA',
  'TRUE',
  '005930',
  '7203.T',
  'BRK-B',
  'M&M.NS',
  '平安',
  'A,B',
  'A;B',
  'A"B',
  '<img src=x onerror=f()>',
];
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const DATE_STYLES = [
  (y, m, d) => `${y}-${m}-${d}`,
  (y, m, d) => `${y}${m}${d}`,
  (y, m, d) => `${+m}/${+d}/${y}`,
  (y, m, d) => `${d}.${m}.${y}`,
  (y, m, d) => `${d}/${m}/${y.slice(2)}`,
  (y, m, d) => `${MONTHS[m - 1]} ${+d}, ${y}`,
  (y, m, d) => `${y}-${m}-${d} 00:00:00+09:00`,
  (y, m, d) => new Date(`${y}-${m}-${d}T00:00+08:00`).toISOString(),
];

/** The first stock always trades, so that fifteen days show the date order and the weekdays. */
const markets = fc
  .record({
    symbols: fc.uniqueArray(fc.constantFrom(...SYMBOLS), { minLength: 1, maxLength: 4 }),
    start: fc.date({ min: new Date('1990-01-01'), max: new Date('2030-01-01'), noInvalidDate: true }),
    cents: fc.array(fc.integer({ min: 1, max: 500_000_000 }), { minLength: 60, maxLength: 60 }),
  })
  .map(({ symbols, start, cents }) => ({
    symbols,
    dates: weekdays(start, 15),
    close: (day, stock) => (stock && cents[4 * day + stock] % 5 === 0 ? undefined : cents[4 * day + stock] / 100),
  }));

const dialects = fc.record({
  shape: fc.constantFrom('long', 'wide', 'stacked', 'files'),
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  date: fc.constantFrom(...DATE_STYLES),
  locale: fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN'),
  useGrouping: fc.boolean(),
  missing: fc.constantFrom('', 'NA', 'null', '#N/A'),
  title: fc.constantFrom([], [['Daily prices, adjusted'], []], [['Exported', '2031-01-01']]),
  heading: fc.constantFrom(
    String,
    (text) => text.toUpperCase(),
    (text) => ` ${text.toLowerCase()} `,
  ),
  quoteAll: fc.boolean(),
  newestFirst: fc.boolean(),
  encode: fc.constantFrom(
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  ),
  pack: fc.constantFrom(
    (files) => files,
    (files) => ({ 'a.zip': zipSync(files) }),
    (files) => ({ 'a.tgz': gzipSync(tar(files)) }),
  ),
});

function write({ symbols, dates, close }, dialect) {
  const { delimiter, heading } = dialect;
  const format = new Intl.NumberFormat(dialect.locale, { minimumFractionDigits: 2, useGrouping: dialect.useGrouping });
  const days = dialect.newestFirst ? [...dates.keys()].reverse() : [...dates.keys()];
  const date = (day) => dialect.date(...dates[day].split('-'));
  const price = (day, stock) => (close(day, stock) ? format.format(close(day, stock)) : dialect.missing);
  const prices = (day) => symbols.map((_, stock) => price(day, stock));
  const each = (cell) => symbols.map(() => cell);
  const tables = {
    long: () => ({
      'p.csv': [
        ['Symbol', 'Date', 'Close', 'Volume'].map(heading),
        ...days.flatMap((day) => symbols.map((symbol, stock) => [symbol, date(day), price(day, stock), '100'])),
      ],
    }),
    wide: () => ({ 'p.csv': [[heading('Date'), ...symbols], ...days.map((day) => [date(day), ...prices(day)])] }),
    stacked: () => ({
      'p.csv': [
        ['Price', ...each('Close'), ...each('Adj Close')].map(heading),
        ['Ticker', ...symbols, ...symbols],
        ...days.map((day) => [date(day), ...each('1'), ...prices(day)]),
      ],
    }),
    files: () =>
      Object.fromEntries(
        symbols.map((symbol, stock) => [
          `${symbol}.csv`,
          [['Date', 'Close'].map(heading), ...days.map((day) => [date(day), price(day, stock)])],
        ]),
      ),
  }[dialect.shape]();
  const cell = (text) =>
    dialect.quoteAll || text.includes(delimiter) || text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
  const text = (rows) => [...dialect.title, ...rows].map((row) => row.map(cell).join(delimiter)).join(dialect.newline);
  return dialect.pack(
    Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, dialect.encode(text(rows))])),
  );
}

test('a random market in a random dialect reads back', () =>
  fc.assert(
    fc.asyncProperty(markets, dialects, async (market, dialect) => {
      const { symbols, dates, close } = market;
      const expected = symbols.flatMap((symbol, stock) =>
        dates.flatMap((date, day) => (close(day, stock) ? `${date} ${symbol} ${close(day, stock)}` : [])),
      );
      expect((await pricesOf(write(market, dialect))).sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 500 },
  ));

test('plain digits are rounded exactly as Number rounds them', async () => {
  const digits = fc.stringMatching(/^\d{0,9}[1-9]\.\d{0,14}$/);
  const cells = fc.sample(digits, { seed: 4, numRuns: 3000 });
  const rows = weekdays('2000-01-03', cells.length).map((date, day) => `${date},${cells[day]}`);
  expect([...(await load(`date,close\n${rows.join('\n')}`)).market.closes]).toEqual(cells.map(Number));
});

test('the clean table reads back to the very same symbols', () => {
  const symbols = fc
    .string({ unit: fc.constantFrom(...`=+-@'",;| A1.\n<`), minLength: 1 })
    .filter((text) => text === text.trim());
  return fc.assert(
    fc.asyncProperty(fc.uniqueArray(symbols, { minLength: 1 }), async (list) => {
      const market = {
        dates: ['2024-01-15'],
        symbols: list.sort(),
        closes: Float64Array.from(list, (_, stock) => 1.125 + stock),
      };
      expect(await pricesOf([...cleanTable(market)].join(''))).toEqual(linesOf(market));
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('a mangled file gives a clean market or a clear refusal', () => {
  const texts = readdirSync(INPUTS).flatMap((name) => Object.values(sample(name)));
  const packed = texts
    .slice(0, 4)
    .flatMap((text) => [gzipSync(text), zipSync({ 'a.csv': text }), tar({ 'a.csv': text })]);
  const junk = fc.oneof(
    fc.constantFrom(
      '',
      '"',
      ',',
      ';',
      '\n',
      '\r',
      '-',
      '.',
      '/',
      '0',
      '1e999',
      'Close',
      'Date',
      '\n\n,,\n',
      '__proto__',
    ),
    fc.uint8Array({ maxLength: 4 }),
  );
  const edits = fc.array(fc.record({ at: fc.nat(), drop: fc.constantFrom(0, 1, 1, 4, 40, 1e6), junk }), {
    minLength: 1,
    maxLength: 4,
  });
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...texts, ...packed), edits, fc.boolean(), async (original, changes, bars) => {
      const bytes = changes.reduce((whole, { at, drop, junk }) => {
        const start = at % (whole.length + 1);
        return Buffer.concat([whole.subarray(0, start), Buffer.from(junk), whole.subarray(start + drop)]);
      }, original);
      const { market, error } = await load({ 'a.csv': bytes }, { bars }).catch((error) => ({ error }));
      if (error) {
        if (error.name !== 'InputError') throw error;
        expect(error.message).toMatch(/^(a\.csv|There is no file).*\.$/s);
        expect(error.message).not.toMatch(/undefined|\[object/);
        return;
      }
      expect(market.dates).toEqual(
        [...new Set(market.dates)].sort().filter((date) => new Date(date).toISOString().startsWith(date)),
      );
      expect(market.symbols).toEqual([...new Set(market.symbols)].sort().filter(Boolean));
      expect(market.closes.length).toBe(market.dates.length * market.symbols.length);
      expect(market.closes.some((close) => close > 0)).toBe(true);
      expect(market.closes.some((close) => close <= 0 || close === Infinity)).toBe(false);
      for (const values of Object.values(market.bars ?? {})) {
        expect(values.length).toBe(market.closes.length);
        expect(
          values.every((value, at) => Number.isNaN(value) || (value >= 0 && value < Infinity && market.closes[at] > 0)),
        ).toBe(true);
      }
    }),
    { seed: 3, numRuns: 2000 },
  );
});
