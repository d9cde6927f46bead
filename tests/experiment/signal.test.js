// With default settings, on the default market, whose truth is known.
import { expect, test } from 'vitest';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { findNeighbours } from '../../src/analysis/neighbours/nearest.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { DEFAULT_SETTINGS } from '../../src/experiment/settings.ts';
import { DEFAULT_SIMULATION, FEATURED, simulateMarket } from '../../src/market/simulate.ts';

async function scores(signal) {
  const run = await runExperiment(simulateMarket({ ...DEFAULT_SIMULATION, signal }), {}, { backend: 'wasm' });
  return measure(run.test, PAPER_TRADING);
}

test('CRAFT finds the planted signal', async () => {
  const { acc, mcc, alwaysUpAcc, asr } = await scores(DEFAULT_SIMULATION.signal);
  expect(acc).toBeGreaterThan(Math.max(0.54, alwaysUpAcc + 0.02));
  expect(mcc).toBeGreaterThan(0.1);
  expect(asr).toBeGreaterThan(2);
});

test('CRAFT finds nothing in the random walk', async () => {
  const { acc, mcc, alwaysUpAcc } = await scores(0);
  expect(acc).toBeLessThan(Math.max(alwaysUpAcc, 1 - alwaysUpAcc) + 0.02);
  expect(Math.abs(mcc)).toBeLessThan(0.05);
});

test.each([
  [FEATURED.mover, '2021-12-31', 'MTR'],
  [FEATURED.mover, '2024-12-31', 'CHP'],
  [FEATURED.stayer, '2021-12-31', 'BNK'],
  [FEATURED.stayer, '2024-12-31', 'BNK'],
])('the nearest neighbours of %s on %s are %s stocks', async (symbol, date, prefix) => {
  const { neighbours } = await findNeighbours(simulateMarket(), symbol, date, DEFAULT_SETTINGS, 'wasm');
  expect(neighbours.slice(0, 2).map((neighbour) => neighbour.symbol.slice(0, 3))).toEqual([prefix, prefix]);
});
