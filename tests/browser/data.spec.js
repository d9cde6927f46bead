import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { startZenodoMock } from '../market/zenodo-mock.js';
import { cli, writePrices } from '../support/cli.js';
import { QUICK, smallMarket } from '../support/markets.js';
import { button, csvOf, drawn, expect, figure, open, saved, SERVED, test, train } from './site.js';

const INPUTS = 'tests/fixtures/inputs';
const PRICES = readFileSync(SERVED['small.csv']);
const file = (name, content) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(content) });
const choose = (page, files) => page.getByLabel('Open files').setInputFiles(files);
const cleanTable = async (page) => (await saved(page, button(page, 'Export the clean table'))).buffer.toString();

test('a dropped file is read, kept across a reload, filtered, and can be removed', async ({ page }) => {
  await open(page, {}, QUICK);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], 'mine.csv.gz'));
      return transfer;
    },
    [...gzipSync(PRICES)],
  );
  await page.locator('#backtest').dispatchEvent('drop', { dataTransfer });
  await drawn(page, 'mine: prices');
  await page.getByText('What was read').click();
  await expect(figure(page, 'Findings')).toContainText(/Gap\s*SHP6\s*2024-03-11/);

  await page.getByText('Filters, sectors and index').click();
  await page
    .getByLabel('Add a sector table')
    .setInputFiles(file('sectors.csv', 'symbol,sector\nSTAY,Banks\nBNK2,Banks\nMOVR,Chips\n'));
  await expect(button(page, 'Remove the sector table')).toBeVisible();
  await page.getByLabel('Leave these out').fill('CHP2 CHP3');
  await button(page, 'Apply filters').click();
  await expect(page).toHaveURL(/exclude=/);

  await page.reload();
  await expect(page.locator('#data')).toContainText('5 stocks');
  expect(await cleanTable(page)).toBe((await cli('import', SERVED['small.csv'], '--exclude', 'CHP2,CHP3')).stdout);
  await expect((await drawn(page, 'The market on')).locator('.legendtext')).toHaveText(['Banks', 'Chips', 'No sector']);

  page.on('dialog', (dialog) => dialog.accept());
  await page.getByText('Filters, sectors and index').click();
  await button(page, 'Remove from this browser').click();
  await expect(button(page, 'mine.csv.gz')).toHaveCount(0);
});

test('a dropped folder is read whole', async ({ page, context }) => {
  const folder = resolve(`${INPUTS}/yfinance-history-offsets`);
  await open(page, {}, {});
  const browser = await context.newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await browser.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
  }
  await expect(page.locator('#data')).toContainText('Load a longer history');
  expect(await cleanTable(page)).toBe((await cli('import', folder)).stdout);
});

test('a market that is chosen while the page is still starting is the one that opens', async ({ page }) => {
  let start;
  const held = new Promise((resolve) => (start = resolve));
  await page.route('**/assets/lab-*.js', (route) => held.then(() => route.continue()));
  await page.goto('./', { waitUntil: 'commit' });
  await button(page, 'small.csv').click();
  start();
  await expect(figure(page, 'small: prices')).toBeVisible();
  await expect(page).toHaveURL(/data=site/);
});

test('a section that is asked for while the page is still starting comes into view', async ({ page }) => {
  let start;
  const held = new Promise((resolve) => (start = resolve));
  await page.route('**/assets/lab-*.js', (route) => held.then(() => route.continue()));
  await page.goto('./', { waitUntil: 'commit' });
  await page.getByRole('link', { name: 'Backtest' }).click();
  start();
  await expect(page.locator('#backtest-title')).toBeInViewport();
});

test.describe('far from UTC', () => {
  test.use({ timezoneId: 'Pacific/Honolulu' });

  test('several files, with offsets in their dates, keep their trading days', async ({ page }) => {
    const paths = ['7203.T', 'AAA', 'BBB.PA'].map((name) => `${INPUTS}/yfinance-history-offsets/${name}.csv`);
    await open(page, {}, {});
    await choose(page, paths);
    await expect(page.locator('#data')).toContainText('Load a longer history');
    expect(await cleanTable(page)).toBe((await cli('import', ...paths)).stdout);
  });
});

