// The ops that the competing networks add to CRAFT's.
import { expect, test } from 'vitest';
import { Random } from '../../src/common/random.ts';
import { KEEP_ALL, seededDropout } from '../../src/compute/dropout.ts';
import { FUNCTIONS, GATES, take } from '../../src/compute/kernels.ts';
import * as ops from '../../src/compute/ops/index.ts';
import * as tf from '../../src/compute/tf.ts';
import { onEveryBackend } from '../support/backends.js';
import { cases, expectSame } from './compare.js';
import * as plain from './plain.js';

const FORMULAS = [
  't u, su d -> st d',
  'si d, sj d -> s ij',
  'sj d, j t -> sd t',
  'sfp he, pr fheo -> sfr ho',
  'sh t, st he -> sht e',
  's t, st d -> s d',
  'r c, r c -> r c',
  'r d, r d -> d',
  'st d, -> ts d',
  'sp d, -> s dp',
  't d, -> st d',
];

onEveryBackend('general ops', () => {
  test.each(FORMULAS)("the contraction '%s'", async (formula) => {
    const letters = [...new Set(formula.match(/\w/g))];
    const most = Math.floor(60_000 ** (1 / letters.length));
    for (const seed of [0, 1, 2]) {
      const random = new Random(seed, formula.length);
      // The last round has axes of length 1, whose steps coincide.
      const sizes = Object.fromEntries(letters.map((letter) => [letter, 1 + random.below(seed < 2 ? most : 2)]));
      await expectSame(
        plain.shapesOf(formula, sizes).slice(0, 2),
        (a, b) => ops.contract(formula, a, b, sizes),
        (a, b) => plain.contract(formula, a, b, sizes),
      );
    }
  });

  test('a contraction finds its sizes from the shapes, and refuses shapes that do not fit', async () => {
    const [sums, x] = [tf.tensor([[1, 1, 0]]), tf.tensor([[1], [2], [3], [4], [5], [6]])];
    expect([...(await take(ops.contract('t u, su d -> st d', sums, x)))]).toEqual([3, 9]);
    expect(() => ops.contract('t u, su d -> st d', tf.ones([1, 4]), x)).toThrow(/do not fit/);
    expect(() => ops.rearrange('st d -> ts d', x)).toThrow(/do not fit/);
    expect(() => ops.rearrange('t d -> st d', x)).toThrow(/do not fit/);
  });

  test.each(FUNCTIONS)('%s, with and without dropout', async (name) => {
    const spread = (x) => (name === 'rsqrt' ? x.abs() : x).mul(3);
    for (const [shape, mask] of [
      [[37, 3], KEEP_ALL],
      [[25, 12], seededDropout(0.3, 1)()],
    ]) {
      await expectSame(
        [shape],
        (x) => ops.pointwise(name, spread(x), mask),
        (x) => plain.drop(plain.FUNCTIONS[name](spread(x)), mask),
      );
    }
  });

  test.each([
    ['elu', [-1, 200], [0, 1]],
    ['gelu', [0, 200], [0, 1]],
    ['mish', [0, 200], [0, 1]],
    ['sigmoid', [0, 1], [0, 0]],
    ['tanh', [-1, 1], [0, 0]],
    ['clampedExp', [0, Math.exp(30)], [0, 0]],
  ])('%s far from zero', async (name, values, slopes) => {
    const { value, grad } = tf.valueAndGrad((x) => ops.pointwise(name, x))(tf.tensor([-200, 200]), tf.ones([2]));
    const found = [...(await take(value)), ...(await take(grad))];
    [...values, ...slopes].forEach((wanted, i) =>
      expect(Math.abs(found[i] - wanted)).toBeLessThan(1e-5 * Math.max(1, wanted)),
    );
  });

  test('rsqrt of zero is finite', async () => {
    expect((await take(ops.pointwise('rsqrt', tf.zeros([1]))))[0] / 1e15).toBeCloseTo(1, 5);
  });

  test.each(cases(6))('a recurrent layer, case $seed', ({ seed, upTo }) => {
    const spec = { cell: seed % 2 ? 'gru' : 'lstm', length: seed < 2 ? 1 : 1 + upTo(9) };
    const size = seed < 4 ? 4 * upTo(5) : 68;
    const wide = GATES[spec.cell] * size;
    return expectSame(
      [
        [upTo(21) * spec.length, wide],
        [size + 1, wide],
      ],
      (projected, affine) => ops.recurrent(projected, affine.mul(size ** -0.5), spec),
      (projected, affine) => plain.recurrent(projected, affine.mul(size ** -0.5), spec),
    );
  });

  test.each(cases(3))('a layer with no bias, layer norm and the last steps, case $seed', ({ upTo }) => {
    const [length, inputs, outputs] = [upTo(9), upTo(30), 2 + upTo(30)];
    const rows = length * upTo(90);
    return expectSame(
      [
        [rows, inputs],
        [inputs, outputs],
        [2, outputs],
      ],
      (x, weights, norm) => ops.lastSteps(ops.layerNorm(ops.project(x, weights), norm), length),
      (x, weights, norm) => {
        const normalised = plain.addNorm(x.matMul(weights), tf.zeros([rows, outputs]), norm, KEEP_ALL);
        return tf.unstack(normalised.reshape([-1, length, outputs]), 1).at(-1);
      },
    );
  });

  test.each(cases(3))('slices and joins of matrices, case $seed', ({ upTo }) => {
    const [rows, left, right] = [2 + upTo(60), 1 + upTo(20), 1 + upTo(40)];
    const cut = (a, b) => tf.concat([a, b, a], 1).slice([1, left - 1], [rows - 2, -1]);
    return expectSame(
      [
        [rows, left],
        [rows, right],
      ],
      cut,
      cut,
    );
  });

  test('the largest numbers of each row are marked, and the earlier one wins a tie', async () => {
    const x = tf.tensor([
      [3, -1, 7, 0, 5],
      [2, 2, 9, 2, -4],
    ]);
    expect([...(await take(ops.markLargest(x, 2)))]).toEqual([0, 0, 1, 0, 1, 1, 0, 1, 0, 0]);
  });
});
