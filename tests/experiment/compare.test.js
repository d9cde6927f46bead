import { expect, test } from 'vitest';
import { mean, sampleDeviation } from '../../src/common/arrays.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { intervalsOf } from '../../src/analysis/compare/rows.ts';
import { craftAgainstStrongest, pairsOf, testPairs } from '../../src/analysis/compare/pairs.ts';
import { compareRuns } from '../../src/analysis/compare/table.ts';
import { cutForecast } from '../../src/evaluation/forecast.ts';
import { summarisePair } from '../../src/analysis/compare/summary.ts';
import { DEFAULT_SETTINGS } from '../../src/experiment/settings.ts';
import { periodOf, REGIMES } from '../../src/market/split.ts';
import { pairSentence } from '../../src/reporting/pair-sentence.ts';
import { compare } from '../../src/services/comparison.ts';
import { forecastWith, runOf } from './invented-runs.js';

const near = (value) => expect.closeTo(value, 12);
const titles = ({ rows }) => rows.map(({ label, variant, seeds }) => `${label} [${variant}] ×${seeds.length}`);
const uploadOf = (forecast, hash, prices = 'USA') => ({
  hash,
  label: 'Mine',
  data: { name: 'USA', hash: prices },
  forecast,
});
const sentenceOf = (result) => pairSentence(summarisePair(result));
const CLEANED = { from: '2020-01-02', hash: 'c1ea4ed0' };

/** The Compare section's answer, with one market ticked in one regime. */
function page({ prices, regime = 'ai-rally', ...request }, runs, uploads = []) {
  const ticked = [
    { prices: { name: 'USA', hash: 'USA', ...prices }, period: periodOf(REGIMES[regime]), trading: PAPER_TRADING },
  ];
  return compare({ ticked, models: [], seeds: 1, settings: DEFAULT_SETTINGS, ...request }, runs, [], uploads);
}
const namesOf = ({ rows }) => rows.slice(0, -2).map(({ name }) => name);

test('a run of the first fast recipe is never pooled with a new one', () => {
  const [{ rows }] = compareRuns([
    runOf({ seed: 0 }, 0.5, { method: 1 }),
    runOf({ seed: 1 }, 0.5),
    runOf({ seed: 2 }, 0.5),
  ]);
  const ofCraft = rows.filter(({ model }) => model === 'craft');
  const isEarlier = ({ notes }) => notes.join().includes('earlier method');
  expect(ofCraft.map((row) => [row.seeds.length, isEarlier(row)]).sort()).toEqual([
    [1, true],
    [2, false],
  ]);
});

test('only seeds share a row, and only equal prices and periods a scenario', () => {
  const scenarios = compareRuns([
    runOf({ model: 'lstm' }, 0.5),
    runOf({ model: 'lstm', size: 'upstream' }, 0.5),
    ...[0, 1, 1].map((seed) => runOf({ seed }, 0.5)),
    runOf({ recipe: 'paper', k: 50 }, 0.5),
    runOf({ model: 'master' }, 0.5, { barsHash: 'aaaaaaaa' }),
    runOf({ model: 'master', seed: 1 }, 0.5, { barsHash: 'bbbbbbbb' }),
    runOf({ model: 'always-up' }, 0.5),
    runOf({}, 0.5, { hash: 'other' }),
    runOf({ validationMonths: 2 }, 0.5),
  ]);
  expect(scenarios.map(({ label }) => label)).toEqual([
    'USA, AI rally (USA)',
    'USA, AI rally (other)',
    'USA, 2024-01-01 to 2024-06-30, 2-month validation',
  ]);
  expect(titles(scenarios[0])).toEqual([
    'CRAFT [fast recipe] ×2',
    'CRAFT [paper recipe, k = 50] ×1',
    'LSTM [fast recipe, light size] ×1',
    'LSTM [fast recipe, upstream size] ×1',
    'MASTER [fast recipe, light size] ×1',
    'MASTER [fast recipe, light size] ×1',
    'Always up [] ×1',
    'Market [equal weights, no costs] ×1',
  ]);
  expect(namesOf(scenarios[0])).toEqual([
    'CRAFT (fast recipe, k = 200)',
    'CRAFT (paper recipe, k = 50)',
    'LSTM (light size)',
    'LSTM (upstream size)',
    'MASTER [aaaaaa]',
    'MASTER [bbbbbb]',
  ]);
});

