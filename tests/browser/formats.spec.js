// What each format stored must open in every later release. Never rewrite these fixtures: add a migration.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { button, expect, figure, metric, open, test } from './site.js';

for (const version of [1, 2]) {
  const FIXTURES = `tests/fixtures/format-${version}`;
  const expected = JSON.parse(readFileSync(`${FIXTURES}/expected.json`, 'utf8'));

  async function expectTheRun(page) {
    await expect(page.getByLabel(`Show ${expected.name}`)).toBeChecked();
    for (const name of ['acc', 'mcc', 'validationLoss']) await expect(metric(page, name)).toHaveText(expected[name]);
  }

  test(`a bundle of format ${version} opens`, async ({ page }) => {
    await open(page, {}, {});
    await page.getByLabel('Open a bundle').setInputFiles(`${FIXTURES}/run.craft`);
    await expectTheRun(page);
    await button(page, 'small.csv').click();
    await expect(metric(page, 'probability')).toHaveText(expected.probability);
  });

  test(`a database of format ${version} opens, with its dataset, its run and its unfinished job`, async ({ page }) => {
    await page.goto('./datasets/index.json');
    await page.evaluate(
      async (text) => {
        const stores = JSON.parse(text, (_, value) => {
          if (!value?.bytes) return value;
          const bytes = Uint8Array.from(value.bytes);
          return value.type === 'File' ? new File([bytes], value.name) : new window[value.type](bytes.buffer);
        });
        for (const { database, store, entries } of stores) {
          const request = indexedDB.open(database);
          request.onupgradeneeded = () =>
            entries.reduce(
              (made, [key, value]) => (made.put(value, key), made),
              request.result.createObjectStore(store),
            );
          await new Promise((resolve) => (request.onsuccess = resolve));
          request.result.close();
        }
      },
      gunzipSync(readFileSync(`${FIXTURES}/database.json.gz`)).toString(),
    );

    await page.goto(`./${expected.link}`);
    await expectTheRun(page);
    await expect(metric(page, 'probability')).toHaveText(expected.probability);
    await expect(page.locator('#nearest')).toContainText('Banks');
    if (version > 1) await expect(page.getByLabel('Predictions to trade')).toContainText('mine');
    await button(page.locator('#train'), 'Resume').click();
    await expect(figure(page, 'Saved runs').locator('tbody tr')).toHaveCount(2);
  });
}
