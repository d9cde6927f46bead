// Drives each section of the built site, and checks its numbers against the command line's.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { fixed, percent } from '../../src/common/format.ts';
import { cliJson, flagsOf, tempFolder } from '../support/cli.js';
import { QUICK } from '../support/markets.js';
import { button, csvOf, drawn, expect, figure, metric, open, saved, SERVED, test, train } from './site.js';

const run = (settings, ...flags) =>
  cliJson('run', SERVED['small.csv'], ...flagsOf({ ...QUICK, ...settings }), '--backend', 'wasm', ...flags);

test('the first visit draws the simulated market, labelled so, from a small script', async ({ page, request }) => {
  await page.goto('./');
  await expect(figure(page, 'prices and the split').locator('.scatterlayer path').first()).toBeInViewport();
  await expect(figure(page, 'prices and the split')).toContainText('simulated prices');
  await expect(page.getByText('not investment advice')).toBeVisible();

  const html = await (await request.get('./')).text();
  const scripts = [...html.matchAll(/(?:src|href)="([^"]+\.js)"/g)].map(async ([, path]) =>
    (await request.get(path)).body(),
  );
  expect(gzipSync(Buffer.concat(await Promise.all(scripts))).length).toBeLessThan(250_000);
});

test('tokens: the window snaps as it is dragged, and the codebook is the command line’s', async ({ page }) => {
  await open(page, { at: 'tokens', windowEnd: '2023-10-02' });
  await expect(metric(page, 'meanSquaredDistance')).toHaveText((await run()).meanSquaredDistance.toPrecision(4));
  expect(await csvOf(page, 'The codebook')).toHaveLength(QUICK.k);

  const area = await (await drawn(page, 'Drag the window')).locator('.nsewdrag').boundingBox();
  await page.mouse.move(area.x + area.width / 2, area.y + 50);
  await page.mouse.down();
  await page.mouse.move(area.x + 0.9 * area.width, area.y + 50, { steps: 3 });
  await page.mouse.up();
  await expect(page).toHaveURL(/windowEnd=2023-11/);
  const snapped = await csvOf(page, 'It snaps to token');
  const token = (await figure(page, 'It snaps to token').getByRole('heading').textContent()).split(' ').at(-1);
  const centroid = (await csvOf(page, 'The codebook')).find(([id]) => id === token).slice(3);
  expect(snapped.filter(([series]) => series === 'Nearest centroid').map((row) => row[2])).toEqual(['0', ...centroid]);

  await page.locator('#tokens').getByLabel('CHN.csv').check();
  await expect((await drawn(page, 'Token use')).locator('.legendtext')).toHaveText(['small', 'CHN', 'Even use']);
});

test('a run, its inner view and its backtests match the command line', async ({ page }) => {
  await open(page, { insideStock: 'STAY', insideDate: '2024-03-05' });
  await expect(page.locator('[data-backend]')).toContainText('Chosen because');
  await page.getByLabel('Backend').selectOption('wasm');
  await train(page);
  const predictions = `${tempFolder()}/predictions.csv`;
  const expected = await run({}, '--predictions', predictions);
  for (const name of ['acc', 'mcc', 'baselineAcc', 'validationLoss'])
    await expect(metric(page, name)).toHaveText(fixed(expected[name], 4));
  for (const title of ['Loss', 'Confusion matrix', 'Calibration', 'By confidence', /^By stock/])
    await drawn(page, title);

  const [, probability] = readFileSync(predictions, 'utf8').match(/2024-03-05,STAY,(.*)/);
  await expect(metric(page, 'probability')).toHaveText(fixed(Number(probability), 4));
  for (const title of ['What the network reads', 'Along time', 'Across stocks', 'Next token']) await drawn(page, title);
  const weights = (await csvOf(page, 'Across stocks')).map(([, weight]) => Number(weight));
  expect(weights.reduce((a, b) => a + b)).toBeCloseTo(1, 6);

  const backtest = page.locator('#backtest');
  await backtest.getByLabel('Gate').first().fill('0.75');
  await expect(backtest).toContainText('No probability passed the gate of 0.75');
  await expect(page.locator('#rules tbody tr').first()).toContainText('no trades');
  const byRank = await cliJson('score', SERVED['small.csv'], '--predictions', predictions, '--gate', '0.75');
  await expect(metric(page, 'asr')).toHaveText(fixed(byRank.rankRule.asr, 3));
  await button(page, 'Use the rank rule').click();
  await backtest.getByLabel('Cost').fill('10');
  for (const label of ['Buys pay too', 'Long-only', 'One-day delay']) await backtest.getByLabel(label).check();
  const strict = await cliJson(
    'score',
    SERVED['small.csv'],
    '--predictions',
    predictions,
    ...'--rule rank --cost 10 --both-sides --long-only --delay'.split(' '),
  );
  await expect(metric(page, 'asr')).toHaveText(fixed(strict.asr, 3));
  await expect(metric(page, 'rmdd')).toHaveText(percent(strict.rmdd));
  await backtest.getByText("each day's positions").click();
  for (const title of ['Equity against', 'Drawdown', 'Monthly returns', /^Exposure/, 'Turnover'])
    await drawn(page, title);
  expect(await csvOf(page, 'Positions into')).toHaveLength(1);

  await page.locator('#tokens').getByLabel('Tokens, k').fill('20');
  await expect(page.locator('#train')).toContainText('stale');
  await button(page.locator('#train'), 'Restore them').click();
  await expect(page.locator('#train')).not.toContainText('stale');
  await expect(page).toHaveURL(new RegExp(`[#&]k=${QUICK.k}\\b`));
});

