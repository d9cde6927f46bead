import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readBundle } from '../../src/experiment/bundle.ts';
import { identifyPrices, keyOf, keyOfRun } from '../../src/experiment/key.ts';
import { earlierMethodNote } from '../../src/experiment/method.ts';
import { predictNextDay } from '../../src/experiment/next.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { REGIMES } from '../../src/market/split.ts';
import { editMarket, QUICK, smallMarket } from '../support/markets.js';

const prices = await identifyPrices(simulateMarket(), true);
const PAPER = { recipe: 'paper' };

// These are the keys that release 0.1.0 gave. Users' grids and saved runs are found by them: never change one.
describe("release 0.1.0's keys", () => {
  test.each([
    ['8f6daf3d9813c470', { model: 'momentum' }],
    ['8321a2518eed5702', PAPER],
    ['9d9293a85ad6bcb8', { ...PAPER, model: 'craft-gc' }],
    ['70bc93bcf4aaeb9f', { ...PAPER, model: 'lstm' }],
    ['cb3ff2c6bcba39b8', { ...PAPER, model: 'master' }],
    [
      'd943b074f718fd86',
      { ...PAPER, model: 'alstm', cell: 'lstm', size: 'upstream', seed: 3, epochs: 2, dropout: 0.25, refitMonths: 3 },
    ],
  ])('%s is still the key of a new run', async (key, settings) =>
    expect(await keyOf(prices, parseSettings(settings))).toBe(key),
  );

  test('a stored run of the fast recipe keeps its key', async () => {
    const settings = parseSettings({ testFrom: '2020-01-01', testTo: '2020-03-31', k: 50, tau: 0.5 });
    expect(await keyOfRun({ data: prices, settings, method: 1 })).toBe('69b1eea27d274dd7');
  });

  test('a bundle of format 1 is of method 1', async () => {
    const { run } = await readBundle(new File([readFileSync('tests/fixtures/format-1/run.craft')], 'run.craft'));
    expect(run.method).toBe(1);
  });
});

describe('prices that need cleaning', () => {
  const settings = parseSettings({ ...QUICK, model: 'reversal', testTo: '2024-03-15' });
  const mistyped = (on) =>
    editMarket(smallMarket(), (close, date, symbol) => (symbol === 'MOVR' && date === on ? 0.01 : close));
  const keysOf = async (market) => {
    const prices = await identifyPrices(market);
    return new Set([await keyOf(prices, settings), await keyOf(prices, settings, 1)]);
  };

  test('give a run another key, unless the fault comes after its test period', async () => {
    expect((await keysOf(mistyped('2024-03-15'))).size).toBe(2);
    expect((await keysOf(mistyped('2024-03-18'))).size).toBe(1);
  });

  test('leave an earlier run predicting what it did, and saying that it is earlier', async () => {
    const market = mistyped('2023-10-10');
    const today = await runExperiment(market, settings, { backend: 'wasm' });
    const earlier = { ...today, method: 1, data: { ...today.data, cleaned: undefined } };
    const newer = editMarket(market, (close, date, symbol) =>
      symbol === 'STAY' && date === '2024-03-29' ? 0.01 : close,
    );
    const [now, then] = [await predictNextDay(newer, today, 'wasm'), await predictNextDay(newer, earlier, 'wasm')];
    expect([now, then].map(({ stocks }) => stocks.find(({ symbol }) => symbol === 'STAY').probability)).toEqual([0, 1]);
    expect([now, then].map(({ notes }) => notes.join().includes('earlier method'))).toEqual([false, true]);
  });
});

test('the recent regime validates on 3 months, and a stored run that took 6 says so', () => {
  const { testFrom, testTo, validationMonths } = REGIMES.recent;
  expect(validationMonths).toBe(3);
  const settings = parseSettings({ model: 'momentum', testFrom, testTo, validationMonths: 6 });
  expect(earlierMethodNote({ method: 1, data: prices, settings })).toContain('6 months');
});
