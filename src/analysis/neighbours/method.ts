// The two ways to find neighbours. Both give embeddings, so that all else works on distances.
import { range } from '../../common/arrays.ts';
import type { Random } from '../../common/random.ts';
import { kernels, take } from '../../compute/kernels.ts';
import * as tf from '../../compute/tf.ts';
import { dailyReturns, embed, type Embeddings, type EmbeddingSettings } from '../../features/embeddings.ts';
import { embedSteady, FLAT, STEADY_DAYS } from '../../features/steady.ts';
import type { History } from '../../market/history.ts';
import type { MethodName } from './names.ts';

export interface Method {
  /** The days of returns in a window, and the fewest that will do. */
  days: { most: number; fewest: number };
  embed(day: number): Promise<Embeddings>;
  /** The window's returns as the method sees them, at unit length, so that their dot products are correlations. */
  returns(embeddings: Embeddings, day: number): Embeddings;
  /** The embeddings once more, from the window's days drawn with replacement. */
  resample(embeddings: Embeddings, day: number, random: Random): Promise<Embeddings>;
}

export interface MethodSettings extends EmbeddingSettings {
  /** The paper's by default. */
  method?: MethodName;
}

export function methodOf(history: History, settings: MethodSettings): Method {
  return settings.method === 'steady' ? steady(history) : paper(history, settings);
}

function paper(history: History, settings: EmbeddingSettings): Method {
  const { stocks } = history;
  const { window: span, rank } = settings;
  return {
    days: { most: span, fewest: span },
    embed: (day) => embed(history, settings, day, day + 1),
    returns({ members }, day) {
      const byDay = dailyReturns(history, day - span, day);
      const vectors = byDay.map((_, i) => byDay[(i % span) * stocks + Math.floor(i / span)]);
      return toUnitLength({ stocks, rank: span, vectors, members });
    },
    async resample(embeddings, day, random) {
      const [returns, drawn] = [dailyReturns(history, day - span, day), new Float32Array(span * stocks)];
      drawDays(span, random).forEach((t, row) =>
        drawn.set(returns.subarray(t * stocks, (t + 1) * stocks), row * stocks),
      );
      return singularVectors(drawn, embeddings.members, rank);
    },
  };
}

function steady(history: History): Method {
  return {
    days: STEADY_DAYS,
    embed: async (day) => embedSteady(history, day),
    returns: (embeddings) => embeddings,
    async resample(embeddings, _, random) {
      const { rank, vectors } = embeddings;
      const [days, drawn] = [drawDays(rank, random), new Float32Array(vectors.length)];
      for (let start = 0; start < vectors.length; start += rank) {
        for (let t = 0; t < rank; t++) drawn[start + t] = vectors[start + days[t]];
      }
      return toUnitLength({ ...embeddings, vectors: drawn });
    },
  };
}

/** The paper's embeddings of a window of returns, [days, N]. */
export async function singularVectors(returns: Float32Array, members: Uint8Array, rank: number): Promise<Embeddings> {
  const [stocks, span] = [members.length, returns.length / members.length];
  const vectors = tf.tidy(() => {
    const [out, included] = [kernels().empty([1, stocks, rank]), tf.tensor(new Float32Array(members), [1, stocks])];
    kernels().rollingSvd(tf.tensor(returns, [span, stocks]), included, out, { span, rank, flat: FLAT });
    return out;
  });
  return { stocks, rank, vectors: await take(vectors), members };
}

const drawDays = (count: number, random: Random) => range(0, count).map(() => random.below(count));

/** Centres and scales each member's vector in place. Any other, and a flat one, becomes zero. */
function toUnitLength(embeddings: Embeddings): Embeddings {
  const { rank, vectors, members } = embeddings;
  members.forEach((member, stock) => {
    const row = vectors.subarray(stock * rank, (stock + 1) * rank);
    let total = 0;
    let squares = 0;
    for (let t = 0; t < rank; t++) total += row[t];
    for (let t = 0; t < rank; t++) squares += (row[t] -= total / rank) ** 2;
    const scale = member && squares > rank * FLAT ** 2 ? 1 / Math.sqrt(squares) : 0;
    for (let t = 0; t < rank; t++) row[t] *= scale;
  });
  return embeddings;
}
