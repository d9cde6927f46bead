import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import axe from 'axe-core';
import { BUILD, button, drawn, expect, figure, metric, open, test, train } from './site.js';

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 390],
]) {
  test(`in the ${colorScheme} theme at ${width} px, nothing overflows and axe finds nothing serious`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await open(page, { rule: 'rank' });
    await train(page);
    await page.locator('details').evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
    await drawn(page, 'Equity against');
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);

    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate(() => window.axe.run());
    const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    expect(passes.length).toBeGreaterThan(20);
  });
}

test('the tour runs from the keyboard, and ends on the planted signal beside the random walk', async ({ page }) => {
  await open(page, {}, {});
  await button(page, 'Take the tour').press('Enter');
  const tour = page.getByRole('dialog', { name: 'Tour' });
  for (let step = 1; step <= 10; step++) {
    await expect(tour).toContainText(`${step} of 10`);
    await expect(page.locator('.toured')).toBeInViewport();
    if (step < 10) await page.keyboard.press('ArrowRight');
  }
  await expect(tour).toContainText('Is 53% good?');
  await expect(figure(page, 'With the planted signal')).toContainText(/more accurate.*more than luck would explain/, {
    timeout: 170_000,
  });
  await expect(figure(page, 'On a random walk')).not.toContainText(/more accurate.*more than luck/, {
    timeout: 170_000,
  });
  await drawn(page, 'On a random walk');
  await page.keyboard.press('Escape');
  await expect(button(page, 'Take the tour')).toBeFocused();
});

/** A copy of the build in which every script has another name, as after a change to the source. */
function earlierBuild() {
  const folder = test.info().outputPath('earlier');
  cpSync(BUILD, folder, { recursive: true });
  const scripts = readdirSync(`${folder}/assets`).filter((name) => name.endsWith('.js'));
  const names = new RegExp(scripts.join('|'), 'g');
  for (const name of scripts) renameSync(`${folder}/assets/${name}`, `${folder}/assets/earlier-${name}`);
  for (const path of ['index.html', 'sw.js', ...scripts.map((name) => `assets/earlier-${name}`)]) {
    const text = readFileSync(`${folder}/${path}`, 'utf8');
    writeFileSync(`${folder}/${path}`, text.replace(names, 'earlier-$&').replace(/"revision":"/g, '$&earlier'));
  }
  return folder;
}

test.describe('after one visit', () => {
  test.use({ serviceWorkers: 'allow' });

  test('the page trains with no network', async ({ page, context, site }) => {
    await open(page);
    const isKept = (name) => page.evaluate(async (address) => !!(await caches.match(address)), `datasets/${name}`);
    for (const name of ['index.json', 'small.csv']) await expect.poll(() => isKept(name)).toBe(true);
    await context.setOffline(true);
    const hangUp = (request) => request.destroy();
    site.server.prependListener('request', hangUp);
    try {
      await page.reload();
      await train(page);
      await drawn(page, 'Calibration');
      await expect(page.locator('.katex').first()).toBeVisible();
      await expect(metric(page, 'acc')).toHaveText(/^0\.\d{4}$/);
    } finally {
      site.server.off('request', hangUp);
    }
  });

  test('an open page still trains after a deploy, and a reload brings the new build', async ({ page, site }) => {
    const script = () => page.locator('script[type=module]').getAttribute('src');
    const builds = async () => (await page.evaluate(() => caches.keys())).filter((name) => !name.includes('runtime'));
    try {
      site.deploy(process.env.EARLIER_SITE ?? earlierBuild());
      await open(page);
      await page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
      const earlier = await script();

      site.deploy();
      await page.evaluate(async () => (await navigator.serviceWorker.ready).update());
      await expect.poll(builds).toHaveLength(2);
      await expect
        .poll(() =>
          page.evaluate(async () => {
            const { installing, waiting, active } = await navigator.serviceWorker.ready;
            return !installing && !waiting && active.state;
          }),
        )
        .toBe('activated');
      const other = await page.context().newPage();
      await open(other);
      await other.close();
      await train(page);
      expect(await script()).toBe(earlier);

      await page.reload();
      expect(await script()).not.toBe(earlier);
      await expect.poll(builds).toHaveLength(1);
    } finally {
      site.deploy();
    }
  });
});

test('the copied link opens the same view', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page);
  await page.getByLabel('One-day delay').check();
  await button(page, 'Copy the link').click();
  await expect(button(page, 'Link copied')).toBeVisible();
  const other = await context.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(other.getByLabel('One-day delay')).toBeChecked();
  await expect(other.locator('nav')).toContainText('small');
});
