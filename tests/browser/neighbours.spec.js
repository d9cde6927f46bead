import { cliJson } from '../support/cli.js';
import { button, csvOf, drawn, expect, figure, metric, open, saved, SERVED, test } from './site.js';

test('neighbours and shifts are the command line’s, the map plays, and τ narrows the context', async ({ page }) => {
  const dates = { dateA: '2023-12-31', dateB: '2024-03-28', mapDate: '2024-03-01' };
  await open(page, { at: 'neighbours', stockA: 'STAY', ...dates });
  const ask = (command, flags) => cliJson(command, SERVED['small.csv'], ...flags.split(' '));
  const column = (title, place) => figure(page, title).locator(`tr:nth-child(-n + 5) td:nth-child(${place})`);
  async function expectNeighbours(flags) {
    const { neighbours } = await ask('neighbours', `--symbol STAY --date 2023-12-31 ${flags}`);
    await expect(column('The five nearest', 2)).toHaveText(neighbours.map(({ symbol }) => symbol));
    await expect(column('The five nearest', 3)).toHaveText(neighbours.map(({ distance }) => distance.toFixed(4)));
    await expect(column('The five nearest', 5)).toHaveText(
      neighbours.map(({ share }) => `${(100 * share).toFixed(0)}%`),
    );
  }
  await expectNeighbours('--window 20 --rank 3');

  await button(page, 'Play').click();
  await drawn(page, 'The market on 2024-03-29');
  await drawn(page, 'Correlations on 2024-03-29');
  const before = Number(await metric(page, 'effective').textContent());
  await page.getByLabel('Temperature, τ').first().fill('-2');
  await expect.poll(async () => Number(await metric(page, 'effective').textContent())).toBeLessThan(before - 1);

  await button(page, 'Steady').first().click();
  await expectNeighbours('--method steady');
  const { stocks } = await ask('shifts', '--dates 2023-12-31,2024-03-28 --method steady');
  await expect(column('Who moved most?', 2)).toHaveText(stocks.slice(0, 5).map(({ size }) => size.toFixed(3)));
});

test('MOVR’s story is told, and a link draws the map that its sender saw', async ({ page }) => {
  await open(page, { at: 'neighbours', method: 'steady', stockA: 'BNK2', mapDate: '2024-06-03' }, {});
  await figure(page, 'Who moved most?').locator('tbody button').first().click();
  await expect(metric(page, 'shift')).toHaveText(['MOVR shifted.', 'STAY changed no more than noise.']);
  await expect(page.locator('#neighbours')).toContainText('By sector, it moved toward Chips, and away from Motors.');
  await expect(await drawn(page, 'When did MOVR change?')).toContainText(/Likeliest near (2022-12|2023-01)/);
  await expect(await drawn(page, 'When did STAY change?')).toContainText('No date stands out');

  await page.getByLabel('Find a stock').fill('ful3');
  const timeline = await drawn(page, "Who was in FUL3's top five");
  const svg = (await saved(page, button(timeline, 'SVG'))).buffer.toString();
  expect(svg).toContain('Nearest');
  expect(svg).not.toContain('<image');

  await page.getByLabel('Map date').fill('1000');
  const title = 'The market on 2019-11-04';
  await drawn(page, title);
  const sent = await csvOf(page, title);
  await expect(page).toHaveURL(/mapDate=2019-11-04/);
  await page.reload();
  await page.locator('#map').scrollIntoViewIfNeeded();
  await drawn(page, title);
  expect(await csvOf(page, title)).toEqual(sent);
});
