import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean, range, sum } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { bootstrapIntervals, differenceTest, lossDifferences, skillTest } from '../../src/evaluation/bootstrap.ts';
import { confusionOf } from '../../src/evaluation/classification.ts';
import { figuresOf } from '../../src/evaluation/daily.ts';
import { deflate, deflatedSharpe } from '../../src/evaluation/deflated-sharpe.ts';
import { simulateFalseAlarms } from '../../src/evaluation/false-alarms.ts';
import { upperQuantile, upperTail } from '../../src/evaluation/normal.ts';
import { scoreProbabilities } from '../../src/evaluation/scores.ts';
import {
  dieboldMariano,
  holm,
  jobsonKorkie,
  neweyWestLag,
  pesaranTimmermann,
} from '../../src/evaluation/significance.ts';
import stats from '../fixtures/oracles/stats.json';

const near = (value) => (value === null ? null : expect.closeTo(value, 8));
const result = (statistic, p) => (statistic === null ? null : { statistic: near(statistic), p: near(p) });
const countsOf = (actual, said) => confusionOf([...actual].map((bit, i) => ({ wentUp: +bit, saidUp: +said[i] })));

test.each(stats.dieboldMariano.cases)('Diebold–Mariano matches statsmodels: $name', (known) => {
  const [a, b] = [known.predictedA, known.predictedB].map((said) =>
    known.actual.map((day, t) => countsOf(day, said[t])),
  );
  const differences = lossDifferences(a, b);
  expect(mean(differences)).toEqual(near(known.meanDifference));
  expect(dieboldMariano(differences)).toEqual(result(known.statistic, known.pTwoSided));
});

test.each(stats.dieboldMariano.lags)('$days days take $lag lags', ({ days, lag }) =>
  expect(neweyWestLag(days)).toBe(lag),
);

test.each(stats.pesaranTimmermann.cases)('Pesaran–Timmermann matches statsmodels: $name', (known) => {
  expect(pesaranTimmermann(countsOf(known.actual, known.predicted))).toEqual(result(known.statistic, known.pOneSided));
});

test.each(stats.jobsonKorkie.cases)('Jobson–Korkie matches its formula: $name', ({ returnsA, returnsB, ...known }) => {
  expect(jobsonKorkie(returnsA, returnsB)).toEqual(result(known.statistic, known.pTwoSided));
  expect([returnsA, returnsA.map(() => 0)].map((other) => jobsonKorkie(returnsA, other))).toEqual([null, null]);
});

test.each(stats.multiplicity.cases)('Holm matches statsmodels: case %#', (known) => {
  expect(holm([null, ...known.p])).toEqual([null, ...known.holm].map(near));
});

test.each(stats.deflatedSharpe.cases)('the deflated Sharpe ratio matches its formula: $name', (known) => {
  const { returns, trialSharpes, trials, trialVariance, benchmark, psr, dsr } = known;
  const found = returns ? deflatedSharpe(returns, trialSharpes) : deflate(known, trials, trialVariance);
  expect(found).toEqual({ trials, benchmark: near(benchmark), psr: near(psr), dsr: near(dsr) });
});

test('Brier, AUC and rank IC match scikit-learn and SciPy', () => {
  const { probability, returns, brier, auc, dailyRankIc, meanRankIc } = stats.scores;
  const forecast = {
    dates: returns.map(String),
    symbols: returns[0].map(String),
    probabilities: Float64Array.from(probability.flat()),
    outcomes: Float64Array.from(returns.flat()),
    labels: Int8Array.from(returns.flat(), (change) => Number(change > 0)),
  };
  expect(scoreProbabilities(forecast)).toEqual({
    brier: near(brier),
    auc: near(auc),
    dailyRankIc: dailyRankIc.map(near),
    meanRankIc: near(meanRankIc),
  });
});

