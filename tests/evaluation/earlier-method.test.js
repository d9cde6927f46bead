import { expect, test } from 'vitest';
import { runExperiment } from '../../src/experiment/run.ts';
import { REGIMES } from '../../src/market/split.ts';
import { DEFAULT_SIMULATION, simulateMarket } from '../../src/market/simulate.ts';
import { studyReport } from '../../src/reporting/study-report.ts';
import { cutMarket } from '../support/markets.js';

test('the Markdown report names a run from an earlier method, and no other', async () => {
  const market = cutMarket(simulateMarket(DEFAULT_SIMULATION), { from: '2022-06-01', keep: (_, stock) => stock < 3 });
  const { testFrom, testTo } = REGIMES.recent;
  const run = await runExperiment(market, { model: 'momentum', testFrom, testTo, validationMonths: 6 });
  expect(studyReport({ runs: [run], sweeps: [] })).not.toContain('earlier method');
  expect(studyReport({ runs: [{ ...run, method: 1 }], sweeps: [] })).toMatch(/^.*Momentum.*from an earlier method/);
});
