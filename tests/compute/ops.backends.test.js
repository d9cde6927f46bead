import { expect, test } from 'vitest';
import { range, sum } from '../../src/common/arrays.ts';
import { seededDropout } from '../../src/compute/dropout.ts';
import * as ops from '../../src/compute/ops/index.ts';
import * as tf from '../../src/compute/tf.ts';
import { onEveryBackend } from '../support/backends.js';
import { cases, expectSame } from './compare.js';
import * as plain from './plain.js';

onEveryBackend('fused ops', () => {
  test.each(cases(8))('linear, case $seed', ({ seed, upTo }) => {
    const [rows, inputs, outputs] = [upTo(seed < 4 ? 9 : 700), upTo(seed === 7 ? 600 : 40), upTo(40)];
    return expectSame(
      [
        [rows, inputs],
        [inputs + 1, outputs],
      ],
      ops.linear,
      plain.linear,
    );
  });

  test('a composed layer equals its two parts', () =>
    expectSame(
      [
        [9, 6],
        [7, 10],
        [11, 5],
      ],
      (x, first, second) => ops.linear(x, ops.compose(first, second)),
      (x, first, second) => plain.linear(plain.linear(x, first), second),
    ));

  test.each(cases(8))('feed-forward, case $seed', ({ seed, upTo, mask }) => {
    // The later cases have the widths at which Wasm skips zeros.
    const [d, inner] = seed < 4 ? [upTo(20), upTo(70)] : [32 * upTo(3), 16 * upTo(11)];
    return expectSame(
      [
        [upTo(200), d],
        [d + 1, inner],
        [inner + 1, d],
      ],
      (...inputs) => ops.feedForward(...inputs, mask),
      (...inputs) => plain.feedForward(...inputs, mask),
    );
  });

  test.each(cases(6))('residual and layer norm, case $seed', ({ seed, upTo, mask }) => {
    const shape = [upTo(150), seed < 4 ? 2 + upTo(30) : 4 * upTo(80)];
    return expectSame(
      [shape, shape, [2, shape[1]]],
      (...inputs) => ops.addNorm(...inputs, mask),
      (...inputs) => plain.addNorm(...inputs, mask),
    );
  });

  test.each(cases(8))('causal attention, case $seed', ({ seed, upTo, mask }) => {
    const [heads, length, count] = [upTo(4), 1 + upTo(seed === 5 ? 90 : 20), upTo(9)];
    const size = seed < 4 ? upTo(11) : 8 * upTo(5);
    return expectSame(
      [[count * length, 3 * heads * size]],
      (qkv) => ops.attention(qkv, { heads, length, causal: true, mask }),
      (qkv) => plain.attention(qkv, { heads, sizes: Array(count).fill(length), causal: true, mask }),
    );
  });

  test.each(cases(4))('attention in groups of unequal size, case $seed', ({ seed, upTo, mask }) => {
    const [heads, sizes] = [upTo(3), [upTo(300), 1, upTo(20), upTo(90)]];
    const rows = sum(sizes);
    const groups = () => tf.tensor(ops.groupTable(sizes, rows), [rows, 2]);
    return expectSame(
      [[rows, 3 * heads * (seed < 2 ? upTo(11) : 16)]],
      (qkv) => ops.attention(qkv, { heads, length: Math.max(...sizes), groups: groups(), mask }),
      (qkv) => plain.attention(qkv, { heads, sizes, causal: false, mask }),
    );
  });

  test.each(cases(5))('cross-entropy with unlabelled rows, case $seed', ({ seed, upTo }) => {
    const classes = [2, 11, 200, 1 + upTo(300), 1 + upTo(9)][seed];
    const labels = [0, ...range(0, upTo(150)).map(() => upTo(classes + 1) - 2)];
    return expectSame(
      [[labels.length, classes]],
      (logits) => ops.crossEntropy(logits.mul(3), tf.tensor(labels, undefined, 'int32'), 0.3),
      (logits) => plain.crossEntropy(logits.mul(3), labels, 0.3),
    );
  });

  test.each(cases(8))('tf.matMul on our product, case $seed', ({ seed, upTo }) => {
    const [m, n, k, batch] = [upTo(30), upTo(30), upTo(30), seed < 4 ? [] : [upTo(3), upTo(4)]];
    const [transposeA, transposeB] = [Boolean(seed & 1), Boolean(seed & 2)];
    const product = (a, b) => tf.matMul(a, b, transposeA, transposeB);
    return expectSame(
      [
        [...batch, ...(transposeA ? [k, m] : [m, k])],
        [...batch, ...(transposeB ? [n, k] : [k, n])],
      ],
      product,
      product,
    );
  });

  test('tf.matMul takes more products than one side of a dispatch holds', async () => {
    const values = await tf.matMul(tf.ones([65536, 2, 2]), tf.ones([65536, 2, 2])).data();
    expect(new Set(values)).toEqual(new Set([2]));
  });
});

test('dropout drops its share, independently at each site', () => {
  const dropout = seededDropout(0.1, 3);
  const [first, second] = [dropout(), dropout()].map((mask) => range(0, 1e5).map((i) => plain.dropoutFactor(mask, i)));
  const share = (dropped) => first.filter((_, i) => dropped(i)).length / first.length;
  expect(sum(first) / first.length).toBeCloseTo(1, 2);
  expect(share((i) => !first[i])).toBeCloseTo(0.1, 2);
  expect(Math.abs(share((i) => !first[i] && !second[i]) - 0.01)).toBeLessThan(0.001);
  expect(Math.abs(share((i) => !first[i] && first[i + 1] === 0) - 0.01)).toBeLessThan(0.001);
});
