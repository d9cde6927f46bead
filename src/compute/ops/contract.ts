// Sums of products in index notation. Each word of a formula is one axis of a tensor, and a word of several letters
// splits its axis, outermost first. Letters that the result lacks are summed over. So 't u, su d -> st d' multiplies
// each sequence of u rows by a [t, u] matrix.
import { kernels, type Loop } from '../kernels.ts';
import * as tf from '../tf.ts';
import { differentiable } from './differentiable.ts';

/** Those of letters that the operands' shapes do not settle. */
type Sizes = Record<string, number>;
type Words = string[];

export function contract(formula: string, a: tf.Tensor, b: tf.Tensor, given: Sizes = {}): tf.Tensor {
  const [left, right, result] = formula.split(/,|->/).map((term) => term.match(/\w+/g) ?? []);
  const words = [...left, ...right];
  const shape = [...a.shape, ...b.shape];
  const sizes = solve(words, shape, given);
  const fits = tf.util.arraysEqual(shapeOf(words, sizes), shape) && extent(result.join(''), sizes) > 0;
  tf.util.assert(fits, () => `[${a.shape}] and [${b.shape}] do not fit '${formula}'.`);
  return differentiable(
    { a, b },
    () => [run(a, b, [left, right, result], sizes), a, b],
    (dOut, [a, b]) => ({
      a: () => run(dOut, b, [result, right, left], sizes),
      b: () => run(a, dOut, [left, result, right], sizes),
    }),
  );
}

/** A formula of one operand transposes it, sums it, or repeats it along new letters. */
export function rearrange(formula: string, x: tf.Tensor, given?: Sizes, factor = 1): tf.Tensor {
  return contract(formula.replace('->', ', ->'), x, tf.scalar(factor), given);
}

/** a ⊙ b, for matrices of one shape. */
export function multiply(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  return contract('r c, r c -> r c', a, b);
}

/** An axis with one unknown letter settles it, which may in turn settle others. */
function solve(words: Words, shape: number[], given: Sizes): Sizes {
  const sizes = { ...given };
  const unknown = (word: string) => [...word].filter((letter) => !(letter in sizes));
  for (;;) {
    const axis = words.findIndex((word) => unknown(word).length === 1);
    if (axis < 0) return sizes;
    const [letter] = unknown(words[axis]);
    sizes[letter] = Math.floor(shape[axis] / extent(words[axis].replace(letter, ''), sizes));
  }
}

const shapeOf = (words: Words, sizes: Sizes) => words.map((word) => extent(word, sizes));

function extent(letters: string, sizes: Sizes): number {
  let total = 1;
  for (const letter of letters) total *= sizes[letter];
  return total;
}

function run(a: tf.Tensor, b: tf.Tensor, terms: Words[], sizes: Sizes): tf.Tensor {
  const [left, right, result] = terms.map((words) => words.join(''));
  const step = (letters: string, letter: string) =>
    letters.includes(letter) ? extent(letters.slice(letters.indexOf(letter) + 1), sizes) : 0;
  const loops = [...new Set(result + left + right)].map((letter): Loop => ({
    count: sizes[letter],
    a: step(left, letter),
    b: step(right, letter),
    out: step(result, letter),
  }));
  const out = kernels().empty(shapeOf(terms[2], sizes));
  kernels().contract(a, b, out, loops);
  return out;
}
