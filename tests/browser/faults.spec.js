// Each fault must end in a clear state, with finished work kept.
import { gunzipSync, gzipSync } from 'node:zlib';
import { button, expect, figure, metric, open, saved, test, train } from './site.js';

/** Long enough to interrupt. */
const LONG = { epochs: 150, backend: 'wasm' };

const queue = (page) => page.locator('#train').getByRole('group', { name: 'Queue' });
const messages = (page) => page.getByRole('complementary', { name: 'Messages' });
const predictions = async (page) => (await saved(page, button(page, 'Export the predictions'))).buffer.toString();

/** Starts a run, and holds it once it is past its first epochs. */
async function startAndPause(page) {
  // The page presses Pause itself, since a quick run could end before a click from outside arrived.
  await page.locator('#train').evaluate((section) => {
    const observer = new MutationObserver(() => {
      if (!/Epoch ([3-9]|\d\d+) of/.test(section.textContent)) return;
      observer.disconnect();
      [...section.querySelectorAll('button')].find((each) => each.textContent === 'Pause').click();
    });
    observer.observe(section, { subtree: true, characterData: true, childList: true });
  });
  await page.getByRole('button', { name: 'Train' }).click();
  await expect(queue(page)).toContainText('Paused');
}

/** Does something in each of the queue's workers. Returns the answers. */
async function inTrainers(page, work) {
  const answers = [];
  for (const worker of page.workers()) {
    if ((await worker.evaluate(() => self.name).catch(() => 'ended')) === 'trainer')
      answers.push(await worker.evaluate(work));
  }
  return answers;
}

let unbroken;
async function unbrokenPredictions(browser, baseURL) {
  if (unbroken) return unbroken;
  const page = await (await browser.newContext({ baseURL, serviceWorkers: 'block' })).newPage();
  await open(page, LONG);
  await train(page);
  unbroken = await predictions(page);
  await page.context().close();
  return unbroken;
}

test('a run shows live curves, pauses, resumes and stops', async ({ page }) => {
  await open(page, { epochs: 5000 });
  await startAndPause(page);
  await drawnCurve(page);
  const progress = () =>
    queue(page)
      .getByRole('progressbar')
      .evaluate((bar) => bar.value);
  await page.waitForTimeout(600);
  const held = await progress();
  await page.waitForTimeout(600);
  expect(await progress()).toBe(held);
  await button(queue(page), 'Resume').click();
  await expect(queue(page)).toContainText(/of 5000, .* left/);
  await expect.poll(progress).toBeGreaterThan(held);
  await button(queue(page), 'Stop').click();
  await expect(queue(page)).toContainText('Stopped');
  expect(await storedIn(page, 'checkpoints')).toHaveLength(1);
  await button(queue(page), 'Resume').click();
  await drawnCurve(page);
  expect(await progress()).toBeGreaterThan(held);
  await button(queue(page), 'Stop').click();
  await button(queue(page), 'Discard').click();
  await expect.poll(() => storedIn(page, 'checkpoints')).toEqual([]);
  await page.reload();
  await expect(page.locator('#backtest')).toContainText('needs a finished run');
  await expect(queue(page)).toHaveCount(0);
});

/** What a store holds, each value as the hash of its prices and its seconds of training. `change` is first merged into them all. */
function storedIn(page, name, change) {
  return page.evaluate(
    async ([name, change]) => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const store = (await done(indexedDB.open(`craft-lab ${name}`))).transaction(name, 'readwrite').objectStore(name);
      const found = [];
      for (const key of await done(store.getAllKeys())) {
        const { version, value } = await done(store.get(key));
        if (change)
          await done(
            store.put(
              { version, value: { ...value, ...change, checkpoint: { ...value.checkpoint, ...change.checkpoint } } },
              key,
            ),
          );
        found.push({ hash: value.hash, seconds: value.checkpoint?.seconds });
      }
      return found;
    },
    [name, change],
  );
}