test('a row holds what each run measures alone, and the references what it measures beside it', () => {
  const runs = [0, 1, 2].map((seed) => runOf({ seed }, 0.6));
  const metrics = runs.map((run) => measure(run.test, PAPER_TRADING));
  const [craft, alwaysUp, market] = compareRuns(runs)[0].rows;
  for (const figure of ['acc', 'mcc', 'asr', 'rmdd', 'totalReturn']) {
    const values = metrics.map((each) => each[figure]);
    expect(craft.figures[figure]).toEqual({
      mean: near(mean(values)),
      deviation: near(sampleDeviation(values)),
      count: 3,
    });
    expect(intervalsOf(craft)[figure]).toSatisfy(([low, high]) => low < mean(values) && mean(values) < high);
  }
  expect(alwaysUp.figures.acc.mean).toBe(metrics[0].alwaysUpAcc);
  expect(market.seeds[0]).toMatchObject({ acc: null, ...metrics[0].market });
  expect(market.equity.values.at(-1)).toEqual(near(1 + metrics[0].market.totalReturn));
  expect(intervalsOf(compareRuns(runs)[0].rows[0])).toBe(intervalsOf(craft));
  expect(intervalsOf(compareRuns(runs.slice(0, 2))[0].rows[0])).not.toEqual(intervalsOf(craft));
});

test('CRAFT meets the most accurate competitor, and Holm allows for the other scenarios', () => {
  const field = (name, chance) => [
    runOf({}, chance, { name }),
    runOf({ model: 'craft-cc' }, 0.95, { name }),
    runOf({ model: 'arma' }, 0.3, { name }),
    runOf({ model: 'lstm' }, 0.5, { name }),
  ];
  const [good, plain] = testPairs(craftAgainstStrongest(compareRuns([...field('USA', 0.8), ...field('JPN', 0.5)])));
  expect([good.b.label, good.days, good.stockDays]).toEqual(['LSTM', 60, 480]);
  expect(good.tests.bootstrapSkill.holm).toBe(2 * good.tests.bootstrapSkill.p);
  expect(good.deflatedSharpe).toSatisfy(({ trials, dsr, psr }) => trials === 4 && dsr < psr);
  expect(sentenceOf(good)).toMatch(
    /2 comparisons, CRAFT is more accurate than LSTM.*beat chance.*CRAFT has the higher Sharpe/,
  );
  expect(sentenceOf(plain)).toMatch(/could be luck.*not shown to beat chance/);
});

test('repeating a seed adds no evidence', () => {
  const [craft, arma] = [runOf({}, 0.6), runOf({ model: 'arma' }, 0.5)];
  const twin = { ...craft, settings: { ...craft.settings, seed: 1 } };
  const tests = (...runs) => testPairs(craftAgainstStrongest(compareRuns(runs)))[0].tests;
  expect(tests(craft, twin, arma)).toEqual(tests(craft, arma));
});

test('an upload joins its prices, and is tested on the stock-days that it shares', () => {
  const run = runOf({ testTo: '2024-03-01' }, 0.6);
  const part = cutForecast(run.test, '2024-02-01', '2024-03-01');
  part.probabilities = part.probabilities.map((p, i) => (i % 8 ? p : NaN));
  const scenarios = compareRuns([run], [uploadOf(part, 'a'), uploadOf(forecastWith(0.5, 1), 'b', 'other')]);
  expect(scenarios.map(({ rows }) => rows.length)).toEqual([4, 3]);
  expect(scenarios[0].rows[1].notes).toEqual([
    'Scored on 210 stock-days from 2024-02-01 to 2024-03-01, where the references have 480.',
  ]);
  const [{ stockDays, accuracies, tests }] = testPairs(craftAgainstStrongest(scenarios));
  expect([stockDays, accuracies[0], tests.dieboldMariano, tests.jobsonKorkie]).toEqual([
    210,
    accuracies[1],
    null,
    null,
  ]);
});

test('pairs with no trades, no common days or no calls say so', () => {
  const [early, late] = [
    ['2024-01-01', '2024-01-20'],
    ['2024-02-01', '2024-02-20'],
  ].map((dates, index) => uploadOf(cutForecast(forecastWith(0.5, 1), ...dates), `${index}`));
  const scenarios = compareRuns([runOf({}, 0.5, { confidence: 0.55 })], [early, late]);
  const sentence = (a, b) => sentenceOf(testPairs(pairsOf(scenarios, a, b))[0]);
  expect(sentence(scenarios[0].rows[0].key, 'always-up')).toMatch(/Sharpe ratios cannot be compared/);
  expect(sentence('upload 0', 'upload 1')).toMatch(/share 0 scored days/);
  expect(sentence('upload 0', 'market')).toMatch(/^The market makes no calls/);
});

