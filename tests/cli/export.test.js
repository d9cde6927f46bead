import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { cli, cliJson, flagsOf, tempFolder, writePrices } from '../support/cli.js';
import { QUICK, smallMarket } from '../support/markets.js';
import { expectRefusal } from './helpers.js';

const prices = writePrices(smallMarket(), 'returns.csv');
const bundle = join(tempFolder(), 'run.craft');
let trained;

beforeAll(async () => {
  const period = flagsOf({ testFrom: QUICK.testFrom, testTo: QUICK.testTo, validationMonths: 1 });
  trained = await cliJson('run', prices, ...period, '--model', 'momentum', '--rule', 'rank', '--bundle', bundle);
});

test("export follows the bundle's rule, and its predictions score as the run did", async () => {
  const out = join(tempFolder(), 'new', 'tables');
  const { code, stdout } = await cli('export', prices, '--bundle', bundle, '--out', out, '--format', 'parquet');
  expect([code, stdout.trim().split('\n').length]).toEqual([0, readdirSync(out).length]);
  expect(JSON.parse(readFileSync(join(out, 'run.json'))).trading.rule).toBe('rank');
  const scored = await cliJson('score', prices, '--predictions', join(out, 'predictions.parquet'), '--rule', 'rank');
  expect(scored).toMatchObject({ acc: trained.acc, asr: trained.asr });
});

test('the API exports a run, and scores real-valued scores by rank', async () => {
  const { exportRun, loadMarket, predictions, run, score } = await import('../../src/cli/api.ts');
  const market = await loadMarket(prices);
  const made = await run(market, { ...QUICK, model: 'momentum' }, { backend: 'wasm' });
  const paths = await exportRun(market, made, tempFolder(), { rule: 'rank' });
  const returns = readFileSync(
    paths.find((path) => path.endsWith('returns.csv')),
    'utf8',
  );
  expect(returns.trim().split('\n')).toHaveLength(1 + trained.days);
  await expect(exportRun(market, made, tempFolder(), { format: 'xlsx' })).rejects.toThrow(/format.*csv/);

  const rows = predictions(made).map(({ probability, ...row }) => ({ ...row, score: 100 * probability - 70 }));
  expect(score(market, rows)).toMatchObject({ acc: null, brier: null, auc: score(market, made).auc, asr: trained.asr });
  expect(() => score(market, [...rows, { ...rows[0], score: NaN }])).toThrow(/score/);
});

test('export writes nothing if a table would replace an input', async () => {
  await expectRefusal(['export', prices, '--bundle', bundle, '--out', dirname(prices)], /one of the files being read/);
  expect(readdirSync(dirname(prices))).toEqual(['returns.csv']);
});

test("export refuses prices that are not the run's", async () => {
  const out = join(tempFolder(), 'tables');
  await expectRefusal(['export', prices, '--exclude', 'STAY', '--bundle', bundle, '--out', out], /run was made on/);
  expect(existsSync(out)).toBe(false);
});
