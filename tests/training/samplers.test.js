import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { samplerFor } from '../../src/training/samplers.ts';

const network = { crossStock: true, length: 10 };
const daysOf = (count, stocks, active = () => true) =>
  range(0, count).map((day) => Int32Array.from(range(day * stocks, (day + 1) * stocks).filter(active)));

test('sampled stocks come a few to a day, never twice in an epoch, and all in a whole one', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 70 }),
    fc.integer({ min: 3, max: 40 }),
    fc.nat(),
    (count, stocks, seed) => {
      const days = daysOf(count, stocks, (cell) => cell % 7 > 0);
      const sampler = samplerFor(network, { batch: { days: 5, stocks: 8 } }, days, stocks);
      const batches = sampler.epoch(seed, 0);
      expect(batches).toHaveLength(sampler.batches);
      expect(Math.max(...batches.map((batch) => batch.flatMap((group) => [...group]).length))).toBeLessThanOrEqual(
        sampler.largest,
      );
      for (const group of batches.flat()) expect(new Set(group.map((cell) => cell / stocks)).size).toBe(1);
      expect(
        batches
          .flat()
          .flatMap((group) => [...group])
          .sort((a, b) => a - b),
      ).toEqual(days.flatMap((day) => [...day]));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a tenth of the windows shows nearly every stock-day once, where a random tenth would miss a third', () => {
  const sampler = samplerFor(network, { batch: { days: 16, stocks: 8 }, epochSamples: 4000 }, daysOf(1000, 40), 40);
  const ends = sampler
    .epoch(0, 0)
    .flat()
    .flatMap((group) => [...group]);
  expect(ends).toHaveLength(4000);
  expect(new Set(ends.flatMap((cell) => range(0, 10).map((back) => cell - 40 * back))).size).toBeGreaterThan(
    0.95 * 40_000,
  );
});
