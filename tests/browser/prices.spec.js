// Which prices are on show: answers, filters, side files, and datasets that share a name.
import { readFileSync } from 'node:fs';
import { writePrices } from '../support/cli.js';
import { editMarket, QUICK, smallMarket } from '../support/markets.js';
import { button, csvOf, expect, figure, open, saved, SERVED, test, train } from './site.js';

const PRICES = readFileSync(SERVED['small.csv']);
const file = (name, content) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(content) });
const choose = (page, files) => page.getByLabel('Open files').setInputFiles(files);
const cleanTable = async (page) => (await saved(page, button(page, 'Export the clean table'))).buffer.toString();
const hashOf = (page) => page.locator('#data code[title]');
const yahoo = (name) =>
  file(name, 'Date,Open,High,Low,Close,Adj Close,Volume\n2024-01-10,1,9,1,5,4,10\n2024-01-11,2,9,1,7,6,10\n');

test('an answer settles only the file that it is about', async ({ page }) => {
  const cases = [
    {
      files: [yahoo('AAA.csv'), file('ZZZ.csv', '2024-01-10,10.5,1000\n2024-01-11,10.7,1200\n')],
      answer: /Column 2/,
      rows: ['2024-01-10,AAA,4', '2024-01-10,ZZZ,10.5'],
    },
    {
      files: [
        file('DOT.csv', 'Date,Close\n2024-01-10,1.25\n2024-01-11,1.125\n'),
        file('EUR.csv', 'Date;Close\n2024-01-10;1.250\n2024-01-11;1.300\n'),
      ],
      answer: /comma|1,?250/i,
      rows: ['2024-01-11,DOT,1.125'],
    },
    {
      files: [
        file('MAY.csv', 'Date,Close\n05/01/2024,1\n05/02/2024,2\n05/13/2024,3\n'),
        file('OPEN.csv', 'Date,Close\n01/05/2024,1\n02/05/2024,2\n'),
      ],
      answer: /day-first/,
      rows: ['2024-05-02,MAY,2', '2024-05-02,OPEN,2'],
    },
    {
      files: [yahoo('A.csv'), yahoo('B.csv'), file('F.csv', 'Date,Settle,Volume\n2024-01-10,70,5\n2024-01-11,71,6\n')],
      answer: /Settle/,
      rows: ['2024-01-10,A,4', '2024-01-11,B,6', '2024-01-11,F,71'],
    },
  ];
  await open(page);
  for (const { files, answer, rows } of cases) {
    await choose(page, files);
    await button(page.locator('#data'), answer).first().click();
    await expect(button(page, new RegExp(`^${files[0].name} and`))).toHaveAttribute('aria-pressed', 'true');
    expect((await cleanTable(page)).split('\n')).toEqual(expect.arrayContaining(rows));
  }
  const last = await cleanTable(page);
  await button(page, 'small.csv').click();
  await expect(figure(page, 'small: prices')).toBeVisible();
  await button(page, /^A.csv and/).click();
  await expect(figure(page, 'small: prices')).toHaveCount(0);
  expect(await cleanTable(page)).toBe(last);
});

test("a link's filters apply to the dropped file, and stay with it beside another of its name", async ({ page }) => {
  await open(page, { data: 'zenodo:USA', exclude: ['STAY'], stockB: 'NOPE' }, QUICK);
  await choose(page, file('USA.csv', PRICES));
  await expect(figure(page, 'prices and the split (without STAY)')).toBeVisible();
  await expect(page.locator('#neighbours')).toContainText('NOPE is not in these prices');
  const first = await hashOf(page).textContent();

  const falling = editMarket(smallMarket(), (_, date) => 1e15 / Date.parse(date));
  await choose(page, file('USA.csv', readFileSync(writePrices(falling))));
  await expect(figure(page, 'Up days by stock')).toContainText(/0 of 7 stocks rose.*"down" is right 100/s);
  await button(page, /^USA.csv · /)
    .first()
    .click();
  await expect(hashOf(page)).toHaveText(first);

  await button(page, "Mark as the paper's S&P 500 file").click();
  await expect(button(page, 'Remove the mark')).toBeVisible();
  await expect(page).toHaveURL(/exclude/);
  await page.reload();
  await expect(button(page, /^S&P 500/)).toHaveAttribute('aria-pressed', 'true');
});