test('a second tab can neither discard nor resume a job that the first has taken', async ({ page, context }) => {
  await open(page, { epochs: 5000 });
  await startAndPause(page);
  const other = await context.newPage();
  await open(other);
  await expect(queue(other)).toContainText('In the queue of another tab');
  await expect(queue(other).getByRole('button')).toHaveCount(0);

  // Both tabs now list the job as unfinished, and the first to resume it takes it.
  await page.reload();
  await expect(queue(other)).toContainText('Unfinished');
  await button(queue(page), 'Resume').click();
  await expect(queue(page)).toContainText('Epoch');
  await button(queue(page), 'Stop').click();
  await button(queue(other), 'Discard').click();
  await expect(queue(other)).toContainText('In the queue of another tab');
  expect(await storedIn(page, 'jobs')).toHaveLength(1);
  expect(await storedIn(page, 'checkpoints')).toHaveLength(1);
  await button(queue(page), 'Discard').click();
  await expect(queue(other)).toHaveCount(0);
});

test('a checkpoint of other prices is named and left alone', async ({ page }) => {
  await open(page, LONG);
  await startAndPause(page);
  await button(queue(page), 'Stop').click();
  const [{ seconds }] = await storedIn(page, 'checkpoints', { hash: 'other' });
  await button(queue(page), 'Resume').click();
  await expect(queue(page).getByRole('alert')).toContainText('made from other prices, so it cannot be resumed');
  await expect(metric(page, 'acc')).toBeVisible();
  await expect.poll(() => storedIn(page, 'checkpoints')).toEqual([{ hash: 'other', seconds }]);
  await page.reload();
  await expect(queue(page)).toContainText('Cannot be resumed');
});

async function drawnCurve(page) {
  await figure(page, 'Loss so far').scrollIntoViewIfNeeded();
  await expect(figure(page, 'Loss so far').locator('.scatterlayer path').first()).toBeAttached();
}

test('a run in a closed tab goes on from its checkpoint, to the same predictions', async ({
  page,
  context,
  browser,
  baseURL,
}) => {
  await open(page);
  await train(page);
  await expect(page).toHaveURL(/run=/);
  const older = new URLSearchParams(new URL(page.url()).hash.slice(1)).get('run');
  await open(page, LONG);
  await startAndPause(page);
  await page.close();

  const next = await context.newPage();
  await open(next, { ...LONG, run: older });
  await expect(queue(next)).toContainText('Unfinished');
  await storedIn(next, 'checkpoints', { checkpoint: { seconds: 3600 } });
  await next.evaluate(() => {
    window.epochs = [];
    const note = () =>
      window.epochs.push(...(document.querySelector('#train').textContent.match(/(?<=Epoch )\d+(?= of)/) ?? []));
    new MutationObserver(note).observe(document.body, { subtree: true, characterData: true, childList: true });
  });
  await button(queue(next), 'Resume').click();
  await drawnCurve(next);
  await expect(metric(next, 'acc')).toBeVisible();
  expect(Number(await next.evaluate(() => window.epochs[0]))).toBeGreaterThan(2);
  const { run } = JSON.parse(gunzipSync((await saved(next, button(next, 'Export the bundle'))).buffer));
  expect(run.seconds.total).toBeGreaterThan(3600);
  expect(await predictions(next)).toBe(await unbrokenPredictions(browser, baseURL));
});

test('a crashed worker is named, and the run can go on', async ({ page, faults, browser, baseURL }) => {
  await open(page, LONG);
  await startAndPause(page);
  await inTrainers(page, () => void setTimeout(() => reportError(new Error('out of memory')), 100));
  await expect(queue(page).getByRole('alert')).toContainText(/A worker crashed.*out of memory/);
  faults.splice(0);
  await button(queue(page), 'Try again').click();
  await expect(metric(page, 'acc')).toBeVisible();
  expect(await predictions(page)).toBe(await unbrokenPredictions(browser, baseURL));
});

