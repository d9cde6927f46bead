import { execFile } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cleanTable } from '../../src/market/export.ts';

export const BIN = fileURLToPath(new URL('../../bin/craft-lab.js', import.meta.url));

export function cli(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { maxBuffer: 1e8 }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export async function cliJson(...args) {
  const { code, stdout, stderr } = await cli(...args, '--json');
  if (code) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** The command line's flags for some settings. */
export function flagsOf({ testFrom, testTo, ...settings }) {
  const flag = ([name, value]) => [
    `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    String(value),
  ];
  return ['--test', `${testFrom}:${testTo}`, ...Object.entries(settings).flatMap(flag)];
}

export const tempFolder = () => mkdtempSync(join(tmpdir(), 'craft-lab-'));

/** Returns its path. */
export function writePrices(market, name = 'prices.csv', folder = tempFolder()) {
  writeFileSync(join(folder, name), [...cleanTable({ ...market, simulated: false })].join(''));
  return join(folder, name);
}
