import { expect, test } from 'vitest';
import { summariseSweep } from '../../src/analysis/sweep-summary.ts';
import { mean, range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { accuracy, matthews } from '../../src/evaluation/classification.ts';
import { pooled } from '../../src/evaluation/daily.ts';
import { summariseTokens } from '../../src/features/token-summary.ts';
import { History } from '../../src/market/history.ts';
import { sweepSentence, sweepTable } from '../../src/reporting/sweep.ts';
import { marketOf } from '../support/markets.js';

const VALUES = [10, 25, 50, 100, 150, 200];
const DATES = marketOf(range(0, 124).map(() => [1])).dates;

/**
 * A sweep with two seeds, on stocks that move together and rise a little more often than not. A value's calls share a daily shock with
 * those of its other seed, and a share `told(value)` of them is told the outcome.
 */
function sweepOf(seed, told = () => 0) {
  const random = new Random(seed);
  const rises = DATES.map(() => 0.27 + 0.6 * random.uniform()).map((rate) =>
    range(0, 10).map(() => random.uniform() < rate),
  );
  return VALUES.flatMap((value) => {
    const leans = DATES.map(() => 0.3 + 0.4 * random.uniform());
    return [0, 1].map(() => {
      const validationDays = DATES.map((date, day) => {
        const counts = { date, tp: 0, tn: 0, fp: 0, fn: 0 };
        for (const went of rises[day]) {
          const said = random.uniform() < told(value) ? went : random.uniform() < leans[day];
          counts[said ? (went ? 'tp' : 'fp') : went ? 'fn' : 'tn']++;
        }
        return counts;
      });
      const validation = { acc: accuracy(pooled(validationDays)), mcc: matthews(pooled(validationDays)) };
      return { market: 'test', value, run: { validation, validationDays, test: { horizon: 1 } } };
    });
  });
}

const rateOf = (metric, told, found) =>
  mean(range(0, 200).map((seed) => Number(found(summariseSweep(sweepOf(seed, told), metric).luck))));

test.each(['acc', 'mcc'])('on noise, a value is rarely said to beat the trivial %s', (metric) => {
  const rate = rateOf(metric, undefined, (luck) => luck.aboveTrivial.length > 0);
  expect(rate).toBeLessThanOrEqual(0.05);
});

test('when every value has the same skill, one is rarely named', () => {
  const rate = rateOf(
    'acc',
    () => 0.3,
    (luck) => luck.best !== undefined,
  );
  expect(rate).toBeLessThanOrEqual(0.05);
});

test('a planted lead of the stated size is found about 80% of the time', () => {
  const nulls = range(0, 30).map((seed) => summariseSweep(sweepOf(1000 + seed), 'acc'));
  const score = mean(nulls.map(({ trivial, luck }) => trivial.score + luck.detectable));
  const power = rateOf(
    'acc',
    (value) => (value === 50 ? 2 * score - 1 : 0),
    (luck) => luck.aboveTrivial.includes(50),
  );
  expect(power).toBeGreaterThan(0.7);
  expect(power).toBeLessThan(0.92);
});

test('a value that is far ahead is named, and two that tie are not', () => {
  const sentence = (...ahead) =>
    sweepSentence(
      summariseSweep(
        sweepOf(0, (value) => (ahead.includes(value) ? 0.4 : 0)),
        'acc',
      ),
      'k',
      'acc',
    );
  expect(sentence(50)).toMatch(/^k = 50 stands out/);
  expect(sentence(50, 100)).toMatch(/^No value of k stands out.*at k = 50, 100, but/);
  expect(sentence()).toMatch(/^No value of k stands out. None beats.*124 validation days would detect/);
});

test('runs without their validation days still have their scores, and name no value', () => {
  const trials = sweepOf(0).map((trial) => ({ ...trial, run: { ...trial.run, validationDays: undefined } }));
  const summary = summariseSweep(trials, 'acc');
  expect(summary.overall).toEqual(summariseSweep(sweepOf(0), 'acc').overall);
  expect(sweepSentence(summary, 'k', 'acc')).toContain('luck cannot be measured');
  expect(sweepTable(summary, 'k').rows).toHaveLength(VALUES.length);
});

test("a token keeps all of a day's return that it fixes, and none of one that it ignores", () => {
  // Four stocks rise or fall by a tenth on each of two days. The token knows only the first day.
  const closes = [
    [100, 100, 100, 100],
    [110, 110, 90, 90],
    [121, 99, 99, 81],
  ];
  const ids = Int32Array.from([...Array(8).fill(-1), 0, 0, 2, 2]);
  expect(summariseTokens(new History(marketOf(closes)), ids, Int32Array.of(8, 9, 10, 11), 3, 3)).toEqual({
    used: 2,
    effective: expect.closeTo(2, 9),
    kept: [expect.closeTo(1, 5), expect.closeTo(0, 5)],
  });
});
