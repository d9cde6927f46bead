import { expect, test } from 'vitest';
import { mean, range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { compareAucs } from '../../src/evaluation/auc-interval.ts';
import { ablationVerdict } from '../../src/reporting/token-ablation.ts';

const STOCKS = 8;

function forecastOf(probabilities, labels, horizon = 1) {
  const [dates, symbols] = [range(0, labels.length / STOCKS), range(0, STOCKS)];
  return { dates, symbols, target: 'up', horizon, probabilities: Float64Array.from(probabilities), labels };
}

/** Sums of `horizon` days of noise, of which half is common to the day's stocks. */
function overlapping(random, days, horizon) {
  const shocks = range(0, days + horizon).flatMap(() => {
    const common = random.normal();
    return range(0, STOCKS).map(() => common + random.normal());
  });
  return range(0, days * STOCKS).map((cell) => mean(range(0, horizon).map((day) => shocks[cell + day * STOCKS])));
}

test('each AUC is the share of rightly ordered pairs, with a tie as half', () => {
  const random = new Random(1);
  const labels = range(0, 30 * STOCKS).map(() => random.below(3) - 1);
  const [a, b] = [4, 1000].map((levels) => labels.map((label) => (random.below(levels) + label + 1) / (levels + 2)));
  const byPairs = (scores) => {
    const [yes, no] = [1, 0].map((label) => scores.filter((_, i) => labels[i] === label));
    return mean(yes.flatMap((high) => no.map((low) => (1 + Math.sign(high - low)) / 2)));
  };
  const found = compareAucs(forecastOf(a, labels), forecastOf(b, labels));
  expect(found.a.value).toBeCloseTo(byPairs(a), 12);
  expect(found.b.value).toBeCloseTo(byPairs(b), 12);
  expect(found.difference.value).toBeCloseTo(byPairs(a) - byPairs(b), 12);
  expect(compareAucs(forecastOf(a, labels), forecastOf(a, labels)).difference.interval).toEqual([0, 0]);
  expect(compareAucs(forecastOf(a, labels, 20), forecastOf(b, labels, 20)).a.interval).toBeNull();
  const alike = forecastOf(a, labels.fill(1));
  expect(compareAucs(alike, alike)).toBeNull();
});

test.each([1, 10])('with no skill, about 5% of intervals miss the truth at a horizon of %i', (horizon) => {
  const trials = range(0, 200).map((seed) => {
    const random = new Random(seed, horizon);
    const [a, b, outcomes] = [0, 1, 2].map(() => overlapping(random, 160, horizon));
    const labels = outcomes.map((outcome) => Number(outcome > 0));
    return compareAucs(forecastOf(a, labels, horizon), forecastOf(b, labels, horizon));
  });
  for (const [name, truth] of Object.entries({ a: 0.5, difference: 0 })) {
    const missed = mean(trials.map(({ [name]: { interval } }) => Number(interval[0] > truth || interval[1] < truth)));
    expect(missed, name).toBeGreaterThan(0.015);
    expect(missed, name).toBeLessThan(0.1);
  }
});

test.each([
  [0.6, 0.55, /^Tokens help/],
  [0.55, 0.6, /^Tokens lose information/],
  [0.6, 0.605, /^Tokens make no clear difference/],
  [0.505, 0.47, /^Neither input beats chance/],
])('an AUC of %f on tokens and %f on raw segments is put in words', (tokens, raw, words) => {
  const about = (value) => ({ value, interval: [value - 0.01, value + 0.01] });
  const found = { tokens: about(tokens), raw: about(raw), difference: about(tokens - raw), days: 250 };
  expect(ablationVerdict(found)).toMatch(words);
});
