import { Command } from 'commander';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addDatasetsCommand } from '../../src/cli/datasets.ts';
import { addImportCommand } from '../../src/cli/import.ts';
import { INPUTS } from './helpers.js';
import { startZenodoMock } from './zenodo-mock.js';

async function run(...words) {
  const output = { out: '', err: '' };
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => ((output.out += text), true));
  vi.spyOn(console, 'log').mockImplementation((text) => (output.out += `${text}\n`));
  vi.spyOn(console, 'error').mockImplementation((text) => (output.err += `${text}\n`));
  const program = new Command().exitOverride();
  addImportCommand(program);
  addDatasetsCommand(program);
  await program.parseAsync(words, { from: 'user' }).finally(() => vi.restoreAllMocks());
  return output;
}

const AMBIGUOUS = join(INPUTS, 'refuse-ambiguous-dates');

test('import writes the table to standard output and the report to standard error', async () => {
  const { out, err } = await run('import', join(INPUTS, 'paper-long', 'USA.csv'));
  expect(out).toBe(readFileSync(join(INPUTS, 'paper-long', 'expected.csv'), 'utf8'));
  expect(err).toMatch(/^Read 18 prices of 3 stocks on 6 days/);
});

test('import takes a folder, flags and --json', async () => {
  await expect(run('import', AMBIGUOUS)).rejects.toMatchObject({ code: 'ambiguous', options: ['dateOrder'] });
  const { out } = await run(
    'import',
    AMBIGUOUS,
    '--date-order',
    'dmy',
    '--stocks',
    'AAA, BBB',
    '--to',
    '2024-05-01',
    '--json',
  );
  expect(JSON.parse(out)).toMatchObject({
    report: { stocks: 2 },
    rows: [
      { date: '2024-05-01', symbol: 'AAA', close: 41.2 },
      { date: '2024-05-01', symbol: 'BBB', close: 118.4 },
    ],
  });
});

test('a path that leads nowhere is bad input', async () => {
  await expect(run('import', 'nowhere.csv')).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/^nowhere.csv: there is no such file/),
  });
});

test('datasets saves whole files with their credit, and nothing of one that fails', async () => {
  const mock = await startZenodoMock({ 'USA.csv': 'one', 'CHN.csv': 'two' });
  const folder = mkdtempSync(join(tmpdir(), 'datasets-'));
  onTestFinished(() => mock.close().then(() => rmSync(folder, { recursive: true })));
  mock.faults.file.push('ok', 'corrupt');
  await expect(run('datasets', 'USA', 'CHN', '--out', folder, '--zenodo', mock.url)).rejects.toThrow(
    /download CHN.csv.*MD5/,
  );
  expect(readdirSync(folder).sort()).toEqual(['USA.csv', 'USA.csv.credit.json']);
  expect(readFileSync(join(folder, 'USA.csv'), 'utf8')).toBe('one');
  expect(JSON.parse(readFileSync(join(folder, 'USA.csv.credit.json'))).credit).toContain('CC BY 4.0');
});
