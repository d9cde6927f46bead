import { fixed } from '../../src/common/format.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { cliJson, flagsOf, writePrices } from '../support/cli.js';
import { cutMarket, QUICK } from '../support/markets.js';
import { button, expect, figure, open, SERVED, test } from './site.js';

const claim = (page, id) => page.locator(`[data-claim="${id}"]`);
const listing = (page, files) => page.route('**/datasets/index.json', (route) => route.fulfill({ json: files }));

test("a claim queues what it lacks on a stand-in, and reports the command line's figure", async ({ page }) => {
  const aiRally = { ...QUICK, testFrom: '2024-01-01', testTo: '2024-06-30', validationMonths: 3 };
  const flags = ['--models', 'craft,craft-cc', '--seeds', '3', '--backend', 'wasm', ...flagsOf(aiRally)];
  const expected = cliJson('compare', SERVED['CHN.csv'], ...flags);
  await open(page, { at: 'reproduce', claimSeeds: 3, backend: 'wasm' });
  const [section, ablations] = [page.locator('#reproduce'), claim(page, 'ablations')];
  await expect(page.locator('[data-claim]')).toHaveCount(17);
  await expect(section.getByRole('listitem').filter({ hasText: 'CSI300 (CHN)' })).toContainText('a stand-in');
  await expect(claim(page, 'csi300-covid')).toContainText('The paper ACC 0.545 (MASTER 0.552)');
  await expect(claim(page, 'csi300-covid')).toContainText('do not cover all of it');
  await expect(ablations.locator('[data-verdict]')).toHaveText('not run');
  await expect(ablations).toContainText('Needs USA, JPN, EUR');

  await ablations.scrollIntoViewIfNeeded();
  await expect(ablations.locator('[data-estimate]')).toContainText('on this device');
  await button(ablations, 'Run 12 missing').click();
  await expect(section.getByRole('group', { name: 'Queue' })).toBeVisible();
  await expect(ablations.getByRole('button')).toHaveText(['Test it for luck']);

  const [craft, cc] = (await expected).rows.map(({ figures }) => figures.acc);
  await expect(ablations.locator('[data-ours]')).toContainText(
    `CRAFT ${fixed(craft.mean, 3)}, CRAFT −CC ${fixed(cc.mean, 3)}`,
  );
  await expect(ablations.locator('[data-ours]')).toContainText(`sd ${fixed(craft.deviation, 3)} over 3 seeds`);
  await expect(ablations.locator('[data-verdict]')).toHaveText(/inconclusive|does not hold/);
  await ablations.getByText('Rule, checks and differences').click();
  await expect(ablations).toContainText("CRAFT's ACC is clearly above each ablation's");
  for (const difference of ['CHN is a stand-in', 'our fast recipe', "k is 9 where the paper's is 150", 'over 3 seeds'])
    await expect(section.getByRole('list', { name: 'Differences in set-up' })).toContainText(difference);

  await button(ablations, 'Test it for luck').click();
  await expect(page.locator('#standings')).toContainText(fixed(cc.mean, 3));
  await expect(figure(page, 'Tests of CRAFT against CRAFT −CC')).toBeVisible();
  await expect(page.locator('#compare-title')).toBeInViewport();
  await expect(page).toHaveURL(/data=site%3ACHN|data=site:CHN/);
});

test("a file with the paper's credit is no stand-in, and its token use is judged without a run", async ({ page }) => {
  await listing(page, [{ name: 'CHN.csv', bytes: 1, credit: 'An invented credit' }]);
  const path = writePrices(cutMarket(simulateMarket({ seed: 2, signal: 0 }), { from: '2023-03-01' }));
  await page.route('**/datasets/CHN.csv', (route) => route.fulfill({ path }));
  await open(page, { at: 'reproduce' }, { data: 'site:CHN.csv' });
  await expect(claim(page, 'token-use').locator('[data-ours]')).toContainText(/of the tokens cover \d+\.\d%/);
  await expect(claim(page, 'token-use').locator('[data-verdict]')).toHaveText(/holds|does not hold/);
  await expect(page.getByRole('list', { name: 'The prices that are judged' })).toContainText("the paper's file");
  await expect(page.getByRole('list', { name: 'Differences in set-up' })).not.toContainText('stand-in');
});

test('a claim that was run on one CHN.csv is not run on another', async ({ page }) => {
  await open(page, { at: 'reproduce', claimSeeds: 1, backend: 'wasm' });
  const ablations = claim(page, 'ablations');
  await button(ablations, 'Run 4 missing').click();
  await expect(ablations.locator('[data-verdict]')).toHaveText('inconclusive');

  const other = cutMarket(simulateMarket({ seed: 3, signal: 0 }), { from: '2023-06-01', to: '2024-03-31' });
  await page.locator('#data input[type=file]').first().setInputFiles(writePrices(other, 'CHN.csv'));
  await expect(page).toHaveURL(/data=own/);
  await ablations.scrollIntoViewIfNeeded();
  await expect(ablations.locator('[data-verdict]')).toHaveText('not run');
  await expect(button(ablations, 'Run 4 missing')).toBeEnabled();

  await open(page, { at: 'reproduce', claimSeeds: 1 });
  await page.getByLabel('Stand-in for CHN').selectOption('site:CHN.csv');
  await expect(ablations.locator('[data-verdict]')).toHaveText('inconclusive');
});

test('runs on simulated prices never count', async ({ page }) => {
  await listing(page, []);
  await open(page, { at: 'compare', compareModels: ['momentum'] }, {});
  await button(page.locator('#compare'), 'Run 1 missing').click();
  await expect(page.locator('#standings')).toContainText('Momentum');
  await page.locator('#reproduce').scrollIntoViewIfNeeded();
  await expect(page.locator('[data-verdict]')).toHaveText(Array(17).fill('not run'));
  await expect(button(page.locator('#reproduce'), 'Nothing to run')).toBeDisabled();
});
