// Each fused op as a plain formula in stock TensorFlow.js ops, to be run on its JavaScript backend.
import { range } from '../../src/common/arrays.ts';
import * as tf from '../../src/compute/tf.ts';

export function dropoutFactor({ seed, threshold, scale }, index) {
  let hash = (Math.imul(index, 0x9e3779b1) + seed) | 0;
  hash = Math.imul(hash ^ (hash >>> 16), 0x21f0aaad);
  hash = Math.imul(hash ^ (hash >>> 15), 0x735a2d97);
  return hash < threshold ? 0 : scale;
}

export const drop = (x, mask) =>
  x.mul(
    tf.tensor(
      range(0, x.size).map((i) => dropoutFactor(mask, i)),
      x.shape,
    ),
  );

export function linear(x, affine) {
  const [weights, bias] = tf.split(affine, [x.shape[1], 1]);
  return x.matMul(weights).add(bias);
}

export function feedForward(x, expand, contract, mask) {
  return linear(drop(linear(x, expand).relu(), mask), contract);
}

export function addNorm(x, update, affine, mask) {
  const sum = x.add(drop(update, mask));
  const { mean, variance } = tf.moments(sum, 1, true);
  const [gain, bias] = tf.split(affine, 2);
  return sum.sub(mean).div(variance.add(1e-5).sqrt()).mul(gain).add(bias);
}

export function attention(qkv, { heads, sizes, causal, mask }) {
  let first = 0;
  const groups = tf.split(qkv, sizes).map((group) => {
    const n = group.shape[0];
    const table = (entry) => tf.tensor(range(0, n).map((query) => range(0, n).map((key) => entry(query, key))));
    const parts = tf.split(group, 3 * heads, 1);
    const outputs = range(0, heads).map((head) => {
      const [q, k, v] = [0, 1, 2].map((part) => parts[part * heads + head]);
      const scores = q.matMul(k, false, true).div(Math.sqrt(q.shape[1]));
      const weights = scores.add(table((query, key) => (causal && key > query ? -1e9 : 0))).softmax();
      const factors = table((query, key) => dropoutFactor(mask, ((first + query) * heads + head) * 8192 + key));
      return weights.mul(factors).matMul(v);
    });
    first += n;
    return tf.concat(outputs, 1);
  });
  return tf.concat(groups);
}

export function crossEntropy(logits, labels, weight) {
  const hits = tf.tensor(labels.map((label) => range(0, logits.shape[1]).map((j) => Number(j === label))));
  return logits.logSoftmax().mul(hits).sum().mul(-weight);
}

export const FUNCTIONS = {
  identity: (x) => x,
  relu: (x) => x.relu(),
  elu: (x) => x.elu(),
  gelu: (x) => x.mul(x.div(Math.SQRT2).erf().add(1)).div(2),
  mish: (x) => x.mul(x.softplus().tanh()),
  sigmoid: (x) => x.sigmoid(),
  tanh: (x) => x.tanh(),
  clampedExp: (x) => x.clipByValue(-60, 30).exp(),
  reciprocal: (x) => x.reciprocal(),
  rsqrt: (x) => x.rsqrt(),
};

export function recurrent(projected, affine, { cell, length }) {
  const [size, gates] = [affine.shape[0] - 1, cell === 'lstm' ? 4 : 3];
  let h = tf.zeros([projected.shape[0] / length, size]);
  let c = h;
  const steps = projected.reshape([-1, length * gates * size]);
  const states = range(0, length).map((step) => {
    const input = steps.slice([0, step * gates * size], [-1, gates * size]);
    const [x, u] = [input, linear(h, affine)].map((part) => tf.split(part, gates, 1));
    const gate = (index) => x[index].add(u[index]).sigmoid();
    if (cell === 'lstm') {
      c = gate(1)
        .mul(c)
        .add(gate(0).mul(x[2].add(u[2]).tanh()));
      return (h = gate(3).mul(c.tanh()));
    }
    const n = x[2].add(gate(0).mul(u[2])).tanh();
    return (h = tf.sub(1, gate(1)).mul(n).add(gate(1).mul(h)));
  });
  return tf.concat(states, 1).reshape([-1, size]);
}

/** Lists every term of the sum, and adds each to its place in the result. */
export function contract(formula, a, b, sizes) {
  const terms = formula.split(/,|->/).map((term) => [...term.replaceAll(' ', '')]);
  const points = Object.entries(sizes).reduce(
    (points, [letter, size]) => points.flatMap((point) => range(0, size).map((i) => ({ ...point, [letter]: i }))),
    [{}],
  );
  const [left, right, result] = terms.map((letters) =>
    Int32Array.from(points, (point) => letters.reduce((place, letter) => place * sizes[letter] + point[letter], 0)),
  );
  const sumInto = (values, places, count) => {
    const totals = new Float64Array(count);
    places.forEach((place, term) => (totals[place] += values(term)));
    return Float32Array.from(totals);
  };
  return tf.customGrad((a, b) => {
    const [x, y] = [a.dataSync(), b.dataSync()];
    const shape = shapesOf(formula, sizes)[2];
    return {
      value: tf.tensor(
        sumInto((i) => x[left[i]] * y[right[i]], result, tf.util.sizeFromShape(shape)),
        shape,
      ),
      gradFunc(dOut) {
        const above = dOut.dataSync();
        return [
          tf.tensor(
            sumInto((i) => above[result[i]] * y[right[i]], left, x.length),
            a.shape,
          ),
          tf.tensor(
            sumInto((i) => above[result[i]] * x[left[i]], right, y.length),
            b.shape,
          ),
        ];
      },
    };
  })(a, b);
}

export function shapesOf(formula, sizes) {
  const extent = (word) => tf.util.sizeFromShape([...word].map((letter) => sizes[letter]));
  return formula.split(/,|->/).map((term) => (term.match(/\w+/g) ?? []).map(extent));
}