test('the normal quantile undoes the tail', () => {
  const property = fc.property(fc.double({ min: -4, max: 30, noNaN: true }), (z) => {
    expect(upperQuantile(upperTail(z))).toBeCloseTo(z, 9);
  });
  fc.assert(property, { seed: 1, examples: [[3], [2.999999999]] });
});

describe('the day-block bootstrap', () => {
  /** Ten stocks, each called rightly with a given chance, and returns with a daily Sharpe ratio of 0.1. */
  function daysWith(chance, seed, length = 120) {
    const random = new Random(seed);
    return range(0, length).map(() => {
      const calls = range(0, 10).map((stock) => ({
        wentUp: stock < 5,
        saidUp: stock < 5 === random.uniform() < chance,
      }));
      return { ...confusionOf(calls), net: 0.001 + 0.01 * random.normal(), periodsAYear: 252 };
    });
  }

  test('covers the truth about 95% of the time', () => {
    const intervals = range(0, 200).map((seed) => bootstrapIntervals([daysWith(0.6, seed)], { seed, resamples: 200 }));
    for (const [figure, truth] of Object.entries({ acc: 0.6, mcc: 0.2, asr: 0.1 * Math.sqrt(252) })) {
      const covered = mean(intervals.map(({ [figure]: [low, high] }) => Number(low <= truth && truth <= high)));
      expect(Math.abs(covered - 0.95), figure).toBeLessThan(0.045);
    }
  });

  test('repeats under a seed, and is no narrower for a seed that is given twice', () => {
    const days = daysWith(0.6, 1);
    const intervals = bootstrapIntervals([days]);
    expect(bootstrapIntervals([days, days])).toEqual(intervals);
    expect(bootstrapIntervals([days], { seed: 1 })).not.toEqual(intervals);
    expect(figuresOf(days).rmdd).toSatisfy((rmdd) => intervals.rmdd[0] < rmdd && rmdd < intervals.rmdd[1]);
  });

  test('finds real skill and a real difference', () => {
    const [good, poor] = [daysWith(0.6, 1), daysWith(0.4, 2)];
    expect(skillTest(good).p).toBeLessThan(0.01);
    expect(skillTest(poor).p).toBeGreaterThan(0.99);
    expect(differenceTest(lossDifferences(good, poor))).toSatisfy(({ statistic, p }) => statistic < 0 && p < 0.01);
  });

  test('widens with the horizon, when outcomes overlap', () => {
    const random = new Random(1);
    const shocks = range(0, 220).map(() => random.normal());
    const overlapping = range(0, 200).map((day) => 2 + sum(shocks.slice(day, day + 20)));
    const size = ({ statistic }) => Math.abs(statistic);
    expect(size(differenceTest(overlapping, { overlap: 20 }))).toBeLessThan(0.9 * size(differenceTest(overlapping)));
    expect(size(dieboldMariano(overlapping, 20))).toBeLessThan(0.9 * size(dieboldMariano(overlapping)));
  });

  test('has no answer for a few days, calls that are all one way, or no trades', () => {
    const short = daysWith(0.6, 1, 19);
    expect([skillTest(short), bootstrapIntervals([short]).acc]).toEqual([null, null]);
    const allUp = range(0, 50).map((day) => ({ tp: day % 7, fp: 7 - (day % 7), tn: 0, fn: 0, net: 0 }));
    expect([skillTest(allUp), bootstrapIntervals([allUp]).asr]).toEqual([null, null]);
  });

  test.each(['reversal', 'unrelated'])(
    'keeps its false alarms near 5%% on correlated random walks with %s calls, and the pooled test does not',
    (calls) => {
      const { rates, error } = simulateFalseAlarms({ calls });
      expect(Math.abs(rates.bootstrapSkill - 0.05)).toBeLessThan(3 * error);
      expect(Math.abs(rates.bootstrapDifference - 0.05)).toBeLessThan(3 * error);
      expect(rates.pooled).toBeGreaterThan(0.12);
    },
  );
});
