import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync, strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS, readMarketOrAsk, readPredictions } from '../../src/market/read/index.ts';
import { file, filesOf, load, pricesOf, refusal } from './helpers.js';

const FOLDER = new URL('../fixtures/oracles/typed-files/', import.meta.url);
const bytesOf = (name) => readFileSync(new URL(name, FOLDER));
const only = (name) => ({ [name]: bytesOf(name) });
const expected = await pricesOf(only('expected.csv'));

afterEach(() => vi.unstubAllEnvs());

const PARQUET =
  'long categorical indexed int96 unnamed-index seoul new-york-evening offset download download-reset decimal';
const WORKBOOKS = 'titled 1904 iso-dates merged download sheet-per-stock';

test.each([
  ...PARQUET.split(' ').map((name) => `${name}.parquet`),
  ...WORKBOOKS.split(' ').map((name) => `${name}.xlsx`),
])('%s holds the same prices as the CSV, whatever the time zone and the decimal mark', async (name) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(expected).toHaveLength(5);
  expect(await pricesOf(only(name))).toEqual(expected);
  expect(await pricesOf(only(name), { decimal: 'comma', dateOrder: 'dmy' })).toEqual(expected);
});

test.each(['download.parquet', 'download.xlsx'])('%s has bars, and is read in folders and archives', async (name) => {
  const { market } = await load(only(name), { bars: true });
  expect(market.name).toBe('download');
  expect(market.bars.open).toEqual(market.closes.map((close) => close / 2));
  const bytes = bytesOf(name);
  for (const input of [
    { [`d/${name}`]: bytes },
    { 'd.zip': zipSync({ [name]: bytes }) },
    { 'd.gz': gzipSync(bytes) },
  ]) {
    expect(await pricesOf(input)).toEqual(expected);
  }
});

test('a partitioned folder has its symbols in its paths', async () => {
  const parts = readdirSync(new URL('partitioned', FOLDER)).map((part) => only(`partitioned/${part}/part-0.parquet`));
  expect(await pricesOf(Object.assign({}, ...parts))).toEqual(expected);
});

test("LibreOffice's spelling of the 1904 system", async () => {
  const parts = unzipSync(bytesOf('1904.xlsx'));
  const xml = strFromU8(parts['xl/workbook.xml']).replace('date1904="1"', 'date1904="true"');
  expect(xml).toContain('"true"');
  expect(await pricesOf({ 'a.xlsx': zipSync({ ...parts, 'xl/workbook.xml': strToU8(xml) }) })).toEqual(expected);
});

describe('several sheets', () => {
  test('with no table are passed over aloud', async () => {
    expect((await load(only('sheet-per-stock.xlsx'))).report.warnings).toContain(
      'sheet-per-stock.xlsx: passed over 2 sheets with no table: Notes, Sectors.',
    );
  });

  test('of years are one stock', async () => {
    expect((await load(only('KOSPI.xlsx'))).report).toMatchObject({ stocks: 1, days: 6 });
  });

  test('that conflict are asked about', async () => {
    const input = only('sheet-per-field.xlsx');
    await expect(load(input)).rejects.toMatchObject({ ...refusal(/The sheets are Open, Close/), options: ['sheet'] });
    const { question } = await readMarketOrAsk(filesOf(input));
    expect(await pricesOf(input, question.choices[1].options)).toEqual(expected);
    expect(await pricesOf(input, { sheet: 'Close' })).toEqual(expected);
    await expect(load(input, { sheet: 'Clsoe' })).rejects.toThrow(/no sheet "Clsoe"/);
  });
});

test.each([
  ['sectors.parquet', 'KOSPI.parquet', 'scores.parquet'],
  ['sheet-per-stock.xlsx', 'KOSPI.xlsx', 'scores.xlsx'],
])('sectors, an index and predictions from %s, %s and %s', async (...names) => {
  const [sectors, index, scores] = names.map((name) => file(bytesOf(name), name));
  const { market } = await load(only('expected.csv'), { sectors, index });
  expect(market.sectors).toEqual(['Chips', 'Banks']);
  expect(market.index).toEqual({ name: 'KOSPI', closes: Float64Array.of(1.234, 1.235, 1.236) });
  const { rows, isDatedBySignal } = await readPredictions(scores);
  expect([rows.length, isDatedBySignal]).toEqual([5, true]);
  expect(rows[0]).toEqual({ date: '2024-01-02', symbol: '005930', score: expect.closeTo(-18.766, 12) });
});

describe('is refused', () => {
  test.each(['long.parquet', 'titled.xlsx'])('%s, cut off', async (name) => {
    await expect(load({ [name]: bytesOf(name).subarray(0, -40) })).rejects.toMatchObject(refusal(/damaged/));
  });

  test('a workbook with a stray cell far away', async () => {
    await expect(load(only('stray-cell.xlsx'))).rejects.toMatchObject({ code: 'over-limit' });
  });

  test('a small file that unpacks to more than the limit', async () => {
    const { bytes } = LIMITS;
    onTestFinished(() => (LIMITS.bytes = bytes));
    LIMITS.bytes = 12_000;
    const repeated = (name, value) => ({ name, data: Array(5000).fill(value) });
    const parquet = parquetWriteBuffer({ columnData: [repeated('date', '2024-01-02'), repeated('close', 1.5)] });
    for (const input of [{ 'a.parquet': parquet }, only('titled.xlsx')]) {
      expect(Object.values(input)[0].byteLength).toBeLessThan(LIMITS.bytes / 2);
      await expect(load(input)).rejects.toMatchObject({ code: 'over-limit' });
    }
  });
});
