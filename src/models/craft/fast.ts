// CRAFT's part of the fast recipe. It changes how the weights are found, and not the network.
import { mean, range, sum } from '../../common/arrays.ts';
import { Random } from '../../common/random.ts';
import type { Recipe } from '../contract.ts';
import type { Study } from '../study.ts';
import type { CraftSettings } from './craft.model.ts';
import { tokensOf } from './stages.ts';

/** Of the usual start values. */
const START_SCALE = 0.3;
/** Most ReLUs then start shut, and the products that skip their zeros run faster. With few samples it would slow learning. */
const HIDDEN_BIAS = { value: -0.5, leastSamples: 20_000 };
/** Of the random waves that the token head starts from, over centroids of unit size. */
const WAVE = { frequency: 1.5, amplitude: 0.35 };

export function craftFastRecipe(shared: Recipe): Recipe {
  return {
    ...shared,
    learningRate: 1.6 * shared.learningRate,
    beta2: 0.95,
    // The last two layers learn from the movement labels alone, which are mostly noise.
    rateFactors: [
      [/^nextToken/, 2],
      [/^stocks/, 0.2],
      [/^movement/, 0.4],
    ],
    muon: { layers: /^time\.\d+\.(qkv|out|expand|contract)$/, rateFactor: 4 },
  };
}

export async function craftFastStart(weights: Record<string, Float32Array>, study: Study<CraftSettings>) {
  const { d, layers } = study.settings;
  for (const layer of [weights.project.subarray(0, -d), weights['stocks.out']]) {
    layer?.forEach((weight, index) => (layer[index] = START_SCALE * weight));
  }
  if (study.trainingCells().length >= HIDDEN_BIAS.leastSamples) {
    for (const layer of range(0, layers)) weights[`time.${layer}.expand`].fill(HIDDEN_BIAS.value, -4 * d);
  }
  weights.movement.fill(0);
  if (weights.nextToken) await startTokenHead(weights.nextToken, study);
}

/**
 * Each token's weights start as random waves over its centroid, so that similar shapes start out similar, and a rare token
 * learns from those near it. Its bias starts at its log frequency.
 */
async function startTokenHead(head: Float32Array, study: Study<CraftSettings>) {
  const { k, w, d, seed } = study.settings;
  const { centroids, ids } = await tokensOf(study);
  const counts = new Float64Array(k).fill(1);
  for (const cell of study.trainingCells()) counts[ids[cell]]++;
  const shapes = range(0, k).map((token) => centroids.subarray(token * (w - 1), (token + 1) * (w - 1)));
  const size = Math.sqrt(sum(shapes.map((shape, token) => counts[token] * Math.hypot(...shape) ** 2)) / sum(counts));

  const random = new Random(seed, k);
  const centred = (values: number[], centre = mean(values)) => values.map((value) => value - centre);
  for (let unit = 0; unit < d; unit++) {
    const direction = shapes[0].map(() => (WAVE.frequency * random.normal()) / size);
    const phase = 2 * Math.PI * random.uniform();
    const wave = (shape: Float32Array) =>
      Math.cos(shape.reduce((angle, value, c) => angle + value * direction[c], phase));
    head.set(centred(shapes.map((shape) => WAVE.amplitude * wave(shape))), unit * k);
  }
  head.set(centred([...counts].map(Math.log)), d * k);
}
