// Plain arithmetic for writing a network out in full, one sample at a time. A matrix is an array of rows.
import { chunks, mean, range, sum } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import * as tf from '../../src/compute/tf.ts';
import { arrangeWeights, listParameters } from '../../src/models/parameters.ts';
import { Objective, PREDICTING } from '../../src/training/objective.ts';
import { expectWithin, normals } from '../support/numbers.js';

export const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
export const transpose = (x) => x[0].map((_, c) => x.map((row) => row[c]));
export const each = (x, f) => x.map((row, t) => row.map((value, c) => f(value, t, c)));
export const add = (x, y) => each(x, (value, t, c) => value + y[t][c]);
export const times = (x, y) => each(x, (value, t, c) => value * y[t][c]);
export const beside = (parts) => parts[0].map((_, t) => parts.flatMap((part) => part[t]));
export const columns = (x, from, to) => x.map((row) => row.slice(from, to));
export const headsOf = (x, heads) => chunks(transpose(x), x[0].length / heads).map(transpose);
export const sigmoid = (value) => 1 / (1 + Math.exp(-value));

export function product(x, weights) {
  const sides = transpose(weights);
  return x.map((row) => sides.map((side) => dot(row, side)));
}

export const linear = (x, affine) =>
  product(
    x.map((row) => [...row, 1]),
    affine,
  );

export function softmax(scores) {
  const powers = scores.map((score) => Math.exp(score - Math.max(...scores)));
  return powers.map((power) => power / sum(powers));
}

/** Σ softmax(scores)·rows */
export const blend = (scores, rows) => product([softmax(scores)], rows)[0];

export function moments(values) {
  const centre = mean(values);
  return [centre, Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) + 1e-5)];
}

export function layerNorm(x, [gain, bias]) {
  const stats = x.map(moments);
  return each(x, (value, t, c) => ((value - stats[t][0]) / stats[t][1]) * gain[c] + bias[c]);
}

export function attention(inputs, heads, scale = (inputs[0][0].length / heads) ** -0.5) {
  const [q, k, v] = inputs.map((x) => headsOf(x, heads));
  const scores = (h, query) => k[h].map((key) => scale * dot(query, key));
  return beside(range(0, heads).map((h) => q[h].map((query) => blend(scores(h, query), v[h]))));
}

export const withPositions = (x) =>
  each(x, (value, t, c) => value + (c % 2 ? Math.cos : Math.sin)(t / 1e4 ** ((2 * (c >> 1)) / x[0].length)));

/** [X − A, A], where A is the centred mean of `width` rows after the end rows are repeated. */
export function split(x, width) {
  const padded = [...Array(width >> 1).fill(x[0]), ...x, ...Array(width >> 1).fill(x.at(-1))];
  const trend = each(x, (_, t, c) => mean(padded.slice(t, t + width).map((row) => row[c])));
  return [each(x, (value, t, c) => value - trend[t][c]), trend];
}

/**
 * With random weights and windows, a network predicts the logits that `formula(weights, windows)` gives for each day's
 * samples. `spread` gives a weight's standard deviation from its name.
 */
export function expectFormula(network, { channels, days = [3], spread = () => undefined }, formula) {
  const random = new Random(11);
  const arrays = listParameters(network.parameters).map(([name, { shape, size }]) => {
    const values = normals(random, size, spread(name) ?? (shape.length === 1 ? 1 : shape[0] ** -0.5));
    return tf.tensor(name.endsWith('Variance') ? values.map(Math.exp) : values, shape);
  });
  const windows = normals(random, sum(days) * network.length * channels);
  const piece = { windows, labels: new Int32Array(sum(days)), groupSizes: days };
  const found = new Objective(network).forward(arrays, piece, PREDICTING).movement.arraySync();

  const weights = arrangeWeights(
    network.parameters,
    arrays.map((tensor) => tensor.arraySync()),
  );
  const samples = chunks(chunks([...windows], channels), network.length);
  const logits = days.flatMap((size) => formula(weights, samples.splice(0, size)));
  expectWithin(
    found,
    logits.map((logit) => [0, logit]),
    2e-5,
  );
}
