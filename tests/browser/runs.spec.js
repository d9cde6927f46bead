// A run is found by its key, and never by its name, its place in a list or its age.
import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fixed } from '../../src/common/format.ts';
import { simulateMarket } from '../../src/market/simulate.ts';
import { writePrices } from '../support/cli.js';
import { cutMarket, smallMarket } from '../support/markets.js';
import { button, csvOf, expect, figure, metric, open, saved, test, train } from './site.js';

const exportBundle = (page) => saved(page, button(page, 'Export the bundle'));
const openBundles = (page, files) => page.getByLabel('Open a bundle').setInputFiles(files);

function edited(bundle, edit) {
  const content = JSON.parse(gunzipSync(bundle.buffer));
  edit(content);
  return { ...bundle, buffer: gzipSync(JSON.stringify(content)) };
}

async function openPrices(page, seed, to) {
  const market = cutMarket(simulateMarket({ seed, signal: 0.8 }), {
    from: '2023-06-01',
    to,
    keep: (_, stock) => stock < 8,
  });
  const buffer = readFileSync(writePrices(market, 'prices.csv'));
  const before = await page.locator('#data code').textContent();
  await page.getByLabel('Open files').setInputFiles({ name: 'prices.csv', mimeType: 'text/csv', buffer });
  await expect(page.locator('#data code')).not.toHaveText(before);
}

test('with two datasets of one name, Next day keeps the chosen run, and its data and settings come back', async ({
  page,
}) => {
  await open(page, { epochs: 1 });
  await openPrices(page, 3, '2024-03-28');
  await train(page);
  await page.getByLabel('Name', { exact: true }).first().fill('Chosen');
  await page.keyboard.press('Enter');

  await openPrices(page, 4, '2024-04-30');
  await page.getByText('All settings').click();
  await page.getByRole('spinbutton', { name: 'Dropout' }).fill('0.3');
  await button(page, 'Train').click();
  await expect(figure(page, 'Saved runs').locator('tbody tr')).toHaveCount(2);
  const prices = await figure(page, 'Saved runs').locator('td:nth-child(2)').allTextContents();
  expect(new Set(prices).size).toBe(2);

  await page.getByLabel('Show Chosen').check();
  await openPrices(page, 3, '2024-05-31');
  await button(page, /Predict the day after/).click();
  await expect(figure(page, 'The trading day after')).toContainText('by the run "Chosen"');

  await expect(page.locator('#train')).toContainText('the data and settings have changed');
  await button(page.locator('#train'), 'Restore them').click();
  await expect(page.locator('#train')).not.toContainText('stale');
  await expect(page.getByRole('spinbutton', { name: 'Dropout' })).toHaveValue('');
  await expect(button(page, 'Predict the day after 2024-03-28')).toBeAttached();
});

test("MASTER's heading notices other volumes and an added index, and the run's prices come back", async ({ page }) => {
  const { dates, symbols, closes } = smallMarket();
  const csv = (name, rows) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(rows.join('\n')) });
  const prices = (scale) =>
    csv('prices.csv', [
      'date,symbol,close,volume',
      ...[...closes].flatMap((close, cell) => {
        const [date, symbol] = [dates[Math.floor(cell / symbols.length)], symbols[cell % symbols.length]];
        return close ? `${date},${symbol},${close},${1000 + scale * (cell % 11)}` : [];
      }),
    ]);
  const section = page.locator('#train');
  await open(page, { model: 'master', epochs: 1 });
  await page.getByLabel('Open files').setInputFiles(prices(1));
  await expect(page).toHaveURL(/data=own/);
  await train(page);

  for (const [label, file] of [
    ['Add an index series', csv('index.csv', ['date,close', ...dates.map((date, day) => `${date},${100 + day}`)])],
    ['Open files', prices(50)],
  ]) {
    await expect(section).not.toContainText('stale');
    await page.getByLabel(label).setInputFiles(file);
    await expect(section).toContainText('stale: the data have changed');
    await button(section, 'Restore them').click();
  }
  await expect(section).not.toContainText('stale');
});

test("Inside shows an ensemble's probability, and nothing stands in for a missing run, stock or day", async ({
  page,
}) => {
  const asked = { ensemble: 2, refitMonths: 1, insideStock: 'STAY', insideDate: '2024-03-20' };
  await open(page, asked);
  await train(page);
  const predictions = (await saved(page, button(page, 'Export the predictions'))).buffer.toString();
  const probability = Number(predictions.match(/2024-03-20,STAY,(.*)/)[1]);
  await expect(metric(page, 'probability')).toHaveText(fixed(probability, 4));
  const first = Number(await metric(page, 'memberProbability').textContent());
  await page.getByLabel('Ensemble member').selectOption({ label: '2' });
  await expect(page.locator('#inside')).toContainText('Member 2 of 2');
  const second = Number(await metric(page, 'memberProbability').textContent());
  expect(second).not.toBe(first);
  expect(Math.abs((first + second) / 2 - probability)).toBeLessThan(1e-4);

  for (const [missing, message] of [
    [{ insideStock: 'NONE' }, 'no stock named "NONE"'],
    [{ insideDate: '2020-01-02' }, "2020-01-02 is not one of this run's test days"],
    [{ run: '0123456789abcdef-wasm' }, 'The run 0123456789abcdef-wasm is not saved in this browser'],
  ]) {
    await open(page, { ...asked, ...missing });
    await expect(page.locator('#inside')).toContainText(message);
    await expect(metric(page, 'probability')).toHaveCount(0);
  }
  await expect(metric(page, 'acc')).toHaveCount(0);
});

test('one bundle brings its trading settings, many change no control, and all of them export', async ({
  page,
  browser,
  baseURL,
}) => {
  await open(page, { gate: 0.525 });
  await train(page);
  const [bundle, asr] = [await exportBundle(page), await metric(page, 'asr').textContent()];

  const elsewhere = await (await browser.newContext({ baseURL, serviceWorkers: 'block' })).newPage();
  await open(elsewhere, {}, {});
  await openBundles(elsewhere, bundle);
  await expect(elsewhere).toHaveURL(/gate=0\.525/);
  await elsewhere.reload();
  await expect(metric(elsewhere, 'asr')).toHaveText(asr);

  const others = Array.from({ length: 13 }, (_, index) =>
    edited(bundle, ({ run, trading }) => {
      trading.gate = 0.7;
      // The first differs from the exported run in nothing but its method.
      if (index) run.settings.seed = index;
      else run.method = 1;
    }),
  );
  await openBundles(elsewhere, others);
  await expect(button(elsewhere, 'Show more of the 14 runs')).toBeAttached();
  expect(await csvOf(elsewhere, 'Saved runs')).toHaveLength(14);
  await expect(elsewhere).toHaveURL(/gate=0\.525/);
  await elsewhere.context().close();
});

test("deleting a saved run does not change a finished sweep's answer", async ({ page }) => {
  await open(page, { sweep: 'heads', sweepSeeds: 1 });
  await train(page);
  await button(page, 'Run the sweep (2 runs)').click();
  await expect(page.locator('#sweep')).toContainText('3 of 3 runs are done');
  const before = await csvOf(page, 'Validation ACC against heads');
  page.on('dialog', (dialog) => dialog.accept());
  await button(figure(page, 'Saved runs'), 'Delete').click();
  await expect(figure(page, 'Saved runs')).toHaveCount(0);
  expect(await csvOf(page, 'Validation ACC against heads')).toEqual(before);
});
