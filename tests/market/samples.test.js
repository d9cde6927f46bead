import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { priceRows } from '../../src/market/export.ts';
import { INPUTS, load, sample } from './helpers.js';

const CAUSES = {
  'refuse-ambiguous-dates': /ambiguous: "01\/05\/2024".*day-first .* or month-first/,
  'refuse-conflicting-duplicates': /line \d+: duplicate rows conflict: "BBB".*2024-01-12 \(119.6 and 117.81\)/,
  'refuse-empty-file': /the file is empty/,
  'refuse-negative-adjusted': /negative: "600003" closes at -0.42 on 2024-01-10/,
  'refuse-no-price-column': /no price column: the columns are PERMNO, date, TICKER, VOL, RET/,
};

test.each(readdirSync(INPUTS).filter((name) => !(name in CAUSES)))('%s loads', async (name) => {
  const lines = readFileSync(join(INPUTS, name, 'expected.csv'), 'utf8')
    .trim()
    .split('\n')
    .slice(1);
  const expected = lines
    .map((line) => line.split(','))
    .map(([date, symbol, close]) => [date, symbol, expect.closeTo(+close, 9)]);
  expect([...priceRows((await load(sample(name))).market)]).toEqual(expected);
});

test.each(Object.entries(CAUSES))('%s names its cause', async (name, cause) => {
  await expect(load(sample(name))).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(cause) });
});