test('a run on WebGPU agrees with one on Wasm', async ({ page }) => {
  await open(page, { backend: 'webgpu' });
  await expect(page.locator('[data-backend="webgpu"]')).toContainText('You chose it');
  await train(page);
  expect(Number(await metric(page, 'validationLoss').textContent())).toBeCloseTo((await run()).validationLoss, 3);
});

test('a walking ensemble fills every panel, and predicts the next day as the command line does', async ({ page }) => {
  const settings = { refitMonths: 1, ensemble: 2 };
  await open(page, { ...settings, insideDate: '2024-03-20', backend: 'wasm' });
  await train(page);
  await expect(metric(page, 'acc')).toHaveText(fixed((await run(settings)).acc, 4));
  await expect(metric(page, 'probability')).toHaveText(/^0\.\d{4}$/);

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export the bundle').click()]);
  const { stocks } = await cliJson('next', SERVED['small.csv'], '--bundle', await download.path(), '--backend', 'wasm');
  await button(page, /Predict the day after 2024-03-29/).click();
  await expect(figure(page, 'The trading day after').locator('td:nth-child(2)')).toHaveText(
    stocks.map(({ probability }) => fixed(probability, 4)),
  );
});

test('a sweep shows validation scores alone, and names no value that luck could have made', async ({ page }) => {
  await open(page, { sweep: 'heads', sweepSeeds: 2, backend: 'wasm', heads: 8, at: 'sweep' });
  await expect(page.locator('#sweep [data-estimate]')).toContainText('about');
  await button(page, 'Run the sweep (6 runs)').click();
  await expect(page.locator('#sweep')).toContainText('6 of 6 runs are done');
  await drawn(page, 'Validation ACC against heads');
  await expect(metric(page, 'acc')).toHaveCount(0);
  await expect(figure(page, 'Saved runs')).toHaveCount(0);

  const [, heads, best] = (await csvOf(page, 'Validation ACC against heads')).sort((a, b) => b[2] - a[2])[0];
  const seeds = await Promise.all([0, 1].map((seed) => run({ heads, seed })));
  expect(Number(best)).toBeCloseTo((seeds[0].validation.acc + seeds[1].validation.acc) / 2, 10);
  await expect(metric(page, 'sweep')).toContainText(/No value of heads stands out.*would detect/);
  await expect(button(page, /Adopt/)).toHaveCount(0);

  await open(page, { model: 'momentum', at: 'sweep' });
  await expect(page.locator('#sweep')).toContainText('does not read k');
  await expect(button(page, 'Run the sweep')).toBeDisabled();
});

