// Informer's core: only the queries whose sampled scores stand out attend, and the others take a plain summary.
import { range } from '../../common/arrays.ts';
import type { Random } from '../../common/random.ts';
import { attention, contract, markLargest, rearrange } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import { table } from '../layers.ts';
import type { Heads } from './parts.ts';

export interface ProbSparse {
  heads: number;
  /** Of the queries and of the keys. Distilling leaves the encoder as many rows as the decoder has. */
  length: number;
  causal?: boolean;
}

/** How many keys each query samples, and how many queries attend. */
const few = (length: number) => Math.min(Math.ceil(Math.log(length)), length);

/** The keys that each query samples, which all heads and samples share. */
export function drawKeys(random: Random, length: number): number[][] {
  return range(0, length).map(() => range(0, few(length)).map(() => random.below(length)));
}

export function probSparse([query, key, value]: Heads, draws: number[][], spec: ProbSparse): tf.Tensor {
  const { heads, length, causal = false } = spec;
  const sizes = { h: heads, t: length };
  const chosen = markLargest(sparsity(query, key, draws, spec), few(length)); // [S·heads, length]
  // A query of zeros takes the mean of the values that it sees. When masked, upstream takes their sum instead.
  const asking = contract('sh t, st he -> st he', chosen, query, sizes);
  const attended = attention(tf.concat([asking, key, value], 1), { heads, length, causal });
  const terms = table(1, length, (_, row) => (causal ? row + 1 : 1));
  const factors = tf.add(chosen, contract('b t, o t -> b t', tf.sub(1, chosen), terms()));
  // As upstream, the result is laid out head by head and then read as if it were row by row.
  return tf.reshape(contract('sh t, st he -> sht e', factors, attended, sizes), query.shape);
}

/** For each sample, head and query: its largest sampled score, less their sum over the number of keys. */
function sparsity(query: tf.Tensor, key: tf.Tensor, draws: number[][], { heads, length }: ProbSparse): tf.Tensor {
  const flat = draws.flat();
  const picks = table(flat.length, length, (draw, from) => from === flat[draw]);
  const scores = contract('st he, su he -> sh tu', query, key, { h: heads, t: length, u: length });
  const sampled = contract('b tu, tj u -> bt j', scores, picks(), { t: length });
  const measure = tf.add(tf.max(sampled, 1), rearrange('r j -> r', sampled, {}, -1 / length));
  return tf.reshape(measure, [-1, length]);
}
