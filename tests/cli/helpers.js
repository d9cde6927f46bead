import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { readBundle } from '../../src/experiment/bundle.ts';
import { BIN, cli, tempFolder, writePrices } from '../support/cli.js';
import { QUICK, smallMarket } from '../support/markets.js';

/** Starts a command, and stops it when the test ends. */
export function start(...args) {
  const child = spawn(process.execPath, [BIN, ...args]);
  const output = { stdout: '', stderr: '' };
  for (const name in output) child[name].on('data', (text) => (output[name] += text));
  const closed = once(child, 'close');
  const stop = async (signal) => (child.kill(signal), { signal: (await closed)[1], ...output });
  onTestFinished(() => stop('SIGKILL'));
  return { output, stop };
}

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 5 });

export const untilExists = (path) => until(() => existsSync(path));

export async function expectRefusal(args, cause) {
  const { code, stdout, stderr } = await cli(...args);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
}

export const bundleAt = (path) => readBundle(new File([readFileSync(path)], path));

/** An experiment file beside small.csv, with quick settings. Returns its path. */
export function writeExperiment({ settings, ...fields } = {}, folder = tempFolder()) {
  writePrices(smallMarket(), 'small.csv', folder);
  const grid = { version: 1, markets: ['small.csv'], settings: { ...QUICK, ...settings }, ...fields };
  writeFileSync(join(folder, 'experiment.json'), JSON.stringify(grid));
  return join(folder, 'experiment.json');
}
