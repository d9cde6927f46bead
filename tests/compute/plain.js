// Each fused op as a plain formula in stock TensorFlow.js ops, to be run on its JavaScript backend.
import { range } from '../../src/common/arrays.ts';
import * as tf from '../../src/compute/tf.ts';

export function dropoutFactor({ seed, threshold, scale }, index) {
  let hash = (Math.imul(index, 0x9e3779b1) + seed) | 0;
  hash = Math.imul(hash ^ (hash >>> 16), 0x21f0aaad);
  hash = Math.imul(hash ^ (hash >>> 15), 0x735a2d97);
  return hash < threshold ? 0 : scale;
}

const drop = (x, mask) =>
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