test("MASTER's run on other volumes is not shown as this one's", () => {
  const runs = [runOf({ model: 'master' }, 0.9, { barsHash: 'theirs' }), runOf({ model: 'arma' }, 0.5)];
  expect(namesOf(page({ prices: { barsHash: 'ours' } }, runs).shown)).toEqual(['ARMA']);
  expect(namesOf(page({ prices: { barsHash: 'theirs' } }, runs).shown).sort()).toEqual(['ARMA', 'MASTER']);
});

test('runs from before prices were cleaned form a scenario of their own, outside the Holm family of new ones', () => {
  const pair = (seed, options) => ['craft', 'lstm'].map((model) => runOf({ model, seed }, 0.6, options));
  const { scenarios, pairs } = page({ prices: { cleaned: CLEANED } }, [
    ...pair(0, { method: 1 }),
    ...pair(1, { cleaned: CLEANED }),
  ]);
  expect(scenarios.map(({ label }) => label)).toEqual([
    'USA, AI rally',
    'USA, AI rally (earlier method, prices not cleaned)',
  ]);
  expect(scenarios.map(namesOf)).toEqual([
    ['CRAFT', 'LSTM'],
    ['CRAFT (earlier method)', 'LSTM (earlier method)'],
  ]);
  expect(scenarios[1].rows[0].notes[0]).toMatch(/^This run is from an earlier method, which used every price/);
  expect(pairs.map(({ comparisons }) => comparisons)).toEqual([1, 1]);
});

test("release 0.1.0's runs in the recent regime are listed with it, and its links find them", () => {
  const old = runOf({ ...periodOf(REGIMES.recent), validationMonths: 6 }, 0.6, { method: 1 });
  const link = { shown: 'USA 2024-01-01 2025-02-28 6', a: 'craft|fast recipe', b: 'always-up' };
  const { shown, pairs, notHere } = page({ regime: 'recent', ...link }, [old]);
  expect(shown.label).toBe("USA, Recent volatile, with release 0.1.0's 6-month validation");
  expect([pairs[0].a, notHere]).toEqual(['CRAFT (earlier method)', { scenario: false, row: false }]);
});

test('an upload that misses most of the test period, or reaches beyond it, leaves the main verdict alone', () => {
  const runs = ['craft', 'lstm'].map((model) => runOf({ model, testTo: '2024-01-31' }, 0.6));
  for (const run of runs) run.test = cutForecast(run.test, '2024-01-01', '2024-01-31');
  const perfect = forecastWith(1, 1);
  const verdict = (...uploads) => testPairs(craftAgainstStrongest(compareRuns(runs, uploads))).map(summarisePair);
  const [brief, long] = [uploadOf(cutForecast(perfect, '2024-01-27', '2024-01-31'), 'a'), uploadOf(perfect, 'b')];
  expect([verdict(brief), verdict(long)]).toEqual([verdict(), verdict()]);
  expect(verdict(uploadOf(cutForecast(perfect, '2024-01-01', '2024-01-31'), 'c'))[0].b).toBe('Mine');

  const [{ rows }, whole] = compareRuns(runs, [brief, long]);
  expect(rows[2].notes).toEqual([
    'Scored on 40 stock-days from 2024-01-27 to 2024-01-31, where the references have 240.',
  ]);
  expect(rows[3].notes[0]).toMatch(/^30 of its 60 days lie outside this test period/);
  expect(whole.rows[0]).toMatchObject({ name: 'Mine [b]', stockDays: 480 });
});

test('a link finds an upload by its hash, and says when its row or scenario is not here', () => {
  const [runs, uploads] = [[runOf({}, 0.5)], [uploadOf(forecastWith(1, 1), 'aa'), uploadOf(forecastWith(0, 1), 'bb')]];
  const tested = (a, given) => page({ a, b: 'always-up' }, runs, given).pairs[0].accuracies[0];
  expect([
    tested('upload aa', uploads),
    tested('upload aa', uploads.toReversed()),
    tested('upload 1', uploads),
  ]).toEqual([1, 1, 0]);
  expect(page({ a: 'upload cc', shown: 'other' }, runs, uploads)).toMatchObject({
    pairs: [],
    notHere: { scenario: true, row: true },
  });
});
