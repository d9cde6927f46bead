import { expect, test } from 'vitest';
import { mean, range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { differenceTest, lossDifferences, skillTest } from '../../src/evaluation/bootstrap.ts';
import { accuracy, matthews } from '../../src/evaluation/classification.ts';
import { pooled } from '../../src/evaluation/daily.ts';
import { criticalValue } from '../../src/evaluation/normal.ts';
import { detectableAccuracy, detectableEdges } from '../../src/evaluation/power.ts';
import { jobsonKorkie } from '../../src/evaluation/significance.ts';
import { trivialAnswer } from '../../src/evaluation/trivial.ts';

const TRIALS = 500;
const RESAMPLING = { resamples: 399 };

/**
 * Days on which stocks move together and rise a little more often than not. The model's calls share a daily shock of
 * their own, or with `coin` are independent. It is told a share `told` of the outcomes.
 */
function simulate(random, { days, stocks, coin }, told = 0) {
  return range(0, days).map(() => {
    const [market, lean] = [0.2 + 0.65 * random.normal(), coin ? 0 : 0.6 + 0.5 * random.normal()];
    const day = { tp: 0, tn: 0, fp: 0, fn: 0, net: 0, periodsAYear: 252 };
    for (let stock = 0; stock < stocks; stock++) {
      const went = market + random.normal() > 0;
      const said = random.uniform() < told ? went : lean + random.normal() > 0;
      day[said ? (went ? 'tp' : 'fp') : went ? 'fn' : 'tn']++;
    }
    return day;
  });
}

const alwaysUp = (days) => days.map((day) => ({ ...day, tp: day.tp + day.fn, fp: day.fp + day.tn, tn: 0, fn: 0 }));
const share = (trial) => mean(range(0, TRIALS).map((seed) => Number(trial(new Random(1, seed)))));
const stated = (edgeOf) => mean(range(0, 150).map((seed) => edgeOf(new Random(2, seed))));

function expectPower(power) {
  expect(power).toBeGreaterThan(0.7);
  expect(power).toBeLessThan(0.9);
}

test.each([
  { days: 124, stocks: 20, coin: false },
  { days: 250, stocks: 8, coin: false },
  { days: 124, stocks: 20, coin: true },
])('a planted lead in accuracy of the stated size is found about 80% of the time: %o', (market) => {
  const edge = stated((random) => {
    const days = simulate(random, market);
    // A constant model's figure is that of a coin.
    return detectableAccuracy(market.coin ? alwaysUp(days) : days, alwaysUp(days));
  });
  const long = simulate(new Random(3), { ...market, days: 20_000 });
  const [own, trivial] = [long, trivialAnswer(long).days].map((days) => accuracy(pooled(days)));
  const told = (trivial + edge - own) / (1 - own);
  expectPower(
    share((random) => {
      const days = simulate(random, market, told);
      const { statistic, p } = differenceTest(lossDifferences(days, alwaysUp(days)), RESAMPLING);
      return statistic < 0 && p <= 0.05;
    }),
  );
});

test('so is a planted MCC', () => {
  const market = { days: 124, stocks: 20 };
  const edge = stated((random) => {
    const days = simulate(random, market);
    return detectableEdges(days, days).mcc;
  });
  const told = (edge * edge) / matthews(pooled(simulate(new Random(3), { ...market, days: 20_000 }, edge)));
  expectPower(share((random) => skillTest(simulate(random, market, told), RESAMPLING).p <= 0.05));
});

test('so is a planted lead in the Sharpe ratio', () => {
  const returns = (random, sharpe) => {
    const common = range(0, 250).map(() => random.normal());
    return [sharpe, 0].map((own) => common.map((shock) => 0.6 * shock + 0.8 * random.normal() + own / Math.sqrt(252)));
  };
  const asDays = (series) => series.map((net) => ({ ...pooled([]), net, periodsAYear: 252 }));
  const edge = stated((random) => detectableEdges(...returns(random, 0).map(asDays)).asr);
  expectPower(share((random) => jobsonKorkie(...returns(random, edge)).p <= 0.05));
});

test("critical values are near Student's, from SciPy", () => {
  expect(criticalValue(0.025, 25)).toBeCloseTo(2.0639, 3);
  expect(criticalValue(0.025, 12)).toBeCloseTo(2.201, 2);
});
