// How often each test finds skill where there is none: on correlated random walks, which nothing can predict.
import { range } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import { differenceTest, lossDifferences, skillTest } from './bootstrap.ts';
import { confusionOf, type Confusion } from './classification.ts';
import { pooled } from './daily.ts';
import { dieboldMariano, LEVEL, pesaranTimmermann } from './significance.ts';

export interface NullMarket {
  seed: number;
  trials: number;
  days: number;
  stocks: number;
  /** Between any two stocks' returns, and so between a model's scores for any two stocks on one day. */
  correlation: number;
  /** What the models bet on: the walks' own past, or that of an unrelated market. */
  calls: 'reversal' | 'momentum' | 'unrelated';
}

export const NULL_MARKET: NullMarket = {
  seed: 0,
  trials: 1000,
  days: 124,
  stocks: 50,
  correlation: 0.3,
  calls: 'reversal',
};

/** Of the two models. The tests of skill are of the first. */
const LOOK_BACKS = [5, 20];
const WARM_UP = Math.max(...LOOK_BACKS);

const TESTS = ['pooled', 'bootstrapSkill', 'dieboldMariano', 'bootstrapDifference'] as const;

export interface FalseAlarms {
  market: NullMarket;
  /** The share of trials with p ≤ 0.05. 'pooled' is Pesaran and Timmermann's test on stock-days. */
  rates: Record<(typeof TESTS)[number], number>;
  /** The standard error of a rate that is truly 5%. */
  error: number;
}

export function simulateFalseAlarms(given: Partial<NullMarket> = {}): FalseAlarms {
  const market = { ...NULL_MARKET, ...given };
  const rates = { pooled: 0, bootstrapSkill: 0, dieboldMariano: 0, bootstrapDifference: 0 };
  for (const trial of range(0, market.trials)) {
    const random = new Random(market.seed, trial);
    const prices = walks(market, random);
    const read = market.calls === 'unrelated' ? walks(market, random) : prices;
    const [a, b] = LOOK_BACKS.map((lookBack) => scored(market, prices, read, lookBack));
    const [differences, resampling] = [lossDifferences(a, b), { seed: trial, resamples: 199 }];
    const results = {
      pooled: pesaranTimmermann(pooled(a)),
      bootstrapSkill: skillTest(a, resampling),
      dieboldMariano: dieboldMariano(differences),
      bootstrapDifference: differenceTest(differences, resampling),
    };
    for (const test of TESTS) rates[test] += Number((results[test]?.p ?? 1) <= LEVEL);
  }
  for (const test of TESTS) rates[test] /= market.trials;
  return { market, rates, error: Math.sqrt((LEVEL * (1 - LEVEL)) / market.trials) };
}

/** Log prices, by day and stock: each step is a common shock plus the stock's own. */
function walks({ days, stocks, correlation }: NullMarket, random: Random): number[][] {
  const own = Math.sqrt(1 - correlation);
  let prices = range(0, stocks).map(() => 0);
  return range(0, WARM_UP + days + 1).map(() => {
    const common = Math.sqrt(correlation) * random.normal();
    return (prices = prices.map((price) => price + common + own * random.normal()));
  });
}

function scored({ days, calls }: NullMarket, prices: number[][], read: number[][], lookBack: number): Confusion[] {
  return range(WARM_UP, WARM_UP + days).map((day) =>
    confusionOf(
      prices[day].map((price, stock) => ({
        saidUp: read[day][stock] > read[day - lookBack][stock] === (calls === 'momentum'),
        wentUp: prices[day + 1][stock] > price,
      })),
    ),
  );
}
