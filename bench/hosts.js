// Builds the cases for Chromium and for Node, and runs each in a fresh page or process.
import { chromium } from '@playwright/test';
import { execFileSync, execSync } from 'node:child_process';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { launchOptions } from '../scripts/chromium.js';

const configFile = 'bench/vite.config.ts';
const QUIET = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] };

const lines = (text) =>
  text
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));

export async function inNode() {
  await build({ configFile, build: { ssr: true } });
  const run = async (asked) =>
    lines(execFileSync(process.execPath, ['build/bench-node/node.js', JSON.stringify(asked)], QUIET))[0];
  return { name: `Node ${process.versions.node}`, run, close() {} };
}

export async function inChromium() {
  await build({ configFile });
  const server = await preview({ configFile });
  const browser = await chromium.launch(launchOptions);
  async function run(asked) {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    return page.evaluate((asked) => window.runCase(asked), asked).finally(() => page.close());
  }
  return {
    name: `Chromium ${browser.version().split('.')[0]}`,
    run,
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

/** The command line of a checkout. */
export const commandIn =
  (checkout) =>
  (...args) =>
    lines(execFileSync(process.execPath, [join(checkout, 'bin/craft-lab.js'), ...args, '--json'], QUIET))[0];

export const cli = commandIn('.');

/** The JSON lines that the peer's command prints. */
export const askPeer = (command, ...args) =>
  lines(execSync([command, ...args.map((arg) => `"${arg}"`)].join(' '), QUIET));
