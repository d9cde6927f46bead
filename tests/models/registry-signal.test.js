import { expect, test } from 'vitest';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { cutMarket, QUICK } from '../support/markets.js';
import { LEARNED } from './registry.js';

/** One stock from each sector, with a strong weekly reversal. */
const market = cutMarket(simulateMarket({ seed: 1, signal: 1.5 }), {
  from: '2022-01-01',
  to: '2024-06-30',
  keep: (symbol) => symbol.endsWith('5'),
});
const SETTINGS = { ...QUICK, k: 30, w: 6, d: 16, testTo: '2024-06-30', epochs: 2, batchDays: 4 };

// Over some 640 calls, guessing gives an MCC of 0 ± 0.04.
test.each(LEARNED)('%s finds a planted signal with the fast recipe', async (model) => {
  const run = await runExperiment(market, { ...SETTINGS, model }, { backend: 'wasm' });
  const { acc, mcc, alwaysUpAcc } = measure(run.test, PAPER_TRADING);
  expect(mcc).toBeGreaterThan(0.2);
  expect(acc).toBeGreaterThan(Math.max(alwaysUpAcc, 1 - alwaysUpAcc) + 0.05);
});
