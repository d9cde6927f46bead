import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { DEFAULT_SETTINGS } from '../../src/experiment/settings.ts';
import { CLASSICAL } from '../../src/models/classical/classical.model.ts';
import { smoother, SMOOTHERS } from '../../src/models/smoothed/smoothers.ts';
import { Study } from '../../src/models/study.ts';
import { cutMarket, editMarket, marketOf, smallMarket } from '../support/markets.js';

const SPLIT = { first: 0, train: 24, validation: 120, test: 150, end: 200 };
const studyOf = (market, learned) => new Study(market, DEFAULT_SETTINGS, SPLIT, learned);

/** BNK2 lists too late for a fit, CHP2 never moves in training, and STAY is halted there. */
const market = editMarket(smallMarket(), (close, date, symbol) => {
  if ((symbol === 'BNK2' && date < '2023-10-01') || (symbol === 'STAY' && date.startsWith('2023-08'))) return NaN;
  return symbol === 'CHP2' && date < '2023-12-01' ? 7 : close;
});

async function outputOf(name, study) {
  if (name in SMOOTHERS) return SMOOTHERS[name](study);
  const probability = await CLASSICAL[name].fit(study);
  return study.market.closes.map((_, cell) => probability(cell));
}

test.each([...Object.keys(CLASSICAL), ...Object.keys(SMOOTHERS)])('%s reads no later day', async (name) => {
  const whole = await outputOf(name, studyOf(market));
  const property = fc.asyncProperty(fc.integer({ min: SPLIT.validation - 1, max: 210 }), async (day) => {
    const cut = await outputOf(name, studyOf(cutMarket(market, { to: market.dates[day] })));
    expect(cut).toEqual(whole.slice(0, cut.length));
  });
  await fc.assert(property, { seed: 1, numRuns: 4, examples: [[SPLIT.validation - 1]] });
});

test.each(['arma', 'arima-garch', 'arima-lstm', 'kalman-lstm'])(
  '%s names the stocks that it could not fit, and its fits follow their symbols',
  async (name) => {
    const study = studyOf(market);
    const whole = await outputOf(name, study);
    expect(study.notes).toEqual([expect.stringMatching(/no fit for 2 stocks \(BNK2, CHP2\)/)]);
    const restored = studyOf(cutMarket(market, { keep: (symbol) => symbol === 'STAY' }), study.learned);
    expect(await outputOf(name, restored)).toEqual(whole.filter((_, cell) => cell % 7 === 6));
    expect(restored.seconds).toEqual({});
  },
);

test('without a fit, a forecaster calls the sign of the mean training return', async () => {
  const rows = range(0, 130).map((day) => (day < 100 ? [null, null, null] : [day, 500 - day, day < 125 ? null : day]));
  expect([...(await outputOf('arma', studyOf(marketOf(rows)))).slice(-3)]).toEqual([1, 0, 0]);
});

test('momentum looks back 20 days and reversal one, and both say "down" with too little history', async () => {
  const prices = marketOf([10, 13, ...new Array(18).fill(12), 11, 12].map((price) => [price]));
  const calls = async (name) => (await outputOf(name, studyOf(prices))).join('');
  expect(await calls('momentum')).toBe(`${'0'.repeat(20)}10`);
  expect(await calls('reversal')).toBe(`001${'0'.repeat(17)}10`);
});

test('a smoother skips a halt, carries its value over it, and fills nothing before a listing', async () => {
  const smoothed = await SMOOTHERS['ma-lstm'](studyOf(marketOf([[null], [10], [20], [null], [60]])));
  expect([...smoothed]).toEqual([NaN, 10, 15, 15, 30]);
});

test('a smoothed price that is not above 0 gives way to the close', async () => {
  const study = studyOf(marketOf([[10], [4]]));
  expect([...(await smoother((prices) => prices.map((price) => price - 5))(study))]).toEqual([5, 4]);
  expect(study.notes).toEqual([expect.stringMatching(/On 1 stock-day/)]);
});
