import { expect, test } from 'vitest';
import * as tf from '../../src/compute/tf.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { onEveryBackend } from '../support/backends.js';
import { cutMarket, editMarket, predictionsOf, QUICK, smallMarket } from '../support/markets.js';

const market = smallMarket();
const [DAY, NEXT_DAY] = ['2024-02-20', '2024-02-21'];

onEveryBackend('a run', (backend) => {
  const run = (prices, settings, options) => runExperiment(prices, { ...QUICK, ...settings }, { backend, ...options });

  test.each(['fast', 'paper'])(
    'with the %s recipe repeats under one seed, and differs under another',
    async (recipe) => {
      const first = predictionsOf(await run(market, { recipe }));
      expect(Object.keys(first).length).toBeGreaterThan(250);
      expect(predictionsOf(await run(smallMarket(), { recipe }))).toEqual(first);
      expect(predictionsOf(await run(market, { recipe, seed: 1 }))).not.toEqual(first);
    },
  );

  test('makes the same predictions up to a day, whatever happens after it', async () => {
    const whole = await run(market);
    const known = predictionsOf(whole, { to: NEXT_DAY }); // the last of these is made at the close of DAY
    const bent = await run(
      editMarket(market, (close, date, symbol) => (date > DAY ? close * (0.5 + symbol.charCodeAt(0) / 100) : close)),
    );
    expect(predictionsOf(bent, { to: NEXT_DAY })).toEqual(known);
    expect(predictionsOf(bent)).not.toEqual(predictionsOf(whole));

    const delisted = editMarket(market, (close, date, symbol) => (date > DAY && symbol < 'M' ? NaN : close));
    expect(predictionsOf(await run(delisted), { to: NEXT_DAY })).toEqual(known);
    expect(predictionsOf(await run(cutMarket(market, { to: DAY })))).toEqual(predictionsOf(whole, { to: DAY }));
  });

  test('is not moved by a stock that has yet to become active', async () => {
    const without = await run(cutMarket(market, { keep: (symbol) => symbol !== 'STAY' }));
    const late = await run(
      editMarket(market, (close, date, symbol) => (symbol === 'STAY' && date < '2024-03-08' ? NaN : close)),
    );
    expect(predictionsOf(late)).toEqual(predictionsOf(without));
  });

  test('predicts a halted stock for the first day of its halt, and then not until it has traded again', async () => {
    const days = Object.keys(predictionsOf(await run(market))).filter((key) => /^2024-03-1\d SHP6/.test(key));
    expect(days).toEqual(['2024-03-11 SHP6', '2024-03-19 SHP6']);
  });

  test('goes on from a checkpoint exactly as if it had never stopped', async () => {
    const checkpoints = [];
    const settings = { epochs: 3, dropout: 0.1 };
    const whole = await run(market, settings, {
      onCheckpoint: (checkpoint) => checkpoints.push(structuredClone(checkpoint)),
    });
    const resumed = await run(market, settings, { resume: checkpoints[0] });
    expect(predictionsOf(resumed)).toEqual(predictionsOf(whole));
    expect(resumed.training.losses).toEqual(whole.training.losses);
  });

  test('keeps the epoch with the lowest validation loss', async () => {
    const forEpochs = (epochs) => run(market, { recipe: 'paper', learningRate: 1, epochs });
    const losses = (await forEpochs(10)).training.validationLosses;
    const best = losses.findIndex((loss, epoch) => losses[epoch + 1] > loss) + 1;
    const [short, long] = [await forEpochs(best), await forEpochs(best + 1)];
    expect(long.training).toMatchObject({ keptEpoch: best, validationLoss: losses[best - 1] });
    expect(predictionsOf(long)).toEqual(predictionsOf(short));
  });

  test('holds its memory flat from the second epoch on, and across 20 runs', async () => {
    const usage = () => [
      tf.memory().numTensors,
      tf.memory().numBytesAllocatedInGPU,
      tf.backend().numDataIds(),
      tf.backend().wasm?.HEAPU8.length,
    ];
    const [epochs, runs] = [[], []];
    await run(market, { epochs: 4 }, { onCheckpoint: () => epochs.push(usage()) });
    expect(epochs.slice(2)).toEqual([epochs[1], epochs[1]]);
    while (runs.length < 20) runs.push(await run(market, { epochs: 1, seed: runs.length }).then(usage));
    expect(runs.at(-1)).toEqual(runs[1]);
  });

  test('says so when the loss turns NaN, and frees its memory', async () => {
    const before = tf.memory().numTensors;
    await expect(run(market, { learningRate: 1e30 })).rejects.toThrow(/NaN.*Lower the rate/);
    expect(tf.memory().numTensors).toBe(before);
  });

  test.each([
    [{ k: 1000, testFrom: '2023-10-01' }, /k = 1000 is more than the \d+ segments.*Lower k/],
    [{ d: 10, heads: 4 }, /d = 10 is not divisible by 4 heads. Set d to 12/],
    [{ testFrom: '2023-08-01' }, /Too few days for this split.*Testing on 2024-02-01:2024-03-29.*would fit/],
    [{ testFrom: '2030-01-01', testTo: '2030-02-01' }, /no trading day in the test period/],
    [{ testFrom: '2024-02-30' }, /start of the test must be a date/],
    [{ k: 2.5 }, /k must be a whole number from 2 to 1000, but is 2.5/],
    [{ depth: 3 }, /depth is not a setting/],
  ])('refuses %j', async (settings, message) => {
    await expect(run(market, settings)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  test('refuses prices that never move', async () => {
    await expect(run(editMarket(market, () => 5))).rejects.toThrow(/No stock can be predicted.*keeps repeating/);
  });
});
