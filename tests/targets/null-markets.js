// Markets and predictions on which every finding is a false alarm.
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { bootstrapIntervals, differenceTest, lossDifferences, skillTest } from '../../src/evaluation/bootstrap.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { daysOf, pooled } from '../../src/evaluation/daily.ts';
import { emptyForecast } from '../../src/evaluation/forecast.ts';
import { overlapOf } from '../../src/evaluation/overlap.ts';
import { criticalT, rankIc } from '../../src/evaluation/signal.ts';
import { dieboldMariano, jobsonKorkie, LEVEL, pesaranTimmermann } from '../../src/evaluation/significance.ts';
import { History } from '../../src/market/history.ts';
import { targetOf } from '../../src/targets/target.ts';

const WARM_UP = 70;

/** Random walks with a common shock. `clustering` is the deviation of the log volatility, whose half-life is 35 days. */
function walks(random, { days, horizon, stocks, correlation, clustering }) {
  const length = WARM_UP + days + horizon;
  const closes = new Float64Array(length * stocks).fill(100);
  let swings = range(0, stocks + 1).map(() => random.normal());
  for (let cell = stocks; cell < closes.length;) {
    swings = swings.map((swing) => 0.98 * swing + 0.2 * random.normal());
    const common = Math.sqrt(correlation) * random.normal();
    for (let stock = 0; stock < stocks; stock++, cell++) {
      const volatility = 0.01 * Math.exp(clustering * Math.SQRT1_2 * (swings[stock] + swings[stocks]));
      closes[cell] =
        closes[cell - stocks] * Math.exp(volatility * (common + Math.sqrt(1 - correlation) * random.normal()));
    }
  }
  const dates = range(0, length).map((day) => new Date(day * 86_400_000).toISOString().slice(0, 10));
  return new History({ dates, symbols: range(0, stocks).map(String), closes });
}

const change = ({ carried, stocks }, cell, days) => carried[cell] / carried[cell - days * stocks] - 1;

/** Each makes a score for a cell. `other` is an unrelated market. */
export const SCORES = {
  momentum: (own, _, days) => (cell) => change(own, cell, days),
  reversal: (own, _, days) => (cell) => -change(own, cell, days),
  unrelated: (_, other, days) => (cell) => change(other(), cell, days),
  constant: (own, other) => (cell) => change(other(), own.stocks + (cell % own.stocks), 1),
};

export function nullForecasts(trial, given) {
  const market = { stocks: 8, correlation: 0.3, clustering: 0, ...given };
  const random = new Random(trial);
  const own = walks(random, market);
  const empty = emptyForecast(own, targetOf(market), WARM_UP + 1, WARM_UP + 1 + market.days, 0);
  return [20, 60].map((lookBack) => {
    let other;
    const score = SCORES[market.scores](own, () => (other ??= walks(random, market)), lookBack);
    const probabilities = empty.probabilities.map((_, i) => 0.5 + Math.atan(score(WARM_UP * market.stocks + i)) / 4);
    return { ...empty, probabilities };
  });
}

/** The share of trials in which each test found something at the 5% level. */
export function falseAlarmRates(trials, market) {
  const rates = {};
  for (const seed of range(0, trials)) {
    const forecasts = nullForecasts(seed, market);
    const [a, b] = forecasts.map((forecast) => daysOf(forecast, { ...PAPER_TRADING, rule: 'rank', costBps: 0 }));
    const [overlap, differences, ic] = [overlapOf(forecasts[0]), lossDifferences(a, b), rankIc(forecasts[0])];
    const resampling = { seed, overlap, resamples: 99 };
    const interval = bootstrapIntervals([a], resampling).mcc;
    const passes = (test) => test !== null && test.p <= LEVEL;
    const found = {
      skill: passes(skillTest(a, resampling)),
      difference: passes(differenceTest(differences, resampling)),
      dieboldMariano: passes(dieboldMariano(differences, overlap)),
      pooled: passes(pesaranTimmermann(pooled(a), overlap)),
      sharpe: passes(jobsonKorkie(...[a, b].map((days) => days.map(({ net }) => net)))),
      rankIc: Math.abs(ic.t) > (criticalT(ic.days, overlap) ?? Infinity),
      interval: interval !== null && (interval[0] > 0 || interval[1] < 0),
    };
    for (const [name, alarm] of Object.entries(found)) rates[name] = (rates[name] ?? 0) + alarm / trials;
  }
  return rates;
}
