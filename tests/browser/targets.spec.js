import { button, drawn, expect, figure, metric, open, test, train } from './site.js';

test('the target is chosen beside the model, and every section follows it', async ({ page }) => {
  await open(page, { at: 'train', model: 'momentum' });
  const controls = page.locator('#start');
  await controls.getByLabel('Target').selectOption('volatile');
  await controls.getByLabel('Horizon, days').fill('5');
  await expect(page.locator('#train')).toContainText('Momentum has no answer for the target "volatile"');
  await controls.getByLabel('Model').selectOption('logistic');
  await train(page);
  await expect(page).toHaveURL(/target=volatile&horizon=5/);
  await expect(await drawn(page, 'Confusion matrix')).toContainText('Said calm');

  await page.locator('#backtest').scrollIntoViewIfNeeded();
  await expect(page.locator('#backtest')).toContainText('This target has no backtest');
  await expect(metric(page, 'asr')).toHaveCount(0);

  await page.locator('#compare').scrollIntoViewIfNeeded();
  await expect(page.locator('#compare')).toContainText('having no answer for this target: ARMA, Momentum, Reversal');
  await expect(page.locator('#standings tbody tr')).toHaveText([/no backtest/, /Always volatile.*no backtest/s]);

  await button(page, /Predict the 5 days after/).click();
  await expect(figure(page, 'The 5 trading days after')).toContainText('P(volatile)');
});
