import { expect, test } from 'vitest';
import { mean } from '../../src/common/arrays.ts';
import { accuracy } from '../../src/evaluation/classification.ts';
import { pooled } from '../../src/evaluation/daily.ts';
import { readBundle, writeBundle } from '../../src/experiment/bundle.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { lossChart } from '../../src/notebook/sections/train/loss-chart.ts';
import { noSkillLosses } from '../../src/training/no-skill.ts';
import { QUICK, smallMarket } from '../support/markets.js';

test('the no-skill losses are the entropies of the labels and of the next tokens', () => {
  const [labels, tokens] = [Int8Array.of(1, 1, 1, 0, -1, -1), Int32Array.of(9, 0, 2, 5, 7, 7)];
  expect(noSkillLosses({ history: { stocks: 1 }, labels, inputs: { tokens } }, Int32Array.of(0, 1, 2, 3, 4))).toEqual({
    movement: expect.closeTo(0.562335, 6),
    tokens: expect.closeTo(Math.log(4), 9),
  });
});

test('a run keeps its two losses and its validation days, also in a bundle, and is charted without them too', async () => {
  const run = await runExperiment(smallMarket(0), QUICK, { backend: 'wasm' });
  const { training, validation, validationDays, tokenSummary } = run;
  expect(accuracy(pooled(validationDays))).toBe(validation.acc);
  expect(validationDays.at(-1).date < run.test.dates[0]).toBe(true);
  expect(training.noSkill.tokens).toBeCloseTo(Math.log(tokenSummary.effective), 1);

  const curve = (chart, name) => chart.data.find((trace) => trace.name === name).y;
  const chart = lossChart(training, QUICK.epochs);
  const [movement, tokens] = ['Validation', 'Validation, token loss'].map((name) => curve(chart, name)[0]);
  expect(tokens + run.settings.lambda * movement).toBeCloseTo(training.validationLosses[0], 6);
  // Nothing can be learned of a random walk's movement.
  expect(Math.abs(mean(curve(chart, 'Batches')) - Math.LN2)).toBeLessThan(0.1);
  expect(curve(lossChart({ ...training, movement: undefined }, 2), 'Validation')).toEqual(training.validationLosses);

  const stored = await readBundle(new File([await writeBundle({ name: 'run', run })], 'run.craft'));
  expect(stored.run).toMatchObject({ training, validationDays, tokenSummary });
});
