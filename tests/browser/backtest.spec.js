import { writeFileSync } from 'node:fs';
import { fixed } from '../../src/common/format.ts';
import { cliJson, tempFolder } from '../support/cli.js';
import { smallMarket } from '../support/markets.js';
import { expect, metric, open, SERVED, test } from './site.js';

test('uploaded predictions get the whole backtest, and the link names them', async ({ page, browser, baseURL }) => {
  const { dates, symbols } = smallMarket();
  const rows = dates
    .slice(-90)
    .flatMap((date, day) =>
      symbols.map((symbol, stock) => `${date},${symbol},${0.5 + Math.sin(day * stock + 1) / 20}`),
    );
  const path = `${tempFolder()}/mine.csv`;
  writeFileSync(path, ['date,symbol,probability', ...rows].join('\n'));
  const expected = await cliJson('score', SERVED['small.csv'], '--predictions', path);

  await open(page, { at: 'compare' });
  await page.getByLabel('Add your own predictions…').setInputFiles(path);
  await page.getByLabel('Predictions to trade').selectOption({ index: 1 });
  await expect(page).toHaveURL(/backtestUpload=/);
  await page.reload();
  await page.locator('#rules').scrollIntoViewIfNeeded();
  await expect(metric(page, 'asr')).toHaveText(fixed(expected.rankRule.asr, 3));
  await expect(metric(page, 'rules')).toContainText('shuffled predictions');
  await expect(metric(page.locator('#backtest'), 'rankIc')).toContainText(
    `rank IC is ${fixed(expected.meanRankIc, 3)}`,
  );
  for (const title of ['at every gate', 'Returns by quantile', 'Decay of the rank IC']) {
    const chart = page.locator('#backtest figure', { hasText: title });
    await chart.scrollIntoViewIfNeeded();
    await expect(chart.locator('.main-svg').first()).toBeVisible();
  }

  const elsewhere = await (await browser.newContext({ baseURL, serviceWorkers: 'block' })).newPage();
  await elsewhere.goto(page.url());
  await expect(elsewhere.locator('#backtest')).toContainText('that this browser does not have');
  await elsewhere.context().close();
});
