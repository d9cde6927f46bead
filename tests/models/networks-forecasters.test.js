// Each forecaster against its definition written out in full, with none of the shortcuts that the networks take.
import { beforeAll, test } from 'vitest';
import { chunks, mean, range, sum } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { autoformer } from '../../src/models/forecasters/autoformer.ts';
import { fedformer } from '../../src/models/forecasters/fedformer.ts';
import { informer } from '../../src/models/forecasters/informer.ts';
import { patchTst } from '../../src/models/forecasters/patchtst.ts';
import { drawKeys } from '../../src/models/forecasters/prob-sparse.ts';
import * as plain from './networks.js';
import { add, columns, dot, each, expectFormula, headsOf, layerNorm, linear, product, transpose } from './networks.js';

const SIZE = { d: 12, heads: 3, inner: 10 };
const { d, heads } = SIZE;

beforeAll(() => selectBackend('wasm'));

/** x·Φ(x), with Φ summed as a series. */
function gelu(x) {
  if (Math.abs(x) > 8) return Math.max(x, 0);
  let [term, total] = [x, x];
  for (let n = 1; n < 200; n++) total += term *= (x * x) / (2 * n + 1);
  return x * (0.5 + (total * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI));
}

function unfold(x, padding) {
  const padded = [...x.slice(-padding), ...x, ...x.slice(0, padding)];
  return range(0, padded.length - 2).map((t) => padded.slice(t, t + 3).flat());
}

const batchNorm = (x, w) =>
  each(
    x,
    (value, _, c) => ((value - w.runningMean[c]) / Math.sqrt(w.runningVariance[c] + 1e-5)) * w.gain[c] + w.bias[c],
  );
const embed = (w, values, calendar) => add(product(unfold(values, 1), w.values), product(calendar, w.calendar));
const decoderCalendar = (window) => [...columns(window.slice(-10), 1, 4), window[19].slice(4)];
const logitOf = (forecast, [[w], [b]]) => w * forecast + b;
const largest = (values, count) => [...values.keys()].sort((i, j) => values[j] - values[i]).slice(0, count);

const mixer = (w, x, memory, core) =>
  linear(core([linear(x, w.query), w.key && linear(memory, w.key), w.value && linear(memory, w.value)]), w.out);

function plainLayer(w, x, memory, core) {
  const mixed = layerNorm(add(x, mixer(w.mixer, x, memory, core)), w.norm);
  return layerNorm(add(mixed, linear(each(linear(mixed, w.expand), gelu), w.contract)), w.finalNorm);
}

test('PatchTST attends over two patches of the standardised window', () =>
  expectFormula(patchTst(SIZE), { channels: 1 }, (w, samples) =>
    samples.map((window) => {
      const [centre, deviation] = plain.moments(window.flat());
      const values = [...window, ...Array(8).fill(window[19])].map(([value]) => (value - centre) / deviation);
      let x = plain.withPositions(product([values.slice(0, 16), values.slice(8, 24)], w.embed));
      for (const layer of w.layers) x = plainLayer(layer, x, x, (inputs) => plain.attention(inputs, heads));
      return logitOf(linear([transpose(batchNorm(x, w.norm)).flat()], w.head)[0][0] * deviation + centre, w.logit);
    }),
  ));

const probSparse = (random, masked) => (inputs) => {
  const n = inputs[0].length;
  const draws = drawKeys(random, n);
  const [q, k, v] = inputs.map((x) => headsOf(x, heads));
  const byHead = range(0, heads).map((h) => {
    const scores = q[h].map((query) => k[h].map((key) => dot(query, key)));
    const sampled = draws.map((keys, t) => keys.map((key) => scores[t][key]));
    const measures = sampled.map((row) => Math.max(...row) - sum(row) / n);
    return scores.map((row, t) => {
      const seen = masked ? t + 1 : n;
      if (!largest(measures, 3).includes(t)) return transpose(v[h].slice(0, seen)).map(masked ? sum : mean);
      const scaled = row.slice(0, seen).map((score) => score / Math.sqrt(d / heads));
      return plain.blend(scaled, v[h].slice(0, seen));
    });
  });
  return chunks(byHead.flat(2), d);
};

test('Informer lets three queries attend, and distils 20 rows into 11', () =>
  expectFormula(informer(SIZE), { channels: 7 }, ({ encoder, decoder, head, logit }, samples) =>
    samples.map((window) => {
      const random = new Random(0);
      let x = plain.withPositions(embed(encoder.embed, columns(window, 0, 1), columns(window, 1, 4)));
      x = plainLayer(encoder.first, x, x, probSparse(random));
      x = batchNorm(linear(unfold(x, 2), encoder.distil.convolve), encoder.distil.norm);
      x = each(x, (value) => (value > 0 ? value : Math.expm1(value)));
      x = range(0, 11).map((t) => transpose(x.slice(Math.max(0, 2 * t - 1), 2 * t + 2)).map((c) => Math.max(...c)));
      x = layerNorm(plainLayer(encoder.second, x, x, probSparse(random)), encoder.norm);

      let y = plain.withPositions(
        embed(decoder.embed, [...columns(window.slice(-10), 0, 1), [0]], decoderCalendar(window)),
      );
      y = layerNorm(add(y, mixer(decoder.self, y, y, probSparse(random, true))), decoder.selfNorm);
      y = layerNorm(plainLayer(decoder.cross, y, x, probSparse(random)), decoder.norm);
      return logitOf(linear(y, head)[10][0], logit);
    }),
  ));

