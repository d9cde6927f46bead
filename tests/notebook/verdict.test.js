import { expect, test } from 'vitest';
import { verdictOf } from '../../src/reporting/verdict.ts';

/** 10,000 invented moves, up and down by turns. The calls are "up", but for the first `right` falls and `wrong` rises. */
function forecastWith({ right = 0, wrong = 0 }) {
  const cells = (value) => Float64Array.from({ length: 10_000 }, (_, cell) => value(cell));
  const everywhere = new Uint8Array(10_000).fill(1);
  return {
    dates: Array.from({ length: 100 }, (_, day) => new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10)),
    symbols: Array.from({ length: 100 }, (_, stock) => `S${stock}`),
    target: 'up',
    horizon: 1,
    labels: Int8Array.from(cells((cell) => 1 - (cell % 2))),
    returns: cells((cell) => (cell % 2 ? -0.01 : 0.01)),
    probabilities: cells((cell) => (cell < 2 * (cell % 2 ? right : wrong) ? 0.45 : 0.55)),
    tradable: everywhere,
    active: everywhere,
  };
}

test.each([
  [{}, 'It is exactly as accurate'],
  [{ right: 2 }, 'It is under 0.1 points more accurate'],
  [{ wrong: 2 }, 'It is under 0.1 points less accurate'],
  [{ right: 150 }, 'It is 1.5 points more accurate'],
])('the gap to always-up of %o is put as "%s"', (calls, words) => {
  expect(verdictOf(forecastWith(calls))).toContain(words);
});

test('a null result says what it could have seen, even for a constant answer', () => {
  // A coin's accuracy on 10,000 calls has a standard error of 0.5 points, and 20 blocks need (2.093 + 0.861) × 1.05 of them.
  expect(verdictOf(forecastWith({}))).toContain(
    'half the time, the smallest edge that 100 days of 100 stocks would detect is 1.6 points of accuracy, 80% of the time at the 5% level',
  );
  expect(verdictOf(forecastWith({ right: 4000 }))).not.toContain('smallest edge');
});
