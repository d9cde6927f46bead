import { cli, flagsOf } from '../support/cli.js';
import { QUICK } from '../support/markets.js';
import { button, csvOf, drawn, expect, metric, open, SERVED, test } from './site.js';

const CHART = "How far each day's predictions moved";

async function audited(...flags) {
  const { stdout } = await cli(
    'audit',
    SERVED['small.csv'],
    ...flagsOf(QUICK),
    '--backend',
    'wasm',
    '--json',
    ...flags,
  );
  return JSON.parse(stdout);
}

test('CRAFT passes and the leaky smoother fails, as on the command line', async ({ page }) => {
  const [honest, leaky] = [audited(), audited('--leaky', '--after', '2024-02-01')];
  const section = page.locator('#audit');
  await open(page, { at: 'audit', backend: 'wasm' });
  await button(section, 'Run the audit').click();
  await expect(section.locator('[data-sentence]')).toHaveText((await honest).sentence);
  await expect(metric(page, 'audit-before')).toHaveText('0');
  expect((await csvOf(page, CHART)).map(([date, change]) => ({ date, change: Number(change) }))).toEqual(
    (await honest).days.map(({ date, change }) => ({ date, change: expect.closeTo(change, 5) })),
  );

  await section.getByLabel('Use the leaky smoother').check();
  await section.getByLabel('Bend after').press('Home');
  await expect(section.getByText('The controls have changed')).toBeVisible();
  await button(section, 'Run the audit').click();
  await expect(section.locator('[data-sentence]')).toHaveText((await leaky).sentence);
  await expect(section.getByText('failed', { exact: true })).toBeVisible();
  await expect(await drawn(page, CHART)).toContainText('a leak');
});

test('an audit shows its progress and can be stopped, and a short test period is refused', async ({ page }) => {
  const section = page.locator('#audit');
  await open(page, { at: 'audit', backend: 'wasm', epochs: 10_000 });
  await button(section, 'Run the audit').click();
  await expect(section.getByText('Run 1 of 2, on the prices as they are. Training…')).toBeVisible();
  await button(section, 'Stop').click();
  await expect(button(section, 'Run the audit')).toBeEnabled();
  await expect(section.getByRole('alert')).toHaveCount(0);

  await open(page, { at: 'audit', testTo: '2024-02-02' });
  await expect(section.getByRole('alert')).toContainText('at least three trading days');
  await expect(button(section, 'Run the audit')).toBeDisabled();
});
