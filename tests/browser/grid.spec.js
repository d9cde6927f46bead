// From the page to the command line and back.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { cliJson, flagsOf, tempFolder } from '../support/cli.js';
import { QUICK } from '../support/markets.js';
import { button, expect, metric, open, saved, SERVED, test } from './site.js';

const openFolder = (page, folder) => page.getByLabel('Open a folder…').setInputFiles(folder);

test("an exported sweep runs in a terminal, and its folder opens as the page's own sweep", async ({ page }) => {
  await open(page, { sweep: 'lambda', sweepSeeds: 1, at: 'sweep' });
  const sweep = page.locator('#sweep');
  const out = tempFolder();
  const { buffer } = await saved(page, button(sweep, 'Export as an experiment file'));
  writeFileSync(join(out, 'experiment.json'), buffer);
  const { done } = await cliJson(
    'grid',
    join(out, 'experiment.json'),
    '--out',
    out,
    '--data',
    dirname(SERVED['small.csv']),
  );
  await expect(button(sweep, `Run the sweep (${done} runs)`)).toBeEnabled();

  await openFolder(page, out);
  await expect(button(sweep, 'Run the sweep')).toBeDisabled();
  await expect(metric(page, 'sweep')).toBeAttached();
  await expect(metric(page, 'acc')).toHaveCount(0);
});

test('hundreds of bundles open, and the damaged ones share a message', async ({ page }) => {
  const out = tempFolder();
  const { acc } = await cliJson('run', SERVED['small.csv'], ...flagsOf(QUICK), '--bundle', join(out, '0.craft'));
  const bundle = JSON.parse(gunzipSync(readFileSync(join(out, '0.craft'))));
  for (let seed = 1; seed < 200; seed++) {
    bundle.run.settings.seed = seed;
    writeFileSync(join(out, `${seed}.craft`), gzipSync(JSON.stringify(bundle)));
  }
  for (let index = 0; index < 20; index++) writeFileSync(join(out, `bad-${index}.craft`), 'rubbish');
  writeFileSync(join(out, 'task.log'), 'not a bundle');

  await open(page);
  await openFolder(page, out);
  await expect(page.getByText(/is damaged/)).toHaveText(/^\s*Opened 200 of 220 bundles\..*17 more could not be read/);
  await expect(metric(page, 'acc')).toContainText(acc.toFixed(4));
  await expect(button(page, 'Show more of the 200 runs')).toBeAttached();
});
