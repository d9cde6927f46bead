import { expect, test } from 'vitest';
import { mean, sampleDeviation } from '../../src/common/arrays.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { intervalsOf } from '../../src/analysis/compare/rows.ts';
import { craftAgainstStrongest, pairsOf, testPairs } from '../../src/analysis/compare/pairs.ts';
import { compareRuns } from '../../src/analysis/compare/table.ts';
import { cutForecast } from '../../src/evaluation/forecast.ts';
import { forecastWith, runOf } from './invented-runs.js';

const near = (value) => expect.closeTo(value, 12);
const titles = ({ rows }) => rows.map(({ label, variant, seeds }) => `${label} [${variant}] ×${seeds.length}`);
const uploadOf = (forecast, hash = 'USA') => ({ label: 'Mine', data: { name: 'USA', hash }, forecast });

test('only seeds share a row, and only equal prices and periods a setting', () => {
  const settings = compareRuns([
    runOf({ model: 'lstm' }, 0.5),
    runOf({ model: 'lstm', size: 'upstream' }, 0.5),
    ...[0, 1, 1].map((seed) => runOf({ seed }, 0.5)),
    runOf({ recipe: 'paper', k: 50 }, 0.5),
    runOf({ model: 'master' }, 0.5),
    runOf({ model: 'master', seed: 1 }, 0.5, { notes: ['No volumes.'] }),
    runOf({ model: 'always-up' }, 0.5),
    runOf({}, 0.5, { hash: 'other' }),
    runOf({ validationMonths: 2 }, 0.5),
  ]);
  expect(settings.map(({ label }) => label)).toEqual([
    'USA, AI rally',
    'USA, AI rally',
    'USA, 2024-01-01 to 2024-06-30, 2-month validation',
  ]);
  expect(titles(settings[0])).toEqual([
    'CRAFT [fast recipe] ×2',
    'CRAFT [paper recipe, k = 50] ×1',
    'LSTM [fast recipe, light size] ×1',
    'LSTM [fast recipe, upstream size] ×1',
    'MASTER [fast recipe, light size] ×1',
    'MASTER [fast recipe, light size] ×1',
    'Always up [] ×1',
    'Market [equal weights, no costs] ×1',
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

test('CRAFT meets the most accurate competitor, and Holm allows for the other settings', () => {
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
  expect(good.sentence).toMatch(
    /2 comparisons, CRAFT is more accurate than LSTM.*beat chance.*CRAFT has the higher Sharpe/,
  );
  expect(plain.sentence).toMatch(/could be luck.*not shown to beat chance/);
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
  const settings = compareRuns([run], [uploadOf(part), uploadOf(forecastWith(0.5, 1), 'other')]);
  expect(settings.map(({ rows }) => rows.length)).toEqual([4, 3]);
  expect(settings[0].rows[1].notes).toEqual(['Scored on 210 stock-days, where the references have 480.']);
  const [{ stockDays, accuracies, tests }] = testPairs(craftAgainstStrongest(settings));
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
  ].map((dates) => uploadOf(cutForecast(forecastWith(0.5, 1), ...dates)));
  const settings = compareRuns([runOf({}, 0.5, { confidence: 0.55 })], [early, late]);
  const sentence = (a, b) => testPairs(pairsOf(settings, a, b))[0].sentence;
  expect(sentence(settings[0].rows[0].key, 'always-up')).toMatch(/Sharpe ratios cannot be compared/);
  expect(sentence('upload 0', 'upload 1')).toMatch(/share 0 scored days/);
  expect(sentence('upload 0', 'market')).toMatch(/^The market makes no calls/);
});
