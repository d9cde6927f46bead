// What every model promises of a run.
import { beforeAll, describe, expect, test } from 'vitest';
import * as tf from '../../src/compute/tf.ts';
import { predictNextDay } from '../../src/experiment/next.ts';
import { openStudy, runExperiment } from '../../src/experiment/run.ts';
import { modelOf, MODEL_NAMES } from '../../src/models/catalogue.ts';
import { LEARNERS } from '../../src/models/registry.ts';
import { restoreModel } from '../../src/training/fit.ts';
import { cutMarket, editMarket, predictionsOf } from '../support/markets.js';
import { LEARNED, TINY, tinyMarket } from './registry.js';

const [DAY, NEXT_DAY] = ['2024-02-20', '2024-02-21'];

/** On the first target that the model answers. */
function run(market, settings) {
  const [target] = modelOf(settings.model).targets ?? ['up'];
  return runExperiment(market, { ...TINY, target, ...settings }, { backend: 'wasm' });
}

test('every model either fits itself or has a network, and never both', () => {
  expect(Object.keys(LEARNERS).sort()).toEqual(MODEL_NAMES.filter((model) => !modelOf(model).fit).sort());
});

describe.each(MODEL_NAMES)('%s', (model) => {
  let whole;
  beforeAll(async () => (whole = await run(tinyMarket(), { model })));

  test('is scored on the same stock-days as every other model', async () => {
    const reference = await run(tinyMarket(), { model: 'always-up' });
    expect(Object.keys(predictionsOf(whole))).toEqual(Object.keys(predictionsOf(reference)));
    expect(Object.keys(predictionsOf(whole)).length).toBeGreaterThan(100);
  });

  test('repeats under the same seed, and leaves no tensor behind', async () => {
    const held = () => [tf.memory().numTensors, tf.backend().numDataIds()];
    const before = held();
    expect(predictionsOf(await run(tinyMarket(), { model }))).toEqual(predictionsOf(whole));
    expect(held()).toEqual(before);
  });

  test('makes the same predictions up to a day, whatever happens after it', async () => {
    const later = (close, date, symbol) => (symbol === 'MOVR' ? NaN : close * (0.5 + Number(date.slice(-1)) / 7));
    const bent = editMarket(tinyMarket(), (close, date, symbol) => (date > DAY ? later(close, date, symbol) : close));
    // The prediction for NEXT_DAY is made at the close of DAY, before anyone knows that the market will stay shut.
    const shut = { ...bent, dates: bent.dates.map((date) => (date > DAY ? weekLater(date) : date)) };
    const known = Object.values(predictionsOf(whole, { to: NEXT_DAY }));
    expect(Object.values(predictionsOf(await run(shut, { model }), { to: weekLater(NEXT_DAY) }))).toEqual(known);

    const ended = await run(cutMarket(tinyMarket(), { to: DAY }), { model });
    expect(predictionsOf(ended)).toEqual(predictionsOf(whole, { to: DAY }));
  });

  test('predicts the next day as its run did, from only the days that it needs', async () => {
    const { stocks } = await predictNextDay(cutMarket(tinyMarket(), { to: '2024-03-19' }), whole, 'wasm');
    const made = predictionsOf(whole);
    expect(stocks).toHaveLength(3);
    for (const { symbol, probability } of stocks) expect(probability).toBeCloseTo(made[`2024-03-20 ${symbol}`], 6);
  });

  test('predicts the same from what was saved, without fitting again', async () => {
    const { settings, fits } = structuredClone(whole);
    const [{ learned, weights }] = fits;
    const study = openStudy(tinyMarket(), settings, learned);
    study.learn = async (name) => learned[name];
    const days = study.samples(study.split.test, study.split.end);
    const probabilities = await (await restoreModel(study, weights)).predict(days);
    expect([...probabilities]).toEqual(Object.values(predictionsOf(whole)));
  });

  if (!LEARNED.includes(model)) return;

  test('differs under another seed', async () => {
    expect(predictionsOf(await run(tinyMarket(), { model, seed: 1 }))).not.toEqual(predictionsOf(whole));
  });
});

function weekLater(date) {
  return new Date(Date.parse(date) + 7 * 86_400_000).toISOString().slice(0, 10);
}
