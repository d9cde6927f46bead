import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { identifyPrices, keyOf } from '../../src/experiment/key.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { fitCodebook } from '../../src/features/codebook.ts';
import { globalContext } from '../../src/features/context.ts';
import { embed } from '../../src/features/embeddings.ts';
import { History } from '../../src/market/history.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { proposePeriod, splitDays } from '../../src/market/split.ts';
import { readLink, writeLink } from '../../src/notebook/stores/link.ts';
import { editMarket, smallMarket } from '../support/markets.js';
import { expectWithin, normals } from '../support/numbers.js';

const market = simulateMarket();
beforeAll(() => selectBackend('wasm'));

test('the codebook finds well-separated clusters, however unequal their sizes', async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 2, maxLength: 9 });
  const property = fc.asyncProperty(sizes, async (counts) => {
    const random = new Random(counts.length);
    const values = counts.flatMap((count, cluster) =>
      range(0, 3 * count).map(() => cluster / 10 + 1e-3 * random.uniform()),
    );
    const centres = await fitCodebook({ values: Float32Array.from(values), width: 3 }, counts.length);
    expectWithin(
      centres,
      counts.map((_, cluster) => new Array(3).fill(cluster / 10)),
      1.1e-3,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([0.01, 1])('the context at τ = %f leaves out a stock that is long halted or newly listed', async (tau) => {
  const gone = (date, symbol) =>
    (symbol === 'BNK2' && date > '2023-12-01') || (symbol === 'CHP2' && date < '2024-03-10');
  const history = new History(editMarket(smallMarket(), (close, date, symbol) => (gone(date, symbol) ? NaN : close)));
  const embeddings = await embed(history, { window: 20, rank: 3 }, history.days - 1);
  expect([...embeddings.members]).toEqual([0, 1, 0, 1, 1, 1, 1]);

  const z = normals(new Random(1), 7);
  const row = (stock) => [...embeddings.vectors.subarray(3 * stock, 3 * stock + 3)];
  const expected = range(0, 7).map((i) => {
    const weights = range(0, 7).map(
      (j) => embeddings.members[j] * Math.exp(-(Math.hypot(...row(i).map((e, c) => e - row(j)[c])) ** 2) / tau),
    );
    return embeddings.members[i]
      ? weights.reduce((total, weight, j) => total + weight * z[j], 0) / weights.reduce((a, b) => a + b)
      : z[i];
  });
  expectWithin(await globalContext(embeddings, { values: z, width: 1 }, tau), expected, 1e-4);
});

test('a proposed split always fits, and there is one for any history of 130 days', () => {
  const property = fc.property(fc.nat(1500), fc.integer({ min: 1, max: 1000 }), (first, days) => {
    const prices = { dates: market.dates.slice(first, first + days) };
    const period = proposePeriod(prices, 70);
    if (days >= 130) expect(period).toBeDefined();
    if (period) expect(splitDays(prices, period, 70).end).toBe(days);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a link gives back the view that it was written from', () => {
  const symbol = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('7203', 'true', '["A"]', 'A&k=5', ''));
  const property = fc.property(
    symbol,
    fc.array(symbol),
    fc.integer({ min: 2, max: 1000 }),
    fc.boolean(),
    (stock, exclude, k, longOnly) => {
      const view = readLink('');
      [view.page.stock, view.data.exclude, view.settings.k, view.trading.longOnly] = [stock, exclude, k, longOnly];
      expect(readLink(writeLink(view))).toEqual(view);
    },
  );
  fc.assert(property, { seed: 1 });
  expect(writeLink(readLink(''))).toBe('#');
});

test('volumes change the key of a model that reads them, and of no other', async () => {
  const withVolumes = { ...market, bars: { volume: market.closes } };
  const key = async (prices, model) => keyOf(await identifyPrices(prices, true), parseSettings({ model }));
  expect(await key(withVolumes, 'master')).not.toBe(await key(market, 'master'));
  expect(await key(withVolumes, 'craft')).toBe(await key(market, 'craft'));
});
