import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { priceRows } from '../../src/market/export.ts';
import { readMarket } from '../../src/market/read/index.ts';

export const INPUTS = fileURLToPath(new URL('../fixtures/inputs', import.meta.url));

export const file = (content, name = 'prices.csv') => new File([content], name);

/** Files from a table's text, or from { name: content }. */
export function filesOf(input) {
  return typeof input === 'string' ? [file(input)] : Object.entries(input).map(([name, body]) => file(body, name));
}

export const load = (input, options) => readMarket(filesOf(input), options);

/** No message names a flag. */
export const refusal = (cause) => ({
  name: 'InputError',
  message: expect.toSatisfy((message) => cause.test(message) && !/ --[a-z]/.test(message), String(cause)),
});

/** A market's prices, each as "date symbol close". */
export const linesOf = (market) => [...priceRows(market)].map((row) => row.join(' '));

export const pricesOf = async (input, options) => linesOf((await load(input, options)).market);

/** A sample case's input files, as { name: bytes }. */
export function sample(name) {
  const names = readdirSync(join(INPUTS, name)).filter((each) => !each.startsWith('expected'));
  return Object.fromEntries(names.map((each) => [each, readFileSync(join(INPUTS, name, each))]));
}

/** A GNU tar of { path: content }. */
export function tar(files) {
  const entry = (path, content, type) => {
    const body = Buffer.from(content);
    const header = Buffer.alloc(512);
    header.write(path, 0, 100);
    header.write(body.length.toString(8).padStart(11, '0'), 124);
    header.write(type, 156);
    header.write('ustar  ', 257);
    header.fill(' ', 148, 156);
    header.write(
      `${header
        .reduce((sum, byte) => sum + byte)
        .toString(8)
        .padStart(6, '0')}\0`,
      148,
    );
    return [header, body, Buffer.alloc(-body.length & 511)];
  };
  const blocks = Object.entries(files).flatMap(([path, content]) => [
    ...(path.length > 100 ? entry('././@LongLink', `${path}\0`, 'L') : []),
    ...entry(path, content, '0'),
  ]);
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** The first `count` weekdays from a date. */
export function weekdays(from, count) {
  const dates = [];
  for (const day = new Date(from); dates.length < count; day.setUTCDate(day.getUTCDate() + 1)) {
    if (day.getUTCDay() % 6) dates.push(day.toISOString().slice(0, 10));
  }
  return dates;
}
