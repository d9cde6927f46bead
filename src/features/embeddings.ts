// Day t's embedding of a stock is its row in the leading singular vectors of the correlation matrix of the returns of
// days t − window .. t − 1. Day t itself is left out, as in the released code.
import { chunks, range } from '../common/arrays.ts';
import { kernels, take } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';
import type { History } from '../market/history.ts';
import { shareOut } from './threads.ts';

/** A stock whose returns have at most this standard deviation sits at the origin. */
const FLAT = 1e-8;
/** Of standardised returns, which a GPU holds for all the days of a block at once. */
const BLOCK_FLOATS = 2 ** 23;
const BLOCK_DAYS = 300;

export interface EmbeddingSettings {
  window: number;
  rank: number;
}

/** For a run of D days. */
export interface Embeddings {
  stocks: number;
  rank: number;
  /** [D, N, rank] */
  vectors: Float32Array;
  /** [D, N]: 1 for a member that was listed before the day's window began, and has a price within it. */
  members: Uint8Array;
}

/** Something that computes a block of embeddings: this thread, or another. */
export type Embedder = { embedBlock: typeof embedBlock };

/** The embeddings of days `from` up to `to`. */
export async function embed(
  history: History,
  settings: EmbeddingSettings,
  from = 0,
  to = history.days,
  helpers: Embedder[] = [],
) {
  const { stocks } = history;
  const { window: span, rank } = settings;
  const members = membership(history, span, from, to);
  const vectors = new Float32Array(members.length * rank);
  const blockDays = Math.min(BLOCK_DAYS, Math.ceil(BLOCK_FLOATS / (span * Math.max(stocks, span))));

  await shareOut(
    chunks(range(Math.max(from, span + 1), to), blockDays),
    [...helpers, { embedBlock }],
    async (days, thread) => {
      const start = (days[0] - from) * stocks;
      const included = new Float32Array(members.subarray(start, start + days.length * stocks));
      const returns = dailyReturns(history, days[0] - span, days.at(-1)!);
      vectors.set(await thread.embedBlock(returns, included, { stocks, span, rank }), start * rank);
    },
  );
  return { stocks, rank, vectors, members } satisfies Embeddings;
}

/** [D, N, rank], from returns [D + span − 1, N] and membership [D, N]. */
export function embedBlock(
  returns: Float32Array,
  included: Float32Array,
  shape: Record<'stocks' | 'span' | 'rank', number>,
) {
  const { stocks, span, rank } = shape;
  const steps = included.length / stocks;
  return take(
    tf.tidy(() => {
      const out = kernels().empty([steps, stocks, rank]);
      const values = tf.tensor(returns, [steps + span - 1, stocks]);
      kernels().rollingSvd(values, tf.tensor(included, [steps, stocks]), out, { span, rank, flat: FLAT });
      return out;
    }),
  );
}

/** The returns of days `from` up to `to`, [D, N], with 0 where there is none. */
export function dailyReturns(history: History, from: number, to: number): Float32Array {
  const returns = new Float32Array((to - from) * history.stocks);
  for (let i = 0, cell = from * history.stocks; i < returns.length; i++, cell++) returns[i] = history.change(cell) || 0;
  return returns;
}

function membership(history: History, span: number, from: number, to: number): Uint8Array {
  const { stocks, listed } = history;
  const members = new Uint8Array((to - from) * stocks);
  const lastPriced = new Int32Array(stocks).fill(-1);
  for (let day = Math.max(0, from - span); day < to; day++) {
    for (let stock = 0; stock < stocks; stock++) {
      const inside =
        listed[stock] < day - span && lastPriced[stock] >= day - span && history.member(day * stocks + stock);
      if (day >= from && inside) members[(day - from) * stocks + stock] = 1;
      if (history.priced(day * stocks + stock)) lastPriced[stock] = day;
    }
  }
  return members;
}
