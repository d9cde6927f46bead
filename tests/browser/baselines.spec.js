import { fixed } from '../../src/common/format.ts';
import { cliJson, flagsOf } from '../support/cli.js';
import { QUICK } from '../support/markets.js';
import { button, csvOf, drawn, expect, metric, open, figure, SERVED, test, train } from './site.js';

const run = (settings) => cliJson('run', SERVED['small.csv'], ...flagsOf({ ...QUICK, ...settings }));

test("one button says what tokens add, with the command line's AUCs", async ({ page }) => {
  await open(page, { at: 'tokens' });
  const section = page.locator('#tokens');
  await section.getByLabel('Segments', { exact: true }).selectOption('scaled');
  await expect((await drawn(page, 'What a token keeps')).locator('.legendtext')).toHaveCount(3);

  await button(section, 'Fit both').click();
  await expect(section.getByText('95% interval for the difference')).toBeVisible();
  const [raw, tokens] = await csvOf(page, 'on raw segments and on tokens');
  for (const [inputs, [, auc]] of Object.entries({ segments: raw, tokens })) {
    expect(Number(auc)).toBeCloseTo((await run({ model: 'trees', segments: 'scaled', inputs })).auc, 6);
  }
  await section.getByLabel('Tokens, k').fill('20');
  await expect(figure(page, 'on raw segments and on tokens')).toHaveCount(0);
});

test("the regression shows the command line's coefficients", async ({ page }) => {
  const settings = { model: 'logistic', inputs: 'segments' };
  await open(page, { at: 'train', ...settings });
  await train(page);
  const { acc, coefficients } = await run(settings);
  await expect(metric(page, 'acc')).toHaveText(fixed(acc, 4));
  const shown = Object.fromEntries(await csvOf(page, 'Coefficients'));
  expect(Object.keys(shown)).toHaveLength(QUICK.w);
  for (const { name, value } of coefficients) expect(Number(shown[name])).toBeCloseTo(value, 4);
});