test('a run whose GPU is lost goes on, on Wasm', async ({ page }) => {
  await open(page, { epochs: 60, backend: 'webgpu' });
  await expect(page.locator('[data-backend="webgpu"]')).toBeVisible();
  await startAndPause(page);
  await inTrainers(page, () => self._tfengine.registry.webgpu?.device.destroy());
  await button(queue(page), 'Resume').click();
  await expect(messages(page)).toContainText('The GPU failed');
  await expect(metric(page, 'acc')).toBeVisible();
});

test('with the storage full, a finished run stays on show and can be exported', async ({ page, context, baseURL }) => {
  await open(page);
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(baseURL).origin, quotaSize: 1 });
  await train(page);
  await expect(messages(page)).toContainText("could not be saved: this browser's storage is full");
  expect(JSON.parse(gunzipSync((await saved(page, button(page, 'Export the bundle'))).buffer)).run.fits).toHaveLength(
    1,
  );
});

test("two tabs keep each other's runs", async ({ page, context }) => {
  const other = await context.newPage();
  await Promise.all([open(page), open(other, { seed: 1 })]);
  await Promise.all([page, other].map((tab) => tab.getByRole('button', { name: 'Train' }).click()));
  for (const tab of [page, other]) await expect(figure(tab, 'Saved runs').locator('tbody tr')).toHaveCount(2);
  await page.reload();
  await expect(figure(page, 'Saved runs').locator('tbody tr')).toHaveCount(2);
});

test('a damaged or newer bundle, or a malformed link, is refused by name and changes nothing', async ({ page }) => {
  await open(page);
  await train(page);
  const bundle = await saved(page, button(page, 'Export the bundle'));
  const flipped = bundle.buffer.map((byte, index) => (index === 2000 ? ~byte : byte));
  const newer = gzipSync(JSON.stringify({ ...JSON.parse(gunzipSync(bundle.buffer)), version: 99 }));
  for (const [name, buffer, message] of [
    ['cut.craft', bundle.buffer.subarray(0, 999), 'cut.craft is damaged'],
    ['flipped.craft', flipped, 'flipped.craft is damaged'],
    ['newer.craft', newer, 'newer.craft is a bundle of format 99'],
  ]) {
    await page.getByLabel('Open a bundle').setInputFiles({ ...bundle, name, buffer });
    await expect(messages(page)).toContainText(message);
  }

  await page.evaluate(() => (location.hash = 'seed=7&k=many'));
  await expect(messages(page)).toContainText('This link was not opened: Tokens, k must be a whole number');
  await expect(page).toHaveURL(/k=9/);
  await expect(page).not.toHaveURL(/seed=7/);
  await expect(figure(page, 'Saved runs').locator('tbody tr')).toHaveCount(1);
});

test('a hundred queued runs leave memory flat', async ({ page, context }) => {
  const devtools = await context.newCDPSession(page);
  await open(page, { epochs: 1, seeds: 20, backend: 'wasm' });
  await page.getByText('All settings').click();
  const usage = [];
  for (let first = 0; first < 100; first += 20) {
    await page.getByLabel('First seed').fill(String(first));
    await page.getByRole('button', { name: 'Train' }).click();
    await expect(figure(page, 'Saved runs')).toContainText(`Over its ${first + 20} seeds`);
    await expect(queue(page)).toHaveCount(0);
    await expect
      .poll(async () => page.workers().length)
      .toBeLessThanOrEqual(2 + (await page.evaluate(() => navigator.hardwareConcurrency)));
    await devtools.send('HeapProfiler.collectGarbage');
    const [worker] = await inTrainers(page, () => ({
      tensors: self._tfengine.state.numTensors,
      heap: self._tfengine.backend.wasm.HEAPU8.length,
    }));
    usage.push({ ...worker, page: (await devtools.send('Runtime.getHeapUsage')).usedSize });
  }
  expect(usage.map(({ tensors }) => tensors)).toEqual([0, 0, 0, 0, 0]);
  expect(Math.max(...usage.slice(1).map(({ heap }) => heap))).toBeLessThanOrEqual(
    Math.max(usage[0].heap, usage[1].heap),
  );
  // The page keeps each run's scores, and nothing else may pile up.
  expect(usage[4].page - usage[1].page).toBeLessThan(60 * 100_000);
});
