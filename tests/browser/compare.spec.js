import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixed, percent } from '../../src/common/format.ts';
import { simulateFalseAlarms } from '../../src/evaluation/false-alarms.ts';
import { cliJson, flagsOf, tempFolder } from '../support/cli.js';
import { QUICK, smallMarket } from '../support/markets.js';
import { button, csvOf, drawn, expect, figure, metric, open, saved, SERVED, test } from './site.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const numbers = (cells) =>
  cells.map((cell) => (cell === '' ? null : ['no trades', '—', 'n/a'].includes(cell) ? cell : Number(cell)));
const near = (values) => values.map((value) => (value === null ? null : expect.closeTo(value, 6)));
const rowOf = (page, name) => page.locator('#standings tbody tr').filter({ hasText: name });

async function runMissing(section, count) {
  await button(section, `Run ${count} missing`).click();
  await expect(button(section, 'Nothing to run')).toBeVisible();
}

test("the table, its intervals and its tests are the command line's, and survive a reload", async ({ page }) => {
  const models = ['craft', 'craft-sa', 'momentum', 'reversal'];
  const flags = ['--models', models.join(), '--seeds', '2', '--rule', 'rank', '--backend', 'wasm', ...flagsOf(QUICK)];
  const expected = cliJson('compare', SERVED['small.csv'], ...flags);
  const section = page.locator('#compare');
  await open(page, { at: 'compare', compareModels: models, rule: 'rank', backend: 'wasm' });
  await expect(section.locator('[data-estimate]')).toContainText('on this device');
  await runMissing(section, 4);
  await section.getByLabel('Seeds of each').selectOption('2');
  await runMissing(section, 2);
  await expect(page).toHaveURL(/compareSeeds=2/);
  await page.reload();
  await section.scrollIntoViewIfNeeded();

  const { rows, pair } = await expected;
  await expect(page.locator('#standings td:first-child')).toHaveText(rows.map(({ label }) => label));
  const [{ figures, intervals }] = rows;
  const [mean, sd, low, high] = [figures.acc.mean, figures.acc.deviation, ...intervals.acc].map((x) => fixed(x, 3));
  await expect(rowOf(page, 'CRAFT').first()).toContainText(`${mean} ± ${sd} [${low}, ${high}]`);
  await expect(rowOf(page, 'CRAFT').first()).toContainText('2 seeds, fast recipe');

  await section.getByText("Each seed's figures").click();
  expect((await csvOf(page, 'Every seed on')).map((cells) => numbers(cells.slice(2, 7)))).toEqual(
    rows.flatMap(({ seeds }) =>
      seeds.map((seed) => [
        ...(seed.acc === null ? ['n/a', 'n/a'] : near([seed.acc, seed.mcc])),
        ...(seed.daysTraded ? near([seed.asr, seed.rmdd, seed.totalReturn]) : ['no trades', '—', '—']),
      ]),
    ),
  );
  const ablations = await csvOf(page, 'Ablations of CRAFT');
  expect(numbers(ablations.map((cells) => cells.at(-2)))).toEqual(
    near([0, 1].map((row) => rows[row].figures.acc.mean)),
  );
  await expect((await drawn(page, 'Equity curves of the models')).locator('.legendtext')).toHaveText(
    rows.filter(({ seeds }) => seeds[0].daysTraded).map(({ label }) => label),
  );

  await expect(section.locator('[data-sentence]')).toHaveText(pair.sentence);
  await expect(metric(page, 'deflated-sharpe')).toHaveText(fixed(pair.deflatedSharpe.dsr, 3));
  await expect(page.locator('#pair-tests td:nth-child(2)')).toHaveText(
    Object.values(pair.tests).map((found) => (found ? fixed(found.statistic, 2) : '—')),
  );
  await section.getByLabel('Against', { exact: true }).selectOption({ label: 'Always up' });
  await expect(figure(page, 'Tests of CRAFT against Always up')).toBeVisible();
});

test('several markets are tested together, and a regime that does not fit is left out', async ({ page }) => {
  const section = page.locator('#compare');
  await open(page, { at: 'compare', compareModels: ['momentum', 'reversal'] });
  await section.getByLabel('CHN.csv').check();
  await section.getByLabel('AAAI24-style').check();
  await expect(section.getByText('They hold no closes')).toBeVisible();
  await expect(section.getByText('CHN, AAAI24-style is left out')).toBeVisible();
  const { buffer } = await saved(page, button(section, 'Export as an experiment file'));
  expect(buffer.toString()).toContain('reversal');
  await runMissing(section, 4);

  await section.getByLabel('Test', { exact: true }).selectOption({ label: 'Momentum' });
  await expect(section.locator('[data-sentence]')).toContainText('allowing for 2 comparisons');
  await expect(page.locator('#pairs-across tbody tr')).toHaveCount(2);
  await section.getByLabel('Scenario on show').selectOption({ index: 1 });
  await expect(figure(page, 'Every model on CHN')).toContainText('long-only');
});

