import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { cli, tempFolder } from '../support/cli.js';
import { smallMarket } from '../support/markets.js';
import { button, expect, open, saved, SERVED, test, train } from './site.js';

const FIXTURES = 'tests/fixtures/oracles/typed-files';

test('a Parquet file opens, and a workbook asks for its sheet', async ({ page }) => {
  await open(page, { at: 'data' });
  const section = page.locator('#data');
  await page.getByLabel('Open files').setInputFiles(join(FIXTURES, 'categorical.parquet'));
  await expect(section).toContainText(/5 prices of 2 stocks on 3 days.*closes: close/);
  await page.getByLabel('Open files').setInputFiles(join(FIXTURES, 'sheet-per-field.xlsx'));
  await button(page, 'Read only the sheet Close').click();
  await expect(section).toContainText(/5 prices of 2 stocks on 3 days.*closes: every column/);
});

test("the page exports the same tables as the command line, and compares Qlib's scores", async ({ page }) => {
  await open(page, { at: 'train' });
  await train(page);
  const [folder, download] = [tempFolder(), page.waitForEvent('download')];
  await button(page, 'Export the bundle').click();
  await (await download).saveAs(join(folder, 'run.craft'));
  for (const label of ['CSV', 'Parquet']) {
    const flags = ['--bundle', join(folder, 'run.craft'), '--out', folder, '--format', label.toLowerCase()];
    const [{ buffer }] = await Promise.all([
      saved(page, button(page, `Export all tables as ${label}`)),
      cli('export', SERVED['small.csv'], ...flags),
    ]);
    const files = Object.entries(unzipSync(buffer));
    expect(files).toHaveLength(10);
    for (const [name, bytes] of files) expect(readFileSync(join(folder, name)).equals(bytes), name).toBe(true);
  }

  const { dates, symbols } = smallMarket();
  const rows = dates
    .slice(-43, -1)
    .flatMap((date, day) => symbols.map((symbol, at) => [date, symbol, ((day + at) % 7) - 9]));
  const section = page.locator('#compare');
  await section.scrollIntoViewIfNeeded();
  await section.getByLabel('Add your own predictions…').setInputFiles({
    name: 'pred.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from(['datetime,instrument,score', ...rows].join('\n')),
  });
  await expect(section.getByRole('row', { name: /pred.csv.*n\/a.*n\/a/ }).first()).toBeVisible();
  await expect(section).toContainText('each row is dated by the day on which it was made');
});
