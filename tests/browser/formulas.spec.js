import { button, csvOf, drawn, expect, metric, open, test } from './site.js';

const TITLE = 'The formula on BNK2';

test('a formula is typed, counted, saved and then run as a model', async ({ page }) => {
  await open(page, { at: 'formulas' });
  const section = page.locator('#formulas');
  const editors = section.getByRole('textbox', { name: 'Formula' });
  await drawn(page, TITLE);
  const table = JSON.stringify(await csvOf(page, TITLE));
  expect(table).toContain('2024-01-31');
  expect(table).not.toContain('2024-02-01');

  await button(section, 'Add a formula').click();
  await expect(editors).toHaveCount(2);
  await editors.last().fill('Ref(pullback, -1)');
  await expect(section.getByText('would read the future')).toBeVisible();
  await expect(section.locator('.cm-lintRange-error')).toHaveText('-1');
  await expect(button(section, 'Run as a model')).toBeDisabled();

  await editors.last().fill('');
  await editors.last().pressSequentially('2 * pul');
  await page.getByRole('option', { name: 'pullback' }).click();
  await expect(metric(page, 'formulasTried')).toHaveText('2');

  // A link with other cells loses none of the saved ones, and another spelling is not another try.
  await open(page, { at: 'formulas', cells: [{ name: 'theirs', text: '2*(Mean($close,5)/$close-1)' }] });
  await drawn(page, TITLE);
  await expect(metric(page, 'formulasTried')).toHaveText('2');
  await open(page, { at: 'formulas' });
  await expect(editors).toHaveText(['Mean($close, 5) / $close - 1', '2 * pullback']);

  await editors.last().click();
  await button(section, 'Run as a model').click();
  await expect(page.locator('#results')).toContainText('2 * (Mean($close, 5) / $close - 1)');
  await expect(page.locator('#results')).toContainText('allowing for the 2 formulas tried');
});