test('a run reopens its own prices after an index is added', async ({ page }) => {
  await open(page);
  await train(page);
  const before = await hashOf(page).textContent();
  const index = ['date,close', ...smallMarket().dates.map((date, day) => `${date},${100 + day}`)].join('\n');
  await page.getByText('Filters, sectors and index').click();
  await page.getByLabel('Add an index series').setInputFiles(file('index.csv', index));
  await expect(hashOf(page)).not.toHaveText(before);
  const [after, link] = [
    await hashOf(page).textContent(),
    await expect(page)
      .toHaveURL(/readWith/)
      .then(() => page.url()),
  ];
  await button(page.locator('#train'), /^Restore/).click();
  await expect(hashOf(page)).toHaveText(before);
  await expect(page).not.toHaveURL(/readWith/);
  await page.goto(link);
  await expect(hashOf(page)).toHaveText(after);
});

test('an error comes with the controls that cure it', async ({ page }) => {
  await open(page);
  await page.getByLabel('Validation months').fill('');
  const notice = page.locator('#data').getByRole('status').filter({ hasText: 'must be' });
  await expect(notice).not.toContainText(/validationMonths|NaN/);
  await notice.getByLabel('Validation months').fill('1');
  await button(notice, 'Apply').click();
  await expect(notice).toHaveCount(0);

  const symbols = Array.from({ length: 12_001 }, (_, stock) => `S${stock}`);
  const rows = symbols.flatMap((symbol) => [`2024-01-10,${symbol},1`, `2024-01-11,${symbol},2`]);
  await choose(page, file('huge.csv', ['date,symbol,close', ...rows].join('\n')));
  const alert = page.locator('#data').getByRole('alert');
  await expect(alert).toContainText('over the limit');
  await alert.getByLabel('Keep only these stocks').fill('S1 S2');
  await button(alert, 'Apply').click();
  await expect(figure(page, 'huge: prices and the split (only S1')).toBeVisible();
});

test('the price chart shows real closes after a huge move, and the page says what cleaning did', async ({ page }) => {
  const market = editMarket(smallMarket(), (close, date, symbol) =>
    symbol === 'STAY' && date > '2024-02-01' ? close / 100 : close,
  );
  await open(page, { stock: 'STAY' });
  await choose(page, file('crash.csv', readFileSync(writePrices(market))));
  await expect(page.locator('#data')).toContainText('held back from the models');
  const last = (await csvOf(page, 'crash: prices')).findLast(([series]) => series === 'STAY');
  expect(Number(last[2])).toBe(market.closes.at(market.symbols.indexOf('STAY') - market.symbols.length));
});

test("every name in release 0.1.0's links is read and written again", async ({ page }) => {
  const named = (names, value) => names.split(' ').map((name) => [name, value]);
  const values = Object.fromEntries([
    ...named('stock stockA stockB insideStock', 'STAY'),
    ...named('windowEnd dateA dateB mapDate insideDate positionsDate auditDate', '2024-02-01'),
    ...named('seeds sweepSeeds compareSeeds claimSeeds', '3'),
    ...named('sweepMetric compareFigure', 'mcc'),
    ...named('compareShown compareA compareB run', 'x'),
    ...Object.entries({ sweep: 'w', backend: 'wasm', auditModel: 'lstm', auditLeaky: 'true' }),
    ...Object.entries({ markets: '["simulated"]', compareModels: '["lstm"]', compareRegimes: '["current"]' }),
  ]);
  await open(page, values);
  await page.getByLabel('One-day delay').check();
  await expect(page).toHaveURL(/delay/);
  expect(Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)))).toMatchObject(values);
});

test('the simulated market is still simulated when it is exported and opened', async ({ page }) => {
  await open(page, {}, QUICK);
  await choose(page, file('mine.csv', await cleanTable(page)));
  await expect(figure(page, 'mine: prices')).toContainText('simulated prices');
  await expect(page.getByLabel('Planted signal')).toHaveCount(0);
});
