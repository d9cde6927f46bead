import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson, flagsOf, tempFolder, writePrices } from '../support/cli.js';
import { QUICK, smallMarket } from '../support/markets.js';

const folder = tempFolder();
const prices = writePrices(smallMarket(), 'prices.csv', folder);
const TARGET = ['--target', 'volatile', '--horizon', '5'];
const { testFrom, testTo, validationMonths } = QUICK;
const FLAGS = [...flagsOf({ testFrom, testTo, validationMonths }), ...TARGET];

test('run, score, compare, audit and grid agree on a target', async () => {
  const [predictions, experiment] = ['p.csv', 'experiment.json'].map((name) => join(folder, name));
  const run = await cliJson('run', prices, ...FLAGS, '--model', 'har', '--predictions', predictions);
  const { acc, auc, meanRankIc, baselineAcc } = run;
  for (const score of [acc, auc, meanRankIc, baselineAcc]) expect(score).toBeTypeOf('number');
  expect(run).toMatchObject({ target: 'volatile', horizon: 5, asr: null, rmdd: null, rankRule: null });

  const regimes = [{ testFrom, testTo, validationMonths }];
  const settings = { target: 'volatile', horizon: 5 };
  writeFileSync(experiment, JSON.stringify({ version: 2, markets: ['prices.csv'], regimes, models: 'har', settings }));
  const [scored, compared, audited, grid] = await Promise.all([
    cliJson('score', prices, ...TARGET, '--predictions', predictions),
    cliJson('compare', prices, ...FLAGS, '--models', 'har'),
    cliJson('audit', prices, ...FLAGS, '--model', 'har'),
    cliJson('grid', experiment, '--out', join(folder, 'results'), '--threads', '1'),
  ]);
  for (const result of [scored, audited, grid.runs[0]])
    expect(result).toMatchObject({ acc, auc, meanRankIc, baselineAcc });
  expect(compared.rows[0]).toMatchObject({ auc, meanRankIc, baselineAcc });
});

test('a rule with no answer for the target is bad input', async () => {
  const { code, stderr } = await cli('run', prices, ...FLAGS, '--model', 'momentum');
  expect([code, stderr]).toEqual([2, expect.stringContaining('Change --model or --target')]);
});
