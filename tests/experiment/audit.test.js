import { expect, test } from 'vitest';
import { bendAfter, runAudit } from '../../src/analysis/audit.ts';
import { QUICK, smallMarket } from '../support/markets.js';

const market = smallMarket(0);
const audit = (settings, options) => runAudit(market, { ...QUICK, ...settings }, { backend: 'wasm', ...options });

test.each(['craft', 'kalman-lstm', 'arma'])('%s passes, and moves from the first bent close on', async (model) => {
  const { days, ...result } = await audit({ model, epochs: 1 }, { date: '2024-02-18' });
  expect(result).toMatchObject({ passed: true, before: 0, date: '2024-02-16', honestAcc: null });
  expect([days[0].date, days.find(({ change }) => change).date]).toEqual(['2024-01-31', '2024-02-19']);
});

test('the leaky smoother fails on the two days that it reads ahead, and seems to predict a random walk', async () => {
  const passes = new Set();
  const options = { leaky: true, date: '2024-02-21', onProgress: (_, pass) => passes.add(pass) };
  const { passed, days, acc, honestAcc } = await audit({ batchDays: 4, epochs: 3 }, options);
  expect([passed, days.find(({ change }) => change).date]).toEqual([false, '2024-02-20']);
  expect(acc).toBeGreaterThan(honestAcc + 0.05);
  expect([...passes]).toEqual(['original', 'bent', 'honest']);
});

test('bending reaches the bars and the index, and only after the day', () => {
  const index = {
    name: 'I',
    closes: Float64Array.from(market.dates, () => 5),
    traded: Float64Array.from(market.dates, () => 2),
  };
  const gridsOf = ({ closes, bars, index }) => [closes, bars.volume, index.closes, index.traded];
  const full = { ...market, bars: { volume: market.closes }, index };
  gridsOf(bendAfter(full, 100)).forEach((bent, grid) => {
    const [original, width] = [gridsOf(full)[grid], bent.length / market.dates.length];
    expect([...bent].map((value, cell) => value !== original[cell] && value > 0)).toEqual(
      [...original].map((value, cell) => cell >= 101 * width && value > 0),
    );
  });
});

test.each([
  [{}, '2024-01-31', /Choose a day from 2024-02-01 to 2024-03-27/],
  [{}, '2024-03-28', /Choose a day from/],
  [{}, '2024-02-30', /date must be a date/],
  [{ testTo: '2024-02-02' }, undefined, /at least three trading days/],
])('refuses %j on %s', (settings, date, message) => expect(audit(settings, { date })).rejects.toThrow(message));
