import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean, range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { emptyForecast } from '../../src/evaluation/forecast.ts';
import { cleanMarket } from '../../src/market/clean/index.ts';
import { History } from '../../src/market/history.ts';
import { Study } from '../../src/models/study.ts';
import { labelsOf, TARGET_NAMES, targetOf } from '../../src/targets/target.ts';
import { marketOf } from '../support/markets.js';

const [DAYS, STOCKS, WARM_UP] = [170, 5, 8];

/** Whole prices, so that there are ties, with halts, a late listing, a delisting and days out of the universe. */
function raggedMarket(seed) {
  const random = new Random(seed);
  const [listed, delisted] = [random.below(80), 90 + random.below(80)];
  const isOpen = (day, stock) => (stock || day >= listed) && (stock !== 1 || day < delisted) && random.uniform() > 0.1;
  const rows = range(0, DAYS).map((day) =>
    range(0, STOCKS).map((stock) => (isOpen(day, stock) ? 95 + random.below(10) : null)),
  );
  const members = Uint8Array.from(rows.flat(), () => random.uniform() > 0.1);
  return { rows, market: { ...marketOf(rows), members } };
}

/** The definitions, written out one stock-day at a time. */
function plainLabel({ rows, market }, target, horizon, day, stock) {
  const returnOf = (each) =>
    rows[day][each] && rows[day + horizon]?.[each] ? rows[day + horizon][each] / rows[day][each] - 1 : null;
  const listed = (each) => rows.findIndex((row) => row[each]);
  if (returnOf(stock) === null) return -1;
  if (target === 'up') return Number(rows[day + horizon][stock] > rows[day][stock]);
  if (target === 'beats-market') {
    const active = range(0, STOCKS).filter(
      (each) => market.members[day * STOCKS + each] && day - listed(each) >= WARM_UP,
    );
    const all = active.flatMap((each) => returnOf(each) ?? []).sort((a, b) => a - b);
    return all.length ? Number(returnOf(stock) > (all[(all.length - 1) >> 1] + all[all.length >> 1]) / 2) : -1;
  }
  if (day - 60 < listed(stock)) return -1;
  const before = (each) => rows.slice(0, each).findLast((row) => row[stock])[stock];
  const size = (days) =>
    mean(days.filter((each) => rows[each][stock]).map((each) => Math.abs(rows[each][stock] / before(each) - 1)));
  return Number(size(range(day + 1, day + horizon + 1)) > size(range(day - 59, day + 1)));
}

const cases = [fc.nat(), fc.constantFrom(...TARGET_NAMES), fc.integer({ min: 1, max: 60 })];

test('labels follow their definitions, through halts, listings, delistings and non-members', () => {
  const property = fc.property(...cases, (seed, target, horizon) => {
    const ragged = raggedMarket(seed);
    const [history, chosen] = [new History(ragged.market), targetOf({ target, horizon })];
    const known = range(0, DAYS).flatMap((day) =>
      range(0, STOCKS).map((stock) => plainLabel(ragged, target, horizon, day, stock)),
    );
    expect([...labelsOf(chosen, history, WARM_UP)]).toEqual(known);
    expect([...emptyForecast(history, chosen, 91, 121, WARM_UP).labels]).toEqual(
      known.slice(90 * STOCKS, 120 * STOCKS),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('no label of training or validation reads a day of the next part, and no other sample is dropped', () => {
  const property = fc.property(...cases, fc.integer({ min: 70, max: DAYS - 1 }), (seed, target, horizon, end) => {
    const { market } = raggedMarket(seed);
    const other = raggedMarket(seed + 1).market;
    const closes = market.closes.map((close, cell) => (cell < end * STOCKS ? close : other.closes[cell]));
    const [own, changed] = [market, { ...market, closes }].map(
      (prices) => new Study(prices, { target, horizon, window: 5, length: 3 }, {}),
    );
    const learned = (study) =>
      study.samples(9, end).map((cells) => [...cells].map((cell) => [cell, study.labels[cell]]));
    expect(learned(changed)).toEqual(learned(own));
    expect([own.samples(9, end).length, own.predicted(9, end).length]).toEqual([end - 9 - (horizon - 1), end - 9]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

describe('a tie counts as 0', () => {
  const history = new History(
    marketOf(range(0, 200).map((day) => [1, 2, 3].map((scale) => scale * (day % 2 ? 101 : 100)))),
  );

  test.each(TARGET_NAMES)('for %s', (target) => {
    const labels = labelsOf(targetOf({ target, horizon: 4 }), history);
    expect(new Set(labels.slice(60 * 3, 196 * 3))).toEqual(new Set([0]));
  });
});

test.each(TARGET_NAMES)('a bad price enters no scored outcome of %s', (target) => {
  const random = new Random(1);
  const rows = range(0, 120).map(() => range(0, 12).map(() => 100 + random.normal()));
  const outcomesWith = (price) => {
    const market = cleanMarket(marketOf(rows.with(100, rows[100].with(0, price))));
    return emptyForecast(new History(market), targetOf({ target, horizon: 5 }), 90, 110, 0).outcomes;
  };
  expect(outcomesWith(1)).toEqual(outcomesWith(null));
  expect(outcomesWith(1).filter(Number.isNaN)).toHaveLength(2);
});
