import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { parquetReadObjects } from 'hyparquet';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { exportedFiles, zipOf } from '../../src/analysis/export/files.ts';
import { groupBy, range, sum } from '../../src/common/arrays.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { readBundle } from '../../src/experiment/bundle.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { readMarket } from '../../src/market/read/index.ts';
import { editMarket, predictionsOf, QUICK, smallMarket } from '../support/markets.js';

const TRADING = { ...PAPER_TRADING, rule: 'rank' };
const market = smallMarket();
market.symbols = market.symbols.with(0, '=1+1');
const train = (settings) => runExperiment(market, { ...QUICK, epochs: 1, ...settings }, { backend: 'wasm' });

/** By name, each table's rows as they come out of the zip. */
async function exported(run, format = 'parquet', prices = market) {
  const zip = await zipOf(await exportedFiles(prices, run, TRADING, format));
  const { 'run.json': about, ...files } = unzipSync(new Uint8Array(await zip.arrayBuffer()));
  const parsers = { timestampFromMilliseconds: (time) => new Date(Number(time)).toISOString().slice(0, 10) };
  const tables = { about: JSON.parse(Buffer.from(about)) };
  for (const [name, bytes] of Object.entries(files)) {
    tables[name.split('.')[0]] =
      format === 'csv'
        ? Papa.parse(String(Buffer.from(bytes)).trim(), { header: true, dynamicTyping: true }).data
        : await parquetReadObjects({ file: bytes.slice().buffer, parsers });
  }
  return tables;
}

const valuesOf = (row, prefix) => range(1, 4).map((number) => row[prefix + number]);
const squaredDistance = (a, b) => sum(a.map((value, at) => (value - b[at]) ** 2));
const closeOf = ({ date, symbol }, shift = 0) =>
  market.closes[(market.dates.indexOf(date) + shift) * market.symbols.length + market.symbols.indexOf(symbol)];

describe('an ensemble that walks forward', async () => {
  const run = await train({ refitMonths: 1, ensemble: 2 });
  const tables = await exported(run);
  const { tokens, codebook, embeddings, contexts, labels, splits, predictions, positions, returns } = tables;
  const centroidOf = ({ step, token }) =>
    valuesOf(
      codebook.find((row) => row.step === step && row.token === token),
      'z',
    );

  test("has the run's predictions, each with its outcome and its own step's token", () => {
    expect(Object.fromEntries(predictions.map((row) => [`${row.date} ${row.symbol}`, row.probability]))).toEqual(
      predictionsOf(run),
    );
    const steps = new Map(tokens.map(({ date, symbol, step }) => [date + symbol, step]));
    expect(steps.size).toBe(tokens.length);
    for (const row of predictions) {
      expect(row.step).toBe(row.date < '2024-03' ? 1 : 2);
      expect(steps.get(row.signal_date + row.symbol)).toBe(row.step);
      const change = closeOf(row) / closeOf(row, -1) - 1;
      expect([row.label, row.outcome]).toEqual(
        Number.isNaN(change) ? [null, null] : [+(change > 0), expect.closeTo(change, 12)],
      );
    }
  });

  test('has the nearest centroid for a token', () => {
    const segmentOf = (row) => [-2, -1, 0].map((shift) => closeOf(row, shift) / closeOf(row, -3) - 1);
    const whole = tokens.filter((row) => !segmentOf(row).some(Number.isNaN));
    expect([whole.length > 1400, codebook.length]).toEqual([true, 2 * QUICK.k]);
    for (const row of whole) {
      const distances = range(0, QUICK.k).map((token) =>
        squaredDistance(segmentOf(row), centroidOf({ ...row, token })),
      );
      expect(distances[row.token]).toBeCloseTo(Math.min(...distances), 7);
    }
  });

  test.each(['2023-10-10', '2024-03-27'])('has contexts that follow from the embeddings and tokens of %s', (date) => {
    const [e, z, g] = [embeddings, tokens, contexts].map((rows) => rows.filter((row) => row.date === date));
    expect([e.length, z.length, g.length]).toEqual([7, 7, 7]);
    const weights = e.map((row) => Math.exp(-squaredDistance(valuesOf(row, 'e'), valuesOf(e[0], 'e'))));
    const mixed = range(0, 3).map(
      (at) => sum(z.map((row, stock) => weights[stock] * centroidOf(row)[at])) / sum(weights),
    );
    expect(valuesOf(g[0], 'g')).toEqual(mixed.map((value) => expect.closeTo(value, 6)));
  });

  test('dates labels and splits by the close before the outcome', () => {
    expect(labels.length).toBeGreaterThan(1200);
    for (const row of labels) expect(row.label).toBe(+(closeOf(row, 1) > closeOf(row)));
    const lastDays = [...groupBy(splits, ({ step, part }) => step + part).values()].map((rows) => rows.at(-1).date);
    expect(lastDays).toEqual(['2023-12-28', '2024-01-30', '2024-02-28', '2024-01-30', '2024-02-28', '2024-03-28']);
  });

  test('has positions that add up to the returns, and those to the backtest', () => {
    const held = groupBy(positions, ({ date }) => date);
    for (const { date, gross } of returns) {
      expect(sum(held.get(date).map((row) => row.weight * row.return))).toBeCloseTo(gross, 12);
    }
    expect(returns.reduce((value, { net }) => value * (1 + net), 1) - 1).toBeCloseTo(
      measure(run.test, TRADING).totalReturn,
      12,
    );
  });

  test('is the same in CSV, where a symbol cannot be a formula', async () => {
    const csv = await exported(run, 'csv');
    expect(csv.about).toMatchObject({ prices: { simulated: true }, trading: TRADING });
    for (const name of Object.keys(tables).slice(1)) {
      const asStored = ([key, value]) => [
        key,
        value === "'=1+1" ? '=1+1' : /^[zeg]\d/.test(key) ? Math.fround(value) : value,
      ];
      expect(csv[name].map((row) => Object.fromEntries(Object.entries(row).map(asStored)))).toEqual(tables[name]);
    }
    expect(csv.tokens[0].symbol).toBe("'=1+1");
  });

  test('refuses other prices', async () => {
    await expect(
      exported(
        run,
        'csv',
        editMarket(market, (close) => 2 * close),
      ),
    ).rejects.toThrow(/prices that the run was made on/);
  });
});

test.each([
  [{ model: 'craft-cc' }, 'embeddings contexts labels splits predictions positions returns'],
  [{ model: 'momentum' }, 'labels splits predictions positions returns'],
  [{ model: 'craft-gc', target: 'volatile', horizon: 5 }, 'tokens codebook labels splits predictions'],
])('%j has only its own tables', async (settings, names) => {
  const files = await exportedFiles(market, await train(settings), TRADING, 'csv');
  expect(files.map(({ name }) => name)).toEqual([...names.split(' ').map((name) => `${name}.csv`), 'run.json']);
});

test('a run of release 0.1.0 is exported on the prices as it saw them, with their typing error', async () => {
  const stored = (path) => new File([readFileSync(`tests/fixtures/format-1-more/${path}`)], path.split('/').at(-1));
  const { run } = await readBundle(stored('results/6859a9387f172015.craft'));
  const { market: prices } = await readMarket([stored('typo.csv')]);
  const { labels, about } = await exported(run, 'parquet', prices);
  expect(Math.max(...labels.map(({ outcome }) => outcome))).toBeGreaterThan(5);
  expect(about.notes[0]).toMatch(/earlier method/);
});
