import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { structureOn } from '../../src/analysis/neighbours/geometry.ts';
import { MapSeries } from '../../src/analysis/neighbours/map.ts';
import { methodOf } from '../../src/analysis/neighbours/method.ts';
import { rankNeighbours } from '../../src/analysis/neighbours/nearest.ts';
import { scoreMethods } from '../../src/analysis/neighbours/quality.ts';
import { range, sum } from '../../src/common/arrays.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { nearestOfAll, neighboursOf } from '../../src/features/neighbours.ts';
import { steadyContext } from '../../src/features/steady-context.ts';
import { embedSteady } from '../../src/features/steady.ts';
import { History } from '../../src/market/history.ts';
import { roughMarket } from '../support/rough-market.js';

const METHODS = ['paper', 'steady'];
const market = roughMarket(0, { stocks: 30, days: 400 });
const open = (method, prices = market) => methodOf(new History(prices), { method, window: 60, rank: 10 });
/** Other prices from a day on. */
const alteredFrom = (day) => ({
  ...market,
  closes: market.closes.map((close, cell) => (cell < day * 30 ? close : close * (1 + (cell % 7) / 100))),
});
beforeAll(() => selectBackend('wasm'));

test('steady correlations are those of pandas, with a halt and a late listing', () => {
  const { closes, correlations } = JSON.parse(readFileSync('tests/fixtures/oracles/steady.json'));
  const [dates, symbols] = [market.dates.slice(0, closes.length), market.symbols.slice(0, closes[0].length)];
  const history = new History({ dates, symbols, closes: Float64Array.from(closes.flat(), (close) => close ?? NaN) });
  const embeddings = embedSteady(history, dates.length - 1);
  correlations.forEach((row, stock) => {
    const ours = neighboursOf(embeddings, 0, stock);
    expect(ours).toHaveLength(row.length - 1);
    for (const near of ours) expect(1 - near.distance ** 2 / 2).toBeCloseTo(row[near.stock], 5);
  });
});

test.each(METHODS)('%s: shares add up to the length of the list, and read no later day', async (name) => {
  const ranked = await rankNeighbours(open(name), 0, 300, 5);
  expect(sum(ranked.map(({ share }) => share))).toBeCloseTo(5, 10);
  expect(ranked[0].share).toBeGreaterThan(2 * (5 / 29));
  expect(ranked.at(-1).share).toBeLessThan(0.05);
  expect(await rankNeighbours(open(name, alteredFrom(300)), 0, 300, 5)).toEqual(ranked);
});

test.each(METHODS)("%s: every stock's list at once is each one's own", async (name) => {
  const embeddings = await open(name).embed(300);
  const stocksOf = (list) => list.slice(0, 4).map(({ stock }) => stock);
  expect((await nearestOfAll(embeddings, 4)).map(stocksOf)).toEqual(
    range(0, 30).map((stock) => stocksOf(neighboursOf(embeddings, 0, stock))),
  );
});

test('steady neighbours score better than the paper’s, and random ones score nothing', async () => {
  const methods = METHODS.map((name) => open(name));
  const [paper, steady, random] = (await scoreMethods(new History(market), methods)).scores;
  expect(steady.later).toBeGreaterThan(paper.later);
  expect(steady.turnover).toBeLessThan(paper.turnover);
  expect(steady.sameSector).toBeGreaterThan(0.9);
  expect(Math.abs(random.later)).toBeLessThan(0.06);
  expect(random.sameSector).toBeCloseTo(5 / 29, 1);
});

test('five sectors, less the market, put four singular values above the noise edge', async () => {
  const { spectrum, noiseEdge } = await structureOn(open('steady'), [0], 300, 10);
  expect(spectrum.filter((share) => share > noiseEdge)).toHaveLength(4);
});

test.each(METHODS)('%s: a map is the same however it is reached, and a day moves it little', async (name) => {
  const visited = new MapSeries(open(name));
  for (const day of [399, 100, 287]) await visited.on(day);
  let before = await visited.on(300);
  expect(await new MapSeries(open(name, alteredFrom(300))).on(300)).toEqual(before);
  for (const day of range(301, 325)) {
    const after = await visited.on(day);
    const moved = Math.hypot(...before.x.flatMap((x, i) => [after.x[i] - x, after.y[i] - before.y[i]]));
    expect(moved).toBeLessThan(0.25 * Math.hypot(...before.x, ...before.y));
    before = after;
  }
});

test('flipping singular vectors moves nothing on the map', async () => {
  const paper = open('paper');
  const embed = async (day) => {
    const embeddings = await paper.embed(day);
    return { ...embeddings, vectors: embeddings.vectors.map((value, i) => (((i % 10) + day) % 3 ? value : -value)) };
  };
  expect(await new MapSeries({ ...paper, embed }).on(200)).toEqual(await new MapSeries(paper).on(200));
});

test("the map's clusters are the sectors", async () => {
  const { clusters } = await new MapSeries(open('steady')).on(399);
  expect(new Set(clusters).size).toBe(5);
  expect(clusters).toEqual(clusters.map((_, stock) => clusters[stock % 5]));
});

test.each([1, 2, 3])('a market of %i stocks has a map, which is empty before the first window ends', async (stocks) => {
  for (const name of METHODS) {
    const maps = new MapSeries(open(name, roughMarket(0, { stocks, days: 120 })));
    expect((await maps.on(110)).x.filter(Number.isFinite)).toHaveLength(stocks);
    expect((await maps.on(20)).stocks).toEqual([]);
  }
});

test('the steady context weighs the sector unevenly, skips a halted stock, and reads no later day', async () => {
  const halted = { ...market, closes: market.closes.with(300 * 30 + 5, NaN) };
  // With z one-hot by stock, a context is its weights.
  const z = {
    values: new Float32Array(400 * 900).map((_, i) => Number(i % 30 === Math.floor(i / 30) % 30)),
    width: 30,
  };
  const context = await steadyContext(new History(halted), z);
  const weightsOn = (day) => [...context.subarray(day * 900, day * 900 + 30)];
  const sector = [5, 10, 15, 20, 25].map((stock) => weightsOn(299)[stock]);
  expect(sum(sector)).toBeGreaterThan(0.9);
  expect(Math.max(...sector)).toBeGreaterThan(1.2 * Math.min(...sector));
  expect([weightsOn(30)[0], weightsOn(300)[0], weightsOn(300)[5]]).toEqual([1, 0, 0]);
  expect(sum(weightsOn(300))).toBeCloseTo(1, 5);
  const altered = await steadyContext(new History(alteredFrom(280)), z);
  expect(altered.subarray(0, 281 * 900).findIndex((value, i) => value !== context[i])).toBe(-1);
});
