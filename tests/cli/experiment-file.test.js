import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gridMarketOf, writeGrid } from '../../src/experiment/grid-export.ts';
import { readGrid } from '../../src/experiment/grid.ts';
import { identityOf } from '../../src/experiment/key.ts';
import { parseSettings } from '../../src/experiment/settings.ts';

const read = (fields) => readGrid(JSON.stringify({ version: 1, markets: 'USA.csv', ...fields }), 'mine.json');

test('lists multiply out, and a rule runs once whatever the seeds and settings', () => {
  const lists = { regimes: ['covid', 'recent'], models: ['craft', 'momentum'], seeds: [0, 1, 2] };
  const runs = read({ markets: ['USA.csv', { simulation: {} }], ...lists, settings: { k: [50, 100], epochs: 3 } });
  expect(runs).toHaveLength(2 * 2 * (3 * 2 + 1));
  expect(runs[0]).toMatchObject({
    market: { files: ['USA.csv'] },
    settings: { testFrom: '2020-01-01', k: 50, epochs: 3 },
  });
});

test("the example's parts take the rest from the top level", () => {
  const runs = readGrid(readFileSync('examples/experiment.json', 'utf8'), 'example');
  expect(runs.map(({ purpose }) => purpose)).toEqual([...Array(5).fill('run'), ...Array(4).fill('sweep')]);
  expect(runs.at(-1).settings).toMatchObject({ k: 50, d: 16, seed: 1, testFrom: '2020-01-01' });
});

test.each([
  [{ version: 3 }, /newer CRAFT Lab/],
  [{ version: undefined }, /version is needed/],
  [{ model: 'craft' }, /model is not a known field/],
  [{ markets: undefined }, /names no prices/],
  [{ markets: [{}] }, /markets\.0 must have either files/],
  [{ markets: { files: 'a.csv', options: { stock: ['A'] } } }, /options\.stock is not a known field/],
  [{ regimes: ['boom'] }, /regimes\.0 must be one of covid/],
  [{ seeds: [] }, /seeds must list something/],
  [{ settings: { kk: 1 } }, /kk is not a setting/],
  [{ settings: { k: [20, 1] } }, /k must be a whole number/],
  [{ seeds: [1], settings: { seed: 2 } }, /seed is given both/],
  [{ seeds: [...Array(400).keys()], settings: { k: Array(400).fill(9) } }, /over 100000 runs/],
  [
    { seeds: [...Array(300).keys()], settings: { k: Array(300).fill(9) }, parts: Array(1000).fill({}) },
    /counting repeats/,
  ],
  [{ seeds: Array(100_001).fill(0) }, /seeds must list at most 100000/],
  [{ parts: Array(1_100_000).fill({}) }, /over 2000000 values/],
  [{ markets: { files: 'a.csv', options: { answers: { 'a.csv': { from: 1 } } } } }, /from is not a known field/],
])('refusal %#', (fields, cause) => {
  expect(() => read(fields)).toThrow(new RegExp(`^mine\\.json: .*${cause.source}`));
});

test('deep nesting is refused', () => {
  const json = `{"version": 1, "markets": "a.csv", "seeds": ${'['.repeat(1e5)}${']'.repeat(1e5)}}`;
  expect(() => readGrid(json, 'mine.json')).toThrow(/^mine\.json: .*(nested too deeply|must be a whole number)/);
});

test('any list of runs survives its export', () => {
  const run = fc.record({
    purpose: fc.constant('sweep'),
    market: fc.constantFrom({ files: ['a, [b].csv'] }, { simulation: { seed: 1, signal: 0 } }),
    settings: fc
      .record(
        {
          model: fc.constantFrom('craft', 'lstm', 'momentum'),
          seed: fc.nat(2),
          k: fc.constantFrom(20, 200),
          epochs: fc.constantFrom(1, 2),
          testTo: fc.constant('2024-05-31'),
        },
        { requiredKeys: [] },
      )
      .map(parseSettings),
  });
  const setOf = (runs) =>
    new Set(runs.map((run) => run.purpose + identityOf({ hash: JSON.stringify(run.market) }, run.settings)));
  fc.assert(
    fc.property(fc.array(run, { minLength: 1, maxLength: 40, size: 'max' }), (runs) => {
      expect(setOf(readGrid(writeGrid(runs), 'exported'))).toEqual(setOf(runs));
    }),
  );
});

test('a full product is exported as its lists', () => {
  const lists = {
    regimes: ['covid', 'recent'],
    models: ['craft', 'craft-cc'],
    seeds: [0, 1],
    settings: { k: [50, 200] },
  };
  const expected = { version: 1, purpose: 'run', markets: [{ files: ['USA.csv'] }], ...lists };
  expect(JSON.parse(writeGrid(read(lists)))).toEqual(expected);
});

test('answers about single files make a file version 2, and survive its export', () => {
  const runs = read({
    version: 2,
    markets: { files: 'all', options: { answers: { 'all/Z.csv': { closeColumn: '2' } } } },
  });
  expect(runs[0].market.options.answers).toEqual({ 'all/Z.csv': { closeColumn: '2' } });
  expect(JSON.parse(writeGrid(runs)).version).toBe(2);
  expect(readGrid(writeGrid(runs), 'exported')).toEqual(runs);
});

test('an exported market names its folder, its options and its side files', () => {
  const files = [{ name: 'prices/A.csv' }, { name: 'prices/B.csv' }];
  const options = { dateOrder: 'dmy', sectors: { name: 'sectors.csv' }, index: 'SPX', bars: true };
  expect(read({ markets: gridMarketOf({ files, options }, 'abcdef12') })[0].market).toEqual({
    files: ['prices'],
    options: { dateOrder: 'dmy', sectors: 'sectors.csv', indexSymbol: 'SPX' },
    hash: 'abcdef12',
  });
});
