// The built site, under a sub-path and with no special headers. Any page error or outside request fails the test.
import { test as base, expect } from '@playwright/test';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { simulateMarket } from '../../src/market/simulate.ts';
import { writePrices } from '../support/cli.js';
import { cutMarket, QUICK, smallMarket } from '../support/markets.js';

const PATH = '/some/sub-path/';
export const BUILD = process.env.SITE ?? 'dist';

/** The files that the site lists, by name. All are invented. */
export const SERVED = {
  'small.csv': writePrices(smallMarket(), 'small.csv'),
  'CHN.csv': writePrices(
    cutMarket(simulateMarket({ seed: 2, signal: 0.8 }), { from: '2023-06-01', to: '2024-03-31' }),
    'CHN.csv',
  ),
};

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      let files;
      const deploy = (folder = BUILD) => (files = sirv(folder, { dev: true }));
      deploy();
      const server = createServer((request, response) => {
        if (!request.url.startsWith(PATH)) return response.writeHead(404).end();
        request.url = request.url.slice(PATH.length - 1);
        const name = request.url.replace('/datasets/', '');
        if (name === 'index.json')
          response.end(JSON.stringify(Object.keys(SERVED).map((name) => ({ name, bytes: 1 }))));
        else if (SERVED[name]) response.end(readFileSync(SERVED[name]));
        else files(request, response);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      await use({ server, deploy, url: `http://127.0.0.1:${server.address().port}${PATH}` });
      server.close().closeAllConnections();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ site }, use) => use(site.url),

  /** A test that expects a fault takes it out of this list. */
  faults: [
    async ({ context }, use) => {
      const faults = [];
      context.on('weberror', (error) => faults.push(error.error().message));
      await context.route(
        ({ hostname }) => hostname !== '127.0.0.1',
        (route) => (faults.push(route.request().url()), route.abort()),
      );
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };

/** Opens the page with these values in its link. By default: the small market, and settings that train in a moment. */
export async function open(page, values = {}, defaults = { data: 'site:small.csv', ...QUICK }) {
  const text = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  await page.goto('about:blank');
  await page.goto(
    `./#${new URLSearchParams(Object.entries({ ...defaults, ...values }).map(([name, value]) => [name, text(value)]))}`,
  );
  await expect(page.locator('#train')).toBeAttached();
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });

export const metric = (page, name) => page.locator(`[data-metric="${name}"]`);

export async function train(page) {
  await page.getByRole('button', { name: 'Train' }).click();
  await expect(metric(page, 'acc')).toBeVisible();
}

export const figure = (page, title) =>
  page.locator('figure').filter({ has: page.getByRole('heading', { name: title }) });

/** Brings a chart into view, and waits until it is drawn. */
export async function drawn(page, title) {
  await figure(page, title).scrollIntoViewIfNeeded();
  await expect(figure(page, title).locator('.main-svg').first()).toBeVisible();
  return figure(page, title);
}

/** Presses a button, and returns the file that it saves. */
export async function saved(page, locator) {
  const [download] = await Promise.all([page.waitForEvent('download'), locator.click()]);
  return {
    name: download.suggestedFilename(),
    buffer: readFileSync(await download.path()),
    mimeType: 'application/octet-stream',
  };
}

/** A figure's or a table's CSV, as rows of cells under the header. */
export async function csvOf(page, title) {
  const { buffer } = await saved(page, button(figure(page, title), 'CSV'));
  return buffer
    .toString()
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
}