function decomposition({ encoder, decoder, head, logit }, window, place, mix) {
  const split = (x) => plain.split(x, 25);
  const fed = (x, w) => add(x, product(each(product(x, w.expand), gelu), w.contract));
  const centred = (x) => each(x, (value, _, c) => value - mean(transpose(x)[c]));
  const returns = columns(window, 0, 1);

  let x = place(embed(encoder.embed, returns, columns(window, 1, 4)));
  encoder.layers.forEach((w, layer) => ([x] = split(fed(split(add(x, mix.encoder(x, layer)))[0], w))));
  x = centred(layerNorm(x, encoder.norm));

  const [season, trend] = split(returns);
  const start = place(embed(decoder.embed, [...season.slice(-10), [0]], decoderCalendar(window)));
  const [y1, a1] = split(add(start, mix.decoder(start)));
  const [y2, a2] = split(add(y1, mix.cross(y1, x)));
  const [y3, a3] = split(fed(y2, decoder.ffn));
  const g = add(
    [...trend.slice(-10), [mean(returns.flat())]],
    product(unfold([a1, a2, a3].reduce(add), 1), decoder.trend),
  );
  return logitOf(add(linear(centred(layerNorm(y3, decoder.norm)), head), g)[10][0], logit);
}

function autoCorrelation([q, k, v]) {
  const n = q.length;
  const r = range(0, n).map((lag) => sum(range(0, n).map((s) => dot(q[(s + lag) % n], k[s]))) / d);
  const lags = largest(r, 2);
  const scores = lags.map((lag) => r[lag]);
  const delayed = (s) => lags.map((lag) => v[(s + lag) % n]);
  return range(0, n).map((s) => plain.blend(scores, delayed(s)));
}

test('Autoformer mixes its seasonal rows at their two best lags', () =>
  expectFormula(autoformer(SIZE), { channels: 7 }, (w, samples) =>
    samples.map((window) =>
      decomposition(w, window, (x) => x, {
        encoder: (x, layer) => mixer(w.mixers.encoder[layer], x, x, autoCorrelation),
        decoder: (y) => mixer(w.mixers.decoder, y, y, autoCorrelation),
        cross: (y, x) => mixer(w.mixers.cross, y, x, autoCorrelation),
      }),
    ),
  ));

// Complex numbers are pairs.
const turn = (angle) => [Math.cos(angle), Math.sin(angle)];
const complexDot = (a, b) => [
  sum(a.map(([re, im], i) => re * b[i][0] - im * b[i][1])),
  sum(a.map(([re, im], i) => re * b[i][1] + im * b[i][0])),
];

/** [head][bin][channel] */
function spectra(x) {
  const n = x.length;
  const waves = range(0, n >> 1).map((f) => range(0, n).map((t) => turn((-2 * Math.PI * f * t) / n)));
  const series = (head) => transpose(head).map((values) => values.map((value) => [value, 0]));
  return headsOf(x, heads).map((head) => waves.map((wave) => series(head).map((values) => complexDot(values, wave))));
}

function backThrough([re, im], byHead, n, scale) {
  const size = d / heads;
  const rows = (h, f) => range(f * d + h * size, f * d + (h + 1) * size);
  const series = byHead.flatMap((bins, h) =>
    range(0, size).map((o) => {
      const weights = (f) => rows(h, f).map((row) => [re[row][o], im[row][o]]);
      const mixed = bins.map((bin, f) => complexDot(bin, weights(f)));
      const waves = (t) => bins.map((_, f) => turn((2 * Math.PI * f * t) / n));
      return range(0, n).map((t) => (scale * (2 * complexDot(mixed, waves(t))[0] - mixed[0][0])) / n);
    }),
  );
  return chunks(series.flat(), d);
}

function fourierCross(spectral, [q, k]) {
  const keys = spectra(k);
  const recalled = spectra(q).map((bins, h) =>
    bins.map((bin) => {
      const scores = keys[h].map((key) => complexDot(bin, key).map(Math.tanh));
      return transpose(keys[h]).map((channel) => complexDot(scores, channel));
    }),
  );
  return backThrough(spectral, recalled, q.length, d ** -2);
}

// Small keys keep tanh off its flat ends, and a large W makes up for them and for the division by d².
const spread = (name) => ({ 'mixers.cross.key': 0.02, 'mixers.cross.spectral': 100 })[name];

test('FEDformer mixes its seasonal rows bin by bin', () =>
  expectFormula(fedformer(SIZE), { channels: 7, spread }, (w, samples) => {
    const { encoder, decoder, cross } = w.mixers;
    const own = (layer, spectral, x) => mixer(layer, x, x, ([q]) => backThrough(spectral, spectra(q), q.length, 1));
    return samples.map((window) =>
      decomposition(w, window, plain.withPositions, {
        encoder: (x, layer) => own(encoder.layers[layer], encoder.spectral, x),
        decoder: (y) => own(decoder, decoder.spectral, y),
        cross: (y, x) => mixer(cross, y, x, (inputs) => fourierCross(cross.spectral, inputs)),
      }),
    );
  }));
