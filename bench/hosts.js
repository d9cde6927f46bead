// Builds the cases for Chromium and for Node, and runs each in a fresh page or process.
import { chromium } from '@playwright/test';
import { execFileSync, execSync } from 'node:child_process';
import { build, preview, runnerImport } from 'vite';
import { launchOptions } from '../scripts/chromium.js';

const { assemblyScript } = (await runnerImport('./scripts/assemblyscript.ts')).module;
const common = { configFile: false, logLevel: 'error', publicDir: false, plugins: [assemblyScript()] };
const QUIET = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] };

const lines = (text) =>
  text
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));

export async function inNode() {
  const input = { node: 'bench/node.ts', helper: 'workers/helper.node.ts' };
  const output = { chunkFileNames: '[name]-[hash].js' };
  await build({ ...common, build: { ssr: true, outDir: 'build/bench-node', rolldownOptions: { input, output } } });
  const run = async (asked) =>
    lines(execFileSync(process.execPath, ['build/bench-node/node.js', JSON.stringify(asked)], QUIET))[0];
  return { name: `Node ${process.versions.node}`, run, close() {} };
}

export async function inChromium() {
  const worker = { format: 'es', plugins: () => [assemblyScript()] };
  const config = { ...common, root: 'bench', worker, build: { outDir: '../build/bench-page', emptyOutDir: true } };
  await build(config);
  // jax-js needs these headers for its threads. Ours do not.
  const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0, headers } });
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

export const cli = (...args) =>
  lines(execFileSync(process.execPath, ['bin/craft-lab.js', ...args, '--json'], QUIET))[0];

/** The JSON lines that the peer's command prints. */
export const askPeer = (command, ...args) =>
  lines(execSync([command, ...args.map((arg) => `"${arg}"`)].join(' '), QUIET));
