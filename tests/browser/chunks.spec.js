import { expect, test } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

// WebKit would run the entry a second time. scripts/check-browsers.js shows that in WebKit itself.
test("no chunk imports the workers' entry", () => {
  const assets = join(process.env.SITE ?? 'dist', 'assets');
  const scripts = readdirSync(assets).filter((name) => name.endsWith('.js'));
  const entry = scripts.find((name) => name.startsWith('lab-'));
  expect(entry).toBeDefined();
  expect(scripts.filter((name) => readFileSync(join(assets, name), 'utf8').includes(`from"./${entry}"`))).toEqual([]);
});
