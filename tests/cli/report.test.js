import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixed } from '../../src/common/format.ts';
import { cli, cliJson, tempFolder, writePrices } from '../support/cli.js';
import { QUICK, smallMarket } from '../support/markets.js';

test("a report holds a grid's scores, keeps a sweep's test scores out, and keeps names as text", async () => {
  const folder = tempFolder();
  const { testFrom, testTo, validationMonths, ...settings } = QUICK;
  const markets = ['USA.csv', '[a](b)_&_.csv'];
  for (const name of markets) writePrices(smallMarket(name.length / 20), name, folder);
  const parts = [
    { models: ['craft', 'momentum'], settings: { recipe: ['fast', 'paper'] } },
    { purpose: 'sweep', markets: 'USA.csv', settings: { k: 5 } },
  ];
  const [file, results] = [join(folder, 'study.json'), join(folder, 'out')];
  writeFileSync(
    file,
    JSON.stringify({ version: 1, markets, regimes: { testFrom, testTo, validationMonths }, settings, parts }),
  );
  expect(await cli('report', file, '--results', results)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/none of these runs/),
  });

  const { runs } = await cliJson('grid', file, '--out', results, '--backend', 'wasm');
  const { stdout } = await cli('report', file, '--results', results);
  const sections = Object.fromEntries(stdout.split(/^## /m).map((text) => [text.split('\n')[0], text]));
  const crafts = runs.filter((run) => run.purpose === 'run' && run.settings.model === 'craft');
  expect(crafts).toHaveLength(4);
  for (const { acc } of crafts) {
    for (const title of ['At a glance', 'The two recipes']) expect(sections[title]).toContain(`| ${fixed(acc, 4)} |`);
  }
  expect(sections.Sweeps).toContain(`| 5 | ${fixed(runs.find((run) => run.purpose === 'sweep').validation.acc, 4)} |`);
  expect(stdout.replace(sections.Sweeps, '')).not.toMatch(/k (= )?5\b/);
  expect(sections["The paper's claims"]).toContain('| not run |');
  expect(stdout).toContain('### [a]\\(b)\\_\\&\\_');
});