test('uploaded predictions join the table, survive a reload, and their names stay text', async ({ page }) => {
  const { dates, symbols } = smallMarket();
  const lines = dates
    .filter((date) => date >= QUICK.testFrom)
    .flatMap((date, day) => [...symbols, MARKUP].map((symbol, i) => `${date},${symbol},${(day + i) % 3 ? 0.7 : 0.2}`));
  const path = join(tempFolder(), `${MARKUP}.csv`);
  writeFileSync(path, ['date,symbol,probability', ...lines].join('\n'));
  const expected = cliJson('score', SERVED['small.csv'], '--predictions', path);

  const section = page.locator('#compare');
  const input = section.getByLabel('Add your own predictions…');
  await open(
    page,
    { at: 'compare', compareModels: ['momentum'] },
    { data: 'site:small.csv', ...QUICK, window: 60, length: 10 },
  );
  await runMissing(section, 1);
  await input.setInputFiles({
    name: 'old.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('date,symbol,probability\n1999-01-04,A,0.5'),
  });
  await expect(section.getByRole('alert')).toContainText('No prediction matches the prices');
  await input.setInputFiles(path);
  await expect(rowOf(page, MARKUP)).toBeVisible();
  await page.reload();
  await section.scrollIntoViewIfNeeded();

  const { acc, asr } = await expected;
  await expect(rowOf(page, MARKUP).locator('td').nth(1)).toContainText(fixed(acc, 3));
  await expect(rowOf(page, MARKUP).locator('td').nth(3)).toContainText(fixed(asr, 3));
  await expect(rowOf(page, 'Momentum')).toBeVisible();
  await expect(page.locator('#standings li').filter({ hasText: 'The prices lack' })).toContainText('<img src=x');
  await expect(await drawn(page, 'Equity curves of the models')).toContainText('<img src=x');
  await expect(page.locator('img[src="x"]')).toHaveCount(0);

  await button(section.getByRole('list', { name: 'Your predictions' }), 'Remove').click();
  await expect(rowOf(page, MARKUP)).toHaveCount(0);
});

test('an upload keeps its place in a pair when it is added again, and can be dated the other way', async ({ page }) => {
  const { dates, symbols, closes } = smallMarket();
  const fileOf = (name, probabilityOf) => {
    const lines = dates.flatMap((date, day) =>
      date < QUICK.testFrom
        ? []
        : symbols.map((symbol, i) => `${date},${symbol},${probabilityOf(day * symbols.length + i)}`),
    );
    return { name, mimeType: 'text/csv', buffer: Buffer.from(['date,symbol,probability', ...lines].join('\n')) };
  };
  const first = fileOf('first.csv', (cell) => (cell % 3 ? 0.7 : 0.2));
  const second = fileOf('second.csv', (cell) => (closes[cell] > closes[cell - symbols.length] ? 0.7 : 0.3));
  const section = page.locator('#compare');
  const [input, listed] = [
    section.getByLabel('Add your own predictions…'),
    section.getByRole('list', { name: 'Your predictions' }),
  ];
  await open(page, { at: 'compare', compareA: 'upload 0', compareB: 'always-up' });
  await expect(section.getByText('an upload that is not here')).toBeVisible();
  await input.setInputFiles(first);
  await expect(figure(page, 'Tests of first.csv against Always up')).toBeVisible();
  await input.setInputFiles(second);
  await expect(section.getByText(/second.csv: These predictions are implausibly right/)).toBeVisible();
  await input.setInputFiles({ ...first, name: 'renamed.csv' });
  await expect(figure(page, 'Tests of renamed.csv against Always up')).toBeVisible();

  await input.setInputFiles(second);
  await button(section, 'Read it again, dated the other way').click();
  await expect(section.getByLabel('Predictions are dated by')).toHaveValue('signal');
  await expect(listed.getByRole('listitem')).toHaveText([
    /renamed.csv/,
    new RegExp(`second.csv.* from ${dates.filter((date) => date >= QUICK.testFrom)[1]}`),
  ]);
});

test("MASTER's run is found by the volumes of the prices on show", async ({ page }) => {
  await open(page, { at: 'compare', compareModels: ['master'], backend: 'wasm', epochs: 1 });
  await runMissing(page.locator('#compare'), 1);
  await expect(rowOf(page, 'MASTER')).toBeVisible();
});

test("a sweep's run stays out of the table until it is asked for, and is then not run again", async ({ page }) => {
  const section = page.locator('#compare');
  await open(page, { at: 'sweep', sweep: 'heads', sweepSeeds: 1, compareModels: ['craft'], backend: 'wasm' });
  await button(page, 'Run the sweep (3 runs)').click();
  await expect(page.getByText('3 of 3 runs are done')).toBeVisible();
  await section.scrollIntoViewIfNeeded();
  await expect(section.getByText('The table fills as runs finish')).toBeVisible();
  await runMissing(section, 1);
  await expect(page.locator('#standings td:first-child')).toHaveText(['CRAFT', 'Always up', 'Market']);
  page.once('dialog', (dialog) => dialog.dismiss());
  const [dialog] = await Promise.all([page.waitForEvent('dialog'), button(page, "Delete the sweeps' runs").click()]);
  expect(dialog.message()).toContain('all 2 runs');
});

test('the false alarms are those of the simulation', async ({ page }) => {
  await open(page, { at: 'compare' });
  await button(page, 'Count false alarms').click();
  const { rates } = simulateFalseAlarms();
  await expect(figure(page, 'False alarms on random walks')).toContainText(
    `finds skill in ${percent(rates.pooled)} of the trials, and the day-block bootstrap in ${percent(rates.bootstrapSkill)}`,
  );
});
