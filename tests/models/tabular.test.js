import { beforeAll, describe, expect, test } from 'vitest';
import { openInside } from '../../src/analysis/inside.ts';
import { isInSweep } from '../../src/analysis/sweep.ts';
import { ablateTokens } from '../../src/analysis/token-ablation.ts';
import { joinCells, range, sum } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { compareAucs } from '../../src/evaluation/auc-interval.ts';
import { readBundle, writeBundle } from '../../src/experiment/bundle.ts';
import { identityOf } from '../../src/experiment/key.ts';
import { predictNextDay } from '../../src/experiment/next.ts';
import { openStudy, runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { movesOf, SEGMENT_KINDS, segmentsAt, volatilityOf } from '../../src/features/segments.ts';
import { History } from '../../src/market/history.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { tableOf } from '../../src/models/tabular/table.ts';
import { explain } from '../../src/reporting/explanation.ts';
import { cutMarket, editMarket, marketOf, predictionsOf, QUICK } from '../support/markets.js';
import { expectWithin } from '../support/numbers.js';
import { TINY, tinyMarket } from './registry.js';

beforeAll(() => selectBackend('wasm'));

const run = (market, settings) => runExperiment(market, { ...TINY, trees: 10, ...settings }, { backend: 'wasm' });
const aucOf = ({ test }) => compareAucs(test, test).a.value;

/** One stock from each sector, with a strong weekly reversal. */
const planted = cutMarket(simulateMarket({ seed: 1, signal: 1.5 }), {
  from: '2022-01-01',
  to: '2024-06-30',
  keep: (symbol) => symbol.endsWith('5'),
});
const ON_PLANTED = { k: 30, w: 6, testTo: '2024-06-30' };

test('each kind of segment has its values worked by hand, and is drawn as the same moves', () => {
  const history = new History(marketOf([[null], [100], [110], [null], [88]]));
  const volatility = Math.sqrt((0.1 ** 2 + 0 + 0.2 ** 2) / 3);
  const expected = {
    ratio: [0.1, 0.1, -0.12],
    returns: [0.1, 0, -0.2],
    scaled: [0.1 / volatility, 0, -0.2 / volatility],
  };
  for (const kind of SEGMENT_KINDS) {
    const { values } = segmentsAt(history, Int32Array.of(4, 3), 4, kind);
    expectWithin(values, [...expected[kind], 0, 0, 0], 1e-6);
    expectWithin(movesOf(values.subarray(0, 3), kind, volatilityOf(history)[4]), expected.ratio, 1e-6);
  }
});

describe.each([
  { model: 'logistic', inputs: 'alpha158' },
  { model: 'logistic', inputs: 'tokens', segments: 'scaled' },
  { model: 'trees', inputs: 'segments', segments: 'returns', features: ['Mean($close, 0) / $close'] },
  { model: 'trees', inputs: 'alpha158' },
  { model: 'craft', segments: 'scaled' },
  { model: 'craft-raw', segments: 'scaled' },
])('%j', (settings) => {
  test('reads no later day, and predicts the next day from its bundle as its run did', async () => {
    const whole = await run(tinyMarket(), settings);
    const bent = editMarket(tinyMarket(), (close, date) =>
      date > '2024-02-20' ? close * (1 + date.at(-1) / 50) : close,
    );
    const known = { to: '2024-02-21' };
    expect(predictionsOf(await run(bent, settings), known)).toEqual(predictionsOf(whole, known));

    const saved = await readBundle(new File([await writeBundle({ name: 'run', run: whole })], 'run.craft'));
    expect(saved.run.explanation).toEqual(whole.explanation);
    const { stocks } = await predictNextDay(cutMarket(tinyMarket(), { to: '2024-03-19' }), saved.run, 'wasm');
    const made = predictionsOf(whole);
    expect(stocks).toHaveLength(3);
    for (const { symbol, probability } of stocks) expect(probability).toBeCloseTo(made[`2024-03-20 ${symbol}`], 6);
  });
});

test("the basic features less their day's mean are those of the formula language", async () => {
  const features = ['Log(Std($close / Ref($close, 1) - 1, 60))'].map((text) => `${text} - CSMean(${text})`);
  const study = openStudy(tinyMarket(), parseSettings({ ...TINY, model: 'logistic', features }));
  const columns = await tableOf(study);
  const cells = [...joinCells(study.samples(study.split.train, study.split.end))];
  const [ours, formula] = columns
    .slice(-2)
    .map(({ values, width, offset }) => cells.map((cell) => values[cell * width + offset]));
  expect(columns).toHaveLength(26 + 1);
  expectWithin(ours, formula, 1e-6);
});

test('a setting that the chosen inputs do not read makes no other run', () => {
  const matters = (inputs, change) => {
    const identity = (more) => identityOf({ hash: 'h' }, parseSettings({ model: 'trees', inputs, ...more }));
    return identity(change) !== identity({});
  };
  const changes = [{ k: 50 }, { w: 5 }, { segments: 'scaled' }, { recipe: 'paper' }, { penalty: 3 }, { leaves: 7 }];
  const read = (inputs) => changes.filter((change) => matters(inputs, change)).flatMap(Object.keys);
  expect(read('basic')).toEqual(['leaves']);
  expect(read('segments')).toEqual(['w', 'segments', 'leaves']);
  expect(read('tokens')).toEqual(['k', 'w', 'segments', 'leaves']);
});

test('one run that does not read k is not a whole sweep of k', async () => {
  const saved = await run(tinyMarket(), { model: 'logistic' });
  expect(isInSweep(saved, [{ run: saved, purpose: 'run' }])).toBe(false);
});

test.each(['logistic', 'trees', 'token-table'])('%s finds a planted signal', async (model) => {
  expect(aucOf(await run(planted, { ...ON_PLANTED, model }))).toBeGreaterThan(0.62);
});

test('the planted weekly reversal leads the coefficients and the importances', async () => {
  const week = '$close / Ref($close, 5)';
  const settings = { ...ON_PLANTED, inputs: 'segments', w: 2, features: ['Ref($close, 30) / Ref($close, 31)', week] };
  const { explanation: coefficients } = await run(planted, { ...settings, model: 'logistic' });
  const { explanation: importances } = await run(planted, { ...settings, model: 'trees' });
  const [[name, value]] = explain(coefficients).table.rows;
  expect([name, Math.sign(value)]).toEqual([week, -1]);
  expect(explain(importances).table.rows[0][0]).toBe(week);
  expect(sum(importances.features.map(({ value }) => value))).toBeCloseTo(1, 12);
});

test('HAR finds volatility that clusters, and has no answer for direction', async () => {
  const random = new Random(1);
  const [closes, levels] = [100, 0].map((start) => new Array(6).fill(start));
  const step = (stock) => 0.01 * Math.exp((levels[stock] = 0.95 * levels[stock] + 0.2 * random.normal()));
  const market = marketOf(range(0, 700).map(() => closes.map((_, i) => (closes[i] *= 1 + step(i) * random.normal()))));
  const settings = { model: 'har', testFrom: '2025-06-01', testTo: '2025-11-30', horizon: 5 };
  expect(aucOf(await run(market, { ...settings, target: 'volatile' }))).toBeGreaterThan(0.7);
  await expect(run(market, settings)).rejects.toThrow('HAR has no answer');
});

test('two tokens lose what raw segments hold', async () => {
  const { raw, difference } = await ablateTokens(planted, {
    ...QUICK,
    ...ON_PLANTED,
    k: 2,
    segments: 'returns',
    model: 'logistic',
  });
  expect(raw.interval[0]).toBeGreaterThan(0.6);
  expect(difference.interval[1]).toBeLessThan(0);
});

test.each(SEGMENT_KINDS)('CRAFT with raw %s inputs reads the segments, and still predicts tokens', async (segments) => {
  const market = tinyMarket();
  const saved = await run(market, { model: 'craft-raw', segments });
  const inside = await (await openInside(market, saved.settings, saved.fits[0]))('MOVR', '2024-02-21');
  expect(inside.probability).toBeCloseTo(predictionsOf(saved)['2024-02-21 MOVR'], 5);
  expect(inside.nextToken.ranked).toHaveLength(TINY.k);
  const last = market.dates.indexOf('2024-02-20');
  const closes = range(last - 3, last + 1).map((day) => market.closes[3 * day + market.symbols.indexOf('MOVR')]);
  const moves = closes.slice(1).map((close) => close / closes[0] - 1);
  expectWithin(inside.steps.at(-1).segment, moves, 1e-6);
  expect(inside.steps.at(-1).token).toBeUndefined();
});
