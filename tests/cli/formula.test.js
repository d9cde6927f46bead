import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson, flagsOf, tempFolder } from '../support/cli.js';
import { QUICK, smallMarket } from '../support/markets.js';

function write(rows) {
  const path = join(tempFolder(), 'prices.csv');
  writeFileSync(path, ['date,symbol,close,volume', ...rows].join('\n'));
  return path;
}

test('the table is dated by the day that a value is known, and leaves out what is missing', async () => {
  const path = write([
    '2024-01-02,A,10,5',
    '2024-01-03,A,11,6',
    '2024-01-04,A,9,7',
    '2024-01-03,B,20,1',
    '2024-01-04,B,23,2',
  ]);
  const { stdout } = await cli('formula', path, '--formula', '-Delta($close, 1) * $volume');
  expect(stdout).toBe('date,symbol,value\n2024-01-03,A,-6\n2024-01-04,A,14\n2024-01-04,B,-6\n');
  const refused = await cli('formula', path, '--formula', 'Ref($close, -1)');
  expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(/character 13 .* the future/) });
});

test('--feature may be repeated, and volumes are read when a formula needs them', async () => {
  const { dates, symbols, closes } = smallMarket();
  const path = write(
    [...closes].flatMap((close, cell) =>
      close ? [[dates[Math.floor(cell / symbols.length)], symbols[cell % symbols.length], close, 1 + (cell % 13)]] : [],
    ),
  );
  const flags = ['--feature', 'Log($volume)', '--feature', 'Std($close,5)', '--backend', 'wasm', '--threads', '1'];
  const { settings } = await cliJson('run', path, ...flagsOf(QUICK), ...flags);
  expect(settings.features).toEqual(['Log($volume)', 'Std($close, 5)']);
});