test('an ambiguous file is previewed and asked about, and a bad one changes nothing', async ({ page }) => {
  await open(page);
  await choose(page, `${INPUTS}/refuse-no-price-column/returns.csv`);
  await expect(page.locator('#data')).toContainText(/returns\.csv.*close/i);
  await choose(page, file('page.csv', '<!DOCTYPE html><html><body>Too many requests</body></html>'));
  await expect(page.locator('#data').getByRole('alert')).toContainText('HTML');
  await expect(figure(page, 'small: prices')).toBeVisible();

  const ambiguous = `${INPUTS}/refuse-ambiguous-dates/prices.csv`;
  await choose(page, ambiguous);
  await expect(page.getByRole('group', { name: "The file's first rows" })).toBeVisible();
  await page
    .locator('#data')
    .getByRole('button', { name: /day-first/ })
    .click();
  await expect(figure(page, 'prices: prices')).toBeVisible();
  expect(await cleanTable(page)).toBe((await cli('import', ambiguous, '--date-order', 'dmy')).stdout);
});

test('a link to files that this browser lacks says so, and opens once they are brought', async ({
  page,
  browser,
  baseURL,
}) => {
  await open(page);
  await choose(page, file('mine.csv', PRICES));
  await expect(page).toHaveURL(/data=own/);
  const elsewhere = await (await browser.newContext({ baseURL, serviceWorkers: 'block' })).newPage();
  await elsewhere.goto(`${page.url()}&exclude=["STAY"]`);
  await expect(elsewhere.locator('#data').getByRole('alert')).toContainText('Drop the same files');
  await choose(elsewhere, file('mine.csv', PRICES));
  await expect(elsewhere.locator('#data')).toContainText('6 stocks');
  await elsewhere.context().close();
});

test('symbols stay text in the page, in charts, and in every export', async ({ page }) => {
  const [markup, formula, link] = ['<img src=x onerror=alert(1)>', '=1+1', '<a href="x">$_%</a>'];
  const symbols = [link, markup, formula, 'A', 'B', 'C', 'D'];
  const dialogs = [];
  page.on('dialog', (dialog) => (dialogs.push(dialog.message()), dialog.dismiss()));
  await open(page, { stock: link, stockA: markup, stockB: 'A' });
  await choose(page, file('<b>odd.csv', readFileSync(writePrices({ ...smallMarket(), symbols }))));
  await expect((await drawn(page, 'odd: prices')).locator('.legendtext').nth(1)).toHaveText(link);
  await expect((await drawn(page, 'Correlations')).locator('.ytick', { hasText: markup })).toHaveCount(1);
  expect((await csvOf(page, 'Up days by stock')).map(([symbol]) => symbol)).toContain("'=1+1");

  await train(page);
  await button(page, /Predict the day after/).click();
  const latex = (await saved(page, button(figure(page, 'The trading day after'), 'LaTeX'))).buffer.toString();
  expect(latex).toContain('\\textless{}a href="x"\\textgreater{}\\$\\_\\%\\textless{}/a\\textgreater{}');
  expect((await saved(page, button(page, 'Export the report'))).buffer.toString()).toContain('&lt;b&gt;odd');
  await expect(page.locator('main img, main svg a')).toHaveCount(0);
  expect(dialogs).toEqual([]);
});

test.describe("the paper's markets", () => {
  let zenodo;
  test.beforeEach(async ({ page }) => {
    zenodo = await startZenodoMock({ 'USA.csv': PRICES });
    await page.route('https://zenodo.org/**', (route) => {
      const location = route.request().url().replace('https://zenodo.org', zenodo.url);
      return route.fulfill({ status: 307, headers: { location, 'access-control-allow-origin': '*' } });
    });
    await open(page, {}, QUICK);
  });
  test.afterEach(() => zenodo.close());

  test('download on one click, through a gateway error, and are kept and credited', async ({ page }) => {
    expect(zenodo.requests).toEqual([]);
    zenodo.faults.file.push(504);
    await button(page, /S&P 500/).click();
    await expect(page.locator('#data')).toContainText('Trying again');
    await expect(page).toHaveURL(/data=zenodo/);
    const requests = zenodo.requests.length;
    await page.reload();
    await expect(page.locator('#data')).toContainText(/Doe, Jane.*CC BY 4\.0/);
    expect(await cleanTable(page)).toBe(PRICES.toString());
    expect(zenodo.requests).toHaveLength(requests);
  });

  test('keep nothing of a download that is cancelled or fails its checksum', async ({ page }) => {
    zenodo.faults.file.push('stall', 'corrupt');
    await button(page, /S&P 500/).click();
    await expect(page.getByRole('progressbar', { name: 'Download' })).toBeVisible();
    await button(page, 'Cancel').click();
    await button(page, /S&P 500/).click();
    await expect(page.locator('#data').getByRole('alert')).toContainText('checksum');
    await expect(page.getByRole('link', { name: 'Open the record on Zenodo' })).toHaveAttribute(
      'href',
      /zenodo\.org\/records/,
    );
    await expect(page.getByLabel('Choose or drop the file')).toBeAttached();
    await page.reload();
    await expect(button(page, /S&P 500/)).toContainText('Download');
  });
});
