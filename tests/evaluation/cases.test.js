// Small invented markets, each with a trap for a scorer.
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/cli.js';

const path = (name, file) => fileURLToPath(new URL(`../fixtures/scoring/${name}/${file}.csv`, import.meta.url));
const score = (name) => ['score', path(name, 'prices'), '--predictions', path(name, 'predictions')];
const near = (value, digits = 4) => expect.closeTo(value, digits);

test('capital that is stuck over a holiday is not invested twice', async () => {
  expect(await cliJson(...score('capital-used-twice-two-exchanges'), '--cost', '0', '--long-only')).toMatchObject({
    totalReturn: near(0.1, 12),
    market: { totalReturn: near(0.1, 12) },
  });
});

test('a stray holiday row costs the other stocks nothing', async () => {
  const scores = await cliJson(...score('stray-holiday-row'));
  expect(scores).toMatchObject({ stockDays: 20, acc: near(0.35), totalReturn: near(0.0149) });
});

test('padding after a delisting is not scored, once it has lengthened', async () => {
  const prices = path('padded-after-delisting', 'prices');
  const { stockDays, acc } = await cliJson('run', prices, '--model', 'momentum', '--test', '2024-01-01:2024-03-31');
  // 99 of the 205 real stock-days are called rightly. So are the first four repeats, which are not yet known as padding.
  expect([stockDays, acc]).toEqual([205 + 4, (99 + 4) / (205 + 4)]);
});

test('a market that opens every day has 365 days a year', async () => {
  const { asr, periodsAYear } = await cliJson(...score('sharpe-seven-day-market'));
  expect(periodsAYear).toBe(365);
  expect(Math.abs(asr / 10.62 - 1)).toBeLessThan(0.01);
});

test('predictions dated by their signal are named as such, and scored rightly with --dated', async () => {
  const command = score('predictions-dated-by-signal-day');
  expect((await cli(...command)).stderr).toMatch(/day on which it was made.*--dated signal/);
  const scores = await cliJson(...command, '--dated', 'signal');
  expect(scores).toMatchObject({ acc: near(0.4419), asr: near(-0.7504), verdict: expect.stringMatching(/^It is/) });
  expect(scores.notes.join()).not.toMatch(/--dated/);
});
