import { expect, test } from 'vitest';
import { mean } from '../../src/common/arrays.ts';
import { readBundle, writeBundle } from '../../src/experiment/bundle.ts';
import { predictNextDay } from '../../src/experiment/next.ts';
import { planParts } from '../../src/experiment/parts.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { cutMarket, editMarket, predictionsOf, QUICK, smallMarket } from '../support/markets.js';

const market = smallMarket();
const WALK = { testFrom: '2024-01-01', refitMonths: 1 };
const run = (settings, prices = market, options) =>
  runExperiment(prices, { ...QUICK, ...settings }, { backend: 'wasm', ...options });

test.each([undefined, 3])(
  'a walk forward joins the runs of its steps, with a window of %s months',
  async (trainMonths) => {
    const steps = [
      ['01-01', '01-31'],
      ['02-01', '02-29'],
      ['03-01', '03-31'],
    ];
    const separate = [];
    for (const [from, to] of steps)
      separate.push(await run({ testFrom: `2024-${from}`, testTo: `2024-${to}`, trainMonths }));
    const walk = await run({ ...WALK, trainMonths });
    expect(predictionsOf(walk)).toEqual(Object.assign({}, ...separate.map((each) => predictionsOf(each))));
    expect(walk.fits[1].learned.centroids).not.toEqual(walk.fits[0].learned.centroids);
    expect(walk.validation).toEqual(separate[0].validation);
  },
);

test('steps that begin on the 31st leave no day out, and take none twice', () => {
  const plan = planParts(market.dates, parseSettings({ testFrom: '2023-10-31', testTo: '2030-01-01', refitMonths: 1 }));
  const days = plan.flatMap(([{ testFrom, testTo }]) =>
    market.dates.filter((date) => testFrom <= date && date <= testTo),
  );
  expect(days).toEqual(market.dates.filter((date) => date >= '2023-10-31'));
});

test('a later day moves no earlier prediction of a walk forward', async () => {
  const bent = editMarket(market, (close, date) => (date > '2024-02-12' ? close * 1.3 : close));
  expect(predictionsOf(await run(WALK, bent), { to: '2024-02-13' })).toEqual(
    predictionsOf(await run(WALK), { to: '2024-02-13' }),
  );
});

test.each(['craft', 'momentum'])('%s with a rolling window forgets the days long before it', async (model) => {
  const bent = editMarket(market, (close, date) =>
    date < '2023-08-01' ? close * (1 + Number(date.slice(8)) / 100) : close,
  );
  const settings = { model, trainMonths: 3 };
  expect(predictionsOf(await run(settings, bent))).toEqual(predictionsOf(await run(settings)));
});

test("an ensemble is the mean of its members, and shares none with another seed's", async () => {
  const members = [predictionsOf(await run({ seed: 2 })), predictionsOf(await run({ seed: 3 }))];
  const ensemble = predictionsOf(await run({ seed: 1, ensemble: 2 }));
  expect(ensemble).toEqual(
    Object.fromEntries(Object.keys(members[0]).map((key) => [key, mean(members.map((member) => member[key]))])),
  );
});

test('a walking ensemble resumes from any checkpoint', async () => {
  const checkpoints = [];
  const settings = { ...WALK, ensemble: 2 };
  const whole = await run(settings, market, {
    onCheckpoint: (checkpoint) => checkpoints.push(structuredClone(checkpoint)),
  });
  expect(checkpoints).toHaveLength(3 * 2 * QUICK.epochs);
  for (const resume of [checkpoints[2], checkpoints[7], checkpoints.at(-1)]) {
    expect(predictionsOf(await run(settings, smallMarket(), { resume }))).toEqual(predictionsOf(whole));
  }
});

test.each([{}, { ...WALK, ensemble: 2 }, { model: 'lstm' }, { model: 'arma' }])(
  'the next day from a bundle is what the run would have said, for %j',
  async (settings) => {
    const whole = await run(settings);
    const bundle = await writeBundle({
      name: 'early',
      run: await run(settings, cutMarket(market, { to: '2024-03-05' })),
    });
    const { run: saved } = await readBundle(new File([bundle], 'early.craft'));
    const next = await predictNextDay(cutMarket(market, { to: '2024-03-12' }), saved, 'wasm');

    const expected = Object.entries(predictionsOf(whole)).filter(([key]) => key.startsWith('2024-03-13'));
    expect(
      Object.fromEntries(next.stocks.map(({ symbol, probability }) => [`2024-03-13 ${symbol}`, probability])),
    ).toEqual(Object.fromEntries(expected));
    expect(next.notes.join()).toMatch(/1 stock left out.*SHP6/);
    expect(next.stocks[0].testDays).toBe(saved.test.dates.length);
  },
);

test('the next day needs only recent prices, and refuses days that the run learned from', async () => {
  const saved = await run();
  const recent = await predictNextDay(cutMarket(market, { from: '2024-02-15' }), saved, 'wasm');
  expect(recent).toEqual(await predictNextDay(market, saved, 'wasm'));
  await expect(predictNextDay(cutMarket(market, { to: '2023-12-01' }), saved)).rejects.toThrow(/learned from/);
  await expect(predictNextDay(cutMarket(market, { from: '2024-03-20' }), saved, 'wasm')).rejects.toThrow(
    /longer history/,
  );
});
