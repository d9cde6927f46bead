// Floating-point sums depend on their order. Pieces are always summed half by half, so that threads can each take a
// half, or a half of a half, and the total is the same to the last bit.
import { evenParts } from '../common/arrays.ts';
import { kernels } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';

export function pairwiseSum<Item>(items: Item[], termOf: (item: Item) => tf.Tensor): tf.Tensor {
  return tf.tidy(() => {
    if (items.length === 1) return termOf(items[0]);
    const [total, rest] = evenParts(items, 2).map((half) => pairwiseSum(half, termOf));
    kernels().accumulate(total, rest);
    return total;
  });
}

/** A power of two of shares, and no more than there are threads or items. */
export function pairwiseShares<Item>(items: Item[], threads: number): Item[][] {
  let shares = [items];
  while (2 * shares.length <= Math.min(threads, items.length)) shares = shares.flatMap((share) => evenParts(share, 2));
  return shares;
}
