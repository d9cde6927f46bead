// One prediction of a saved CRAFT run, recomputed from its own codebook and weights, with the steps on the way.
import { range, sum } from '../common/arrays.ts';
import { InputError } from '../common/errors.ts';
import { take } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';
import { movesOf, segmentsAt, volatilityOf } from '../features/segments.ts';
import type { Market } from '../market/market.ts';
import { VARIANTS } from '../models/craft/learners.ts';
import { craftNetwork } from '../models/craft/network.ts';
import { craftInputs, rowsOf } from '../models/craft/stages.ts';
import type { Learned } from '../models/study.ts';
import { predictionDay } from '../targets/target.ts';
import { Objective, PREDICTING } from '../training/objective.ts';
import { gather } from '../training/pieces.ts';
import type { Fit } from '../experiment/record.ts';
import type { Settings } from '../experiment/settings.ts';
import { openStudy } from '../experiment/run.ts';

export interface Inside {
  symbol: string;
  /** The day that is predicted. */
  date: string;
  /** The L days that the network reads, oldest first. Shapes are moves from a segment's first price. */
  steps: { date: string; segment: number[]; token?: { id: number; shape: number[] }; context?: number[] }[];
  /** [layer][head][query][key] */
  timeAttention: number[][][][];
  /** Averaged over heads, and largest first. */
  stockAttention?: { symbol: string; weight: number }[];
  /** Every token by its forecast probability, largest first, and the one that came. */
  nextToken?: { ranked: { id: number; probability: number; shape: number[] }[]; actual?: number };
  probability: number;
}

/** Does the slow part once, and returns a function from a stock and a target date to its prediction. */
export async function openInside(market: Market, settings: Settings, fit: Fit) {
  const { w, d, heads, length, segments } = settings;
  const variant = VARIANTS[settings.model as keyof typeof VARIANTS];
  const study = openStudy(market, { ...settings, testFrom: fit.testFrom }, fit.learned);
  const { history, learned } = study;
  const inputs = await craftInputs(study, variant);
  const objective = new Objective(craftNetwork(settings, variant));

  const F = w - 1;
  /** One row of F values as moves, at the volatility of a cell if they are scaled. */
  const shapeAt = (cell: number, values: Learned[string], row: number) =>
    movesOf(values.subarray(row * F, (row + 1) * F), segments, segments === 'scaled' ? volatilityOf(history)[cell] : 1);
  const unscaled = (await rowsOf(study, variant)).values;

  return async (symbol: string, date: string): Promise<Inside> => {
    const day = market.dates.indexOf(date);
    const [cells] = study.predicted(day, day + 1);
    const last = predictionDay(day) * history.stocks + market.symbols.indexOf(symbol);
    const sample = cells.indexOf(last);
    if (sample < 0)
      throw new InputError(`${symbol} was not active at the close before ${date}, so it has no prediction.`);

    const seen = await forward(
      objective,
      fit.weights!,
      gather({ history, labels: study.labels, inputs, length }, [cells], 0),
    );
    const weightsOf = (qkv: Float32Array, head: number, query: number, keys: number[]) => {
      const channels = range((head * d) / heads, ((head + 1) * d) / heads);
      const score = (key: number) => sum(channels.map((c) => qkv[3 * d * query + c] * qkv[3 * d * key + d + c]));
      return softmax(keys.map((key) => score(key) / Math.sqrt(d / heads)));
    };
    const rows = range(sample * length, (sample + 1) * length);
    const byHead =
      seen.stocks && range(0, heads).map((head) => weightsOf(seen.stocks, head, sample, range(0, cells.length)));
    const forecast =
      seen.tokens && softmax([...seen.tokens.subarray(rows.at(-1)! * settings.k, (rows.at(-1)! + 1) * settings.k)]);
    const next = last + history.stocks;

    return {
      symbol,
      date,
      steps: range(1 - length, 1).map((back) => {
        const cell = last + back * history.stocks;
        const id = variant.tokenInputs ? inputs.tokens![cell] : undefined;
        return {
          date: market.dates[predictionDay(day) + back],
          segment: shapeAt(cell, segmentsAt(history, Int32Array.of(cell), w, segments).values, 0),
          token: id === undefined ? undefined : { id, shape: shapeAt(cell, learned.centroids, id) },
          context: variant.context ? shapeAt(cell, unscaled, 2 * cell + 1) : undefined,
        };
      }),
      timeAttention: range(0, settings.layers).map((layer) =>
        range(0, heads).map((head) =>
          rows.map((row, step) => weightsOf(seen[`time.${layer}`], head, row, rows.slice(0, step + 1))),
        ),
      ),
      stockAttention: byHead?.[0]
        .map((_, i) => ({
          symbol: market.symbols[cells[i] % history.stocks],
          weight: sum(byHead.map((head) => head[i])) / heads,
        }))
        .sort((a, b) => b.weight - a.weight),
      nextToken: forecast && {
        ranked: forecast
          .map((probability, id) => ({ id, probability, shape: shapeAt(last, learned.centroids, id) }))
          .sort((a, b) => b.probability - a.probability),
        actual: history.priced(next) ? inputs.tokens![next] : undefined,
      },
      probability: softmax([...seen.movement.subarray(2 * sample, 2 * sample + 2)])[1],
    };
  };
}

/** The outputs, and whatever the network shows on the way. */
async function forward(objective: Objective, weights: Float32Array, piece: ReturnType<typeof gather>) {
  const tensors = tf.tidy(() => {
    const watched: Record<string, tf.Tensor> = {};
    const mode = { ...PREDICTING, watch: (name: string, tensor: tf.Tensor) => (watched[name] = tensor) };
    const { movement, tokens } = objective.forward(objective.split(tf.tensor(weights)), piece, mode);
    return { ...watched, movement, ...(tokens && { tokens }) };
  });
  const values: Record<string, Float32Array> = {};
  for (const [name, tensor] of Object.entries(tensors)) values[name] = await take(tensor);
  return values;
}

function softmax(scores: number[]): number[] {
  const peak = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - peak));
  const total = sum(powers);
  return powers.map((power) => power / total);
}
