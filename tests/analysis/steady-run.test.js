// CRAFT with the steady neighbours as its context.
import { expect, test } from 'vitest';
import { runAudit } from '../../src/analysis/audit.ts';
import { openInside } from '../../src/analysis/inside.ts';
import { keyOfRun } from '../../src/experiment/key.ts';
import { predictNextDay } from '../../src/experiment/next.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { cutMarket, predictionsOf, QUICK } from '../support/markets.js';

// Longer than the days that a next-day prediction keeps.
const market = cutMarket(simulateMarket(), { from: '2022-06-01', to: '2024-03-31', keep: (symbol) => symbol < 'DRG' });
const STEADY = { ...QUICK, epochs: 1, context: 'steady' };
const ON_WASM = { backend: 'wasm' };

test('is another run than the paper’s, and Inside and Next day repeat its predictions', async () => {
  const paper = await runExperiment(market, { ...STEADY, context: 'paper' }, ON_WASM);
  const steady = await runExperiment(market, STEADY, ON_WASM);
  const made = predictionsOf(steady);
  expect(made).not.toEqual(predictionsOf(paper));
  expect(await keyOfRun(steady)).not.toBe(await keyOfRun(paper));

  // The sequence that ends on this day spans two months' neighbours.
  const { stocks } = await predictNextDay(cutMarket(market, { to: '2024-03-01' }), steady, 'wasm');
  expect(stocks).toHaveLength(market.symbols.length);
  for (const { symbol, probability } of stocks) expect(probability).toBeCloseTo(made[`2024-03-04 ${symbol}`], 6);
  const look = await openInside(market, steady.settings, steady.fits[0]);
  expect((await look('BNK2', '2024-03-04')).probability).toBeCloseTo(made['2024-03-04 BNK2'], 6);
});

test('passes the look-ahead audit', async () => {
  expect(await runAudit(market, STEADY, { ...ON_WASM, date: '2024-02-29' })).toMatchObject({ passed: true, before: 0 });
});
