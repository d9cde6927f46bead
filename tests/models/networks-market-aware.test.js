// MASTER and MATCC against their definitions written out in full, a day at a time.
import { beforeAll, expect, test } from 'vitest';
import { chunks, range, sum } from '../../src/common/arrays.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { master } from '../../src/models/market-aware/master.ts';
import { matcc } from '../../src/models/market-aware/matcc.ts';
import { rwkvParameters } from '../../src/models/market-aware/rwkv.ts';
import { startWeights } from '../../src/models/parameters.ts';
import { expectWithin } from '../support/numbers.js';
import * as plain from './networks.js';
import { add, columns, dot, each, expectFormula, layerNorm, linear, product, times, transpose } from './networks.js';

const D = 12;
/** A small `pool` spreads the pooling over several steps. */
const TWO_DAYS = { channels: 221, days: [3, 2], spread: (name) => ({ pool: 0.1, gate: 0.5 })[name] };

beforeAll(() => selectBackend('wasm'));

function block(w, x, heads, scale) {
  const u = layerNorm(x, w.norm);
  const z = layerNorm(add(u, plain.attention(plain.headsOf(product(u, w.qkv), 3), heads, scale)), w.mixedNorm);
  const hidden = each(linear(z, w.expand), (value) => Math.max(value, 0));
  return add(z, linear(hidden, w.contract));
}

/** From [stock][step][channel] to the logits. */
function ending(w, stocks) {
  return transpose(transpose(stocks).map((step) => block(w.stocks, step, 2))).map((z) => {
    const h = product(z, w.pool);
    const scores = h.map((row) => dot(row, h[7]));
    return linear([plain.blend(scores, z)], w.head)[0][0];
  });
}

test('MASTER gates its features by the market, and attends over time and then over the stocks of a day', () =>
  expectFormula(master(D), TWO_DAYS, (w, samples) => {
    const stocks = samples.map((window) => {
      const gate = plain.softmax(linear(columns(window, 158), w.gate)[7].map((value) => value / 5));
      const x = each(columns(window, 0, 158), (value, _, c) => value * 158 * gate[c]);
      return block(w.time, plain.withPositions(linear(x, w.embed)), 4, 1);
    });
    return ending(w, stocks);
  }));

const shift = (x) => each(x, (value, t, c) => (c < D / 2 ? (x[t - 1]?.[c] ?? 0) : value));
const gateOf = (x, w) => each(linear(x, w.receptance), plain.sigmoid);

function timeMix(w, x) {
  const [k, v] = [each(linear(x, w.key), Math.exp), linear(x, w.value)];
  const y = each(x, (_, s, c) => {
    const h = Math.floor(c / (D / 4));
    const terms = range(0, s + 1).map((u) => w.decay[h][s - u] * w.alpha[h][u] * w.beta[h][s] * k[u][c] * v[u][c]);
    return sum(terms) / sum(range(0, s + 1).map((u) => k[u][c]));
  });
  return each(linear(times(gateOf(x, w), y), w.out), (value, s) => w.gamma[s] * value);
}

function channelMix(w, x) {
  const mish = each(linear(x, w.key), (value) => value * Math.tanh(Math.log1p(Math.exp(value))));
  return times(gateOf(x, w), linear(times(mish, linear(x, w.value)), w.out));
}

test("MATCC adds the five oldest days' market trend, splits off its own, and mixes by RWKV", () =>
  expectFormula(matcc(D), TWO_DAYS, (w, samples) => {
    const { market, parts, rwkv } = w;
    const stocks = samples.map((window) => {
      const lifted = transpose(linear(columns(window, 158), market.lift));
      const convolved = transpose(market.convolve).map((taps, c) => [dot([...lifted[c].slice(0, 5), 1], taps)]);
      const trend = linear(convolved, market.scale).flat();
      const x = each(columns(window, 0, 158), (value, _, c) => value + trend[c]);
      const [season, mean] = plain.split(linear(x, w.embed), 3).map(transpose);
      let z = transpose(add(linear(season, parts.season), linear(mean, parts.trend)));
      z = add(z, timeMix(rwkv.time, shift(layerNorm(z, rwkv.time.norm))));
      return add(z, channelMix(rwkv.channel, shift(layerNorm(z, rwkv.channel.norm))));
    });
    return ending(w, stocks);
  }));

test('RWKV starts with orthogonal maps, silent outputs, and heads that forget at four rates', () => {
  const { time, channel } = rwkvParameters(D);
  const start = (parameter) => chunks([...startWeights(parameter, 3)], parameter.shape[1]);
  for (const [parameter, square] of [
    [time.value, 1],
    [channel.key, 2.5],
    [channel.value, 2.5],
  ]) {
    const overlaps = product(start(parameter), transpose(start(parameter)));
    const wanted = each(overlaps, (_, i, j) => (i === j && i < D ? square : 0));
    expectWithin(overlaps, wanted, 1e-6);
  }
  for (const parameter of [time.key, time.receptance, time.out, channel.receptance, channel.out]) {
    expect(startWeights(parameter, 3).some(Boolean)).toBe(false);
  }
  const afterTwoSteps = start(time.decay).map((head) => head[2]);
  expectWithin(afterTwoSteps, [0.74174, 0.95635, 0.99336, 1], 1e-5);
});
