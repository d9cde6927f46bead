// Trains once in the built site under Firefox and under WebKit, and compares each run with the command line's.
// Linux only. On Debian: apt install firefox-esr mesa-vulkan-drivers webkit2gtk-driver xvfb
// Usage: npm run build && node scripts/check-browsers.js [firefox] [webkit]
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import sirv from 'sirv';
import './build-cli.js';

/** The simulated market starts in 2016, so this trains on a few months. */
const SETTINGS = {
  testFrom: '2016-10-01',
  testTo: '2016-10-31',
  validationMonths: 1,
  window: 20,
  rank: 3,
  k: 8,
  d: 8,
  epochs: 1,
};

const BROWSERS = {
  firefox: {
    backend: 'webgpu',
    command(url, home) {
      const preferences = ['dom.webgpu.enabled', 'gfx.webgpu.ignore-blocklist'];
      writeFileSync(join(home, 'user.js'), preferences.map((name) => `user_pref("${name}", true);\n`).join(''));
      return ['firefox-esr', '--headless', '--profile', home, url];
    },
  },
  webkit: {
    backend: 'wasm',
    // WebKitGTK has no WebGPU. An adapter that fails to open makes the workers load the GPU's chunk, as Safari's do.
    workerPrelude: `navigator.gpu ??= {
      requestAdapter: async () => ({ info: {}, requestDevice: () => Promise.reject(new Error('a stand-in')) }),
    };`,
    command(url) {
      const program = readdirSync('/usr/lib')
        .filter((folder) => folder.endsWith('-linux-gnu'))
        .map((folder) => `/usr/lib/${folder}/webkit2gtk-4.1/MiniBrowser`)[0];
      return ['xvfb-run', '--auto-servernum', program, url];
    },
  },
};

/** Runs in the page. A worker whose script ran twice answers each request twice. */
async function drive() {
  const report = { repeatedAnswers: 0, errors: [] };
  addEventListener('error', ({ message }) => report.errors.push(message));
  const answered = new Set();
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener('message', ({ data }) =>
        answered.has(data.id) ? report.repeatedAnswers++ : answered.add(data.id),
      );
    }
  };
  const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  async function found(find) {
    for (let tries = 0; tries < 900; tries++, await pause(0.2)) if (find()) return find();
    throw new Error(`The page never satisfied ${find}. It shows: ${document.querySelector('#train')?.innerText}`);
  }
  try {
    await found(() => document.querySelector('[data-backend]'));
    const buttons = () => [...document.querySelectorAll('button:enabled')];
    (await found(() => buttons().find((button) => button.textContent.trim() === 'Train'))).click();
    report.loss = Number((await found(() => document.querySelector('[data-metric="validationLoss"]'))).textContent);
    report.backend = document.querySelector('[data-backend]').dataset.backend;
    await pause(2);
  } catch (error) {
    report.errors.push(error.message);
  }
  await fetch('/report', { method: 'POST', body: JSON.stringify(report) });
}

async function trainIn({ backend, command, workerPrelude = '' }) {
  const files = sirv('dist', { dev: true });
  const server = createServer(async (request, response) => {
    const send = (type, text) => response.setHeader('Content-Type', type).end(text);
    if (request.url === '/') {
      send(
        'text/html',
        readFileSync('dist/index.html', 'utf8').replace('<head>', `<head><script>(${drive})()</script>`),
      );
    } else if (request.url.startsWith('/assets/lab-')) {
      send('text/javascript', workerPrelude + readFileSync(join('dist', request.url), 'utf8'));
    } else if (request.url === '/report') {
      server.emit('report', await json(request));
      response.end();
    } else files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const link = new URLSearchParams({ at: 'train', ...SETTINGS, backend: workerPrelude ? 'auto' : backend });
  const home = mkdtempSync(join(tmpdir(), 'craft-lab-browser-'));
  const [program, ...args] = command(`http://127.0.0.1:${server.address().port}/#${link}`, home);
  const browser = spawn(program, args, { detached: true, stdio: 'ignore', env: { ...process.env, HOME: home } });
  const exited = once(browser, 'exit');
  try {
    const early = exited.then(([code]) => assert.fail(`${program} exited with ${code}.`));
    return (await Promise.race([once(server, 'report', { signal: AbortSignal.timeout(600_000) }), early]))[0];
  } finally {
    if (browser.pid && browser.exitCode === null) process.kill(-browser.pid);
    server.close().closeAllConnections();
    await exited.finally(() => rmSync(home, { recursive: true, maxRetries: 5 }));
  }
}

const lab = await import('../build/cli/api.js');
const { training } = await lab.run(lab.simulatedMarket(), SETTINGS, { backend: 'wasm' });

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BROWSERS)) {
  const { loss, ...report } = await trainIn(BROWSERS[name]);
  assert.deepEqual(report, { backend: BROWSERS[name].backend, repeatedAnswers: 0, errors: [] });
  assert.ok(
    Math.abs(loss - training.validationLoss) < 1e-3,
    `${name} has ${loss}, and Node ${training.validationLoss}.`,
  );
  console.log(`${name}: trained once on ${report.backend}, to Node's validation loss of ${loss}.`);
}