test('figures, tables and the report export, and a bundle opens in another browser', async ({
  page,
  browser,
  baseURL,
}) => {
  await open(page, { backend: 'wasm' });
  await train(page);
  const exported = async (title, format) => (await saved(page, button(figure(page, title), format))).buffer;
  expect((await exported('Calibration', 'SVG')).toString()).toMatch(/^<svg.*Calibration \(from real prices\)/s);
  expect((await exported('Calibration', 'PNG')).subarray(1, 4).toString()).toBe('PNG');
  expect((await exported('Saved runs', 'LaTeX')).toString()).toMatch(/\\toprule\nRun & Prices & ACC/);

  const acc = await metric(page, 'acc').textContent();
  const elsewhere = await (await browser.newContext({ baseURL, serviceWorkers: 'block' })).newPage();
  const report = (await saved(page, button(page, 'Export the report'))).buffer.toString();
  expect(report).not.toMatch(/<script|src="(?!data:)|href=/);
  await elsewhere.setContent(report);
  await expect(elsewhere.getByRole('cell', { name: acc }).first()).toBeVisible();
  expect(
    await elsewhere.locator('img').evaluateAll((images) => images.filter((image) => image.naturalWidth).length),
  ).toBe(9);

  await open(elsewhere, {}, {});
  await elsewhere.getByLabel('Open a bundle').setInputFiles(await saved(page, button(page, 'Export the bundle')));
  await expect(metric(elsewhere, 'acc')).toHaveText(acc);
  await expect(elsewhere.locator('#inside')).toContainText('needs the prices that the run was made on');
  await button(elsewhere, 'small.csv').click();
  await expect(metric(elsewhere, 'probability')).toHaveText(await metric(page, 'probability').textContent());
  await elsewhere.context().close();
});

test('the link restores the view, and runs can be named, compared and deleted', async ({ page }) => {
  await open(page, { seeds: 2 });
  await page.getByLabel('Second stock').selectOption('CHP3');
  await page.getByRole('button', { name: 'Train' }).click();
  await expect(figure(page, 'Saved runs')).toContainText('Over its 2 seeds');
  await page.getByLabel('Name', { exact: true }).first().fill('Mine');
  await page.keyboard.press('Enter');
  await page.getByLabel('Show Mine').check();
  await page.getByRole('link', { name: 'Backtest' }).click();
  await expect(page).toHaveURL(/at=backtest.*run=/);

  await page.reload();
  await expect(page.getByLabel('Second stock')).toHaveValue('CHP3');
  await expect(page.getByLabel('Show Mine')).toBeChecked();
  await expect(page.getByRole('heading', { name: 'Backtest' })).toBeInViewport();
  page.on('dialog', (dialog) => dialog.accept());
  await button(figure(page, 'Saved runs'), 'Delete').first().click();
  await expect(page.getByLabel('Show Mine')).toHaveCount(0);
  await page.reload();
  await expect(figure(page, 'Saved runs').locator('tbody tr')).toHaveCount(1);
});

test('bad settings name their cause, and a market named CHN trades long only', async ({ page }) => {
  await open(page, { data: 'site:CHN.csv' });
  await expect(page.getByLabel('Long-only')).toBeChecked();
  await page.getByText('All settings').click();
  await page.getByLabel('Heads', { exact: true }).fill('3');
  await expect(page.locator('#train').getByRole('alert')).toContainText('d = 8 is not divisible by 3 heads');
  await expect(page.getByRole('button', { name: 'Train' })).toBeDisabled();
  await page.getByLabel('Heads', { exact: true }).first().fill('2');
  await page.getByLabel('Learning rate', { exact: true }).fill('1e30');
  await page.getByRole('button', { name: 'Train' }).click();
  await expect(page.locator('#train').getByRole('alert')).toContainText('The loss turned NaN');

  await page.locator('#data').getByLabel('Regime').selectOption('covid');
  await expect(page.locator('#data')).toContainText('no trading day in the test period');
  await button(page.locator('#data'), /Test from .* instead/).click();
  await expect(page.locator('#data')).toContainText('Validation, from');
});

test('this device can be measured, and the figures copied', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page);
  await button(page, 'Measure this device').click();
  await button(page, 'Copy the figures').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/Wasm SIMD.*\t1\t[\d,]+\t[\d.]+/);
});
