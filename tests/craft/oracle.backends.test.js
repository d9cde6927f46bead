// Every stage against PyTorch, NumPy and scikit-learn, on the reference market.
import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Adam } from '../../src/training/optimisers/adam.ts';
import { take } from '../../src/compute/kernels.ts';
import * as tf from '../../src/compute/tf.ts';
import { segmentsAt } from '../../src/features/segments.ts';
import { DEFAULT_SETTINGS } from '../../src/experiment/settings.ts';
import { VARIANTS } from '../../src/models/craft/learners.ts';
import { craftNetwork } from '../../src/models/craft/network.ts';
import { embeddingsOf, rowsOf, tokensOf } from '../../src/models/craft/stages.ts';
import { countWeights, listParameters } from '../../src/models/parameters.ts';
import { Study } from '../../src/models/study.ts';
import { Objective, PREDICTING } from '../../src/training/objective.ts';
import { countTargets, gather } from '../../src/training/pieces.ts';
import oracle from '../fixtures/oracles/craft.json';
import { onEveryBackend } from '../support/backends.js';
import { marketOf } from '../support/markets.js';
import { expectClose, expectWithin, squaredDistances } from '../support/numbers.js';

const settings = { ...DEFAULT_SETTINGS, ...oracle.settings };
const { w, rank, trainEnd, length } = settings;
const [N, F] = [13, w - 1];
const lessOne = (values) => values.flat().map((value) => value - 1);
const cellsOn = (day) => Int32Array.from(range(day * N, (day + 1) * N));
const network = craftNetwork(settings, VARIANTS.craft);
const objective = new Objective(network);

const newStudy = (learned = { centroids: Float32Array.from(lessOne(oracle.centroids)) }) =>
  new Study(
    marketOf(oracle.closes),
    settings,
    { first: 0, train: 0, validation: trainEnd, test: 60, end: 60 },
    learned,
  );

/** One of our parameters from PyTorch's tensors, which hold a layer's weights as [out, in]. */
function fromTorch(tensors, name) {
  const prefix = name
    .replace(/^time\.(\d)\.(qkv|out)/, 'time.$1.self_attn.$2')
    .replace(/^time\.(\d)\.norm/, 'time.$1.norm1')
    .replace('time.', 'time.layers.')
    .replace('stocks.norm', 'stocks_norm')
    .replace(/\w+$/, (last) => {
      const names = {
        qkv: 'in_proj_',
        out: 'out_proj.',
        expand: 'linear1.',
        contract: 'linear2.',
        finalNorm: 'norm2.',
        nextToken: 'next_token.',
      };
      return names[last] ?? `${last}.`;
    });
  const [weight, bias] = [tensors[`${prefix}weight`], tensors[`${prefix}bias`]];
  return Array.isArray(weight[0])
    ? [weight[0].flatMap((_, input) => weight.map((row) => row[input])), bias]
    : [weight, bias];
}

const names = listParameters(network.parameters).map(([name]) => name);
const startWeights = () => Float32Array.from(names.flatMap((name) => fromTorch(oracle.weights, name).flat()));

/** The reference batch, made from the closes by our own pipeline, with some padding. */
async function referenceBatch() {
  const study = newStudy();
  const { values, width } = await rowsOf(study, VARIANTS.craft);
  const inputs = {
    perStock: { values: values.map((value) => 50 * value), width },
    tokens: (await tokensOf(study)).ids,
  };
  const source = { history: study.history, labels: study.labels, inputs, length };
  const groups = oracle.batch.targetDays.map((day) => cellsOn(day - 1));
  return { source, groups, piece: gather(source, groups, 0), counts: countTargets(source, groups) };
}

onEveryBackend('CRAFT against its reference', () => {
  test.each(oracle.days)('segments, tokens, embeddings and context of day $day', async ({ day, ...expected }) => {
    const study = newStudy();
    expectWithin(segmentsAt(study.history, cellsOn(day), w).values, lessOne(expected.segments), 1e-7);
    expect([...(await tokensOf(study)).ids.subarray(day * N, (day + 1) * N)]).toEqual(expected.tokenIds);
    const vectors = (await embeddingsOf(study)).vectors.subarray(day * N * rank, (day + 1) * N * rank);
    expectWithin(squaredDistances(vectors, rank), expected.squaredDistances, 1e-4);
    const { values } = await rowsOf(study, VARIANTS.craft);
    const context = [...cellsOn(day)].map((cell) => [...values.subarray((2 * cell + 1) * F, (2 * cell + 2) * F)]);
    expectWithin(context, lessOne(expected.context), 1e-6);
  });

  test("our codebook comes within 10% of scikit-learn's error", async () => {
    const { meanSquaredDistance } = await tokensOf(newStudy({}));
    expect(Math.abs((meanSquaredDistance * N * (trainEnd - F)) / oracle.inertia - 1)).toBeLessThan(0.1);
  });

  test('windows, next tokens and labels', async () => {
    const { piece } = await referenceBatch();
    expectWithin(piece.windows, oracle.batch.features, 1e-4);
    expect([...piece.nextTokens]).toEqual(oracle.batch.nextTokens.flat(2));
    expect([...piece.labels]).toEqual(oracle.batch.wentUp.flat());
  });

  test('logits and both losses', async () => {
    const { piece, counts } = await referenceBatch();
    const output = objective.forward(objective.split(tf.tensor(startWeights())), piece, PREDICTING);
    const flat = tf.tensor(startWeights());
    for (const result of [objective.evaluate(flat, piece, counts), objective.gradient(flat, [piece], counts, 0)]) {
      const [stockPart, total] = (await take(result)).slice(-2);
      expectClose([stockPart / settings.lambda], [oracle.stockLoss], 1e-4);
      expectClose([total - stockPart], [oracle.timeLoss], 1e-4);
    }
    expectClose(await take(output.tokens), oracle.tokenLogits, 1e-4);
    expectClose(await take(output.movement), oracle.movementLogits, 1e-4);
  });

  test.each(['whole', 'in padded pieces'])('every gradient, with the batch %s', async (how) => {
    const { source, groups, piece, counts } = await referenceBatch();
    const pieces =
      how === 'whole' ? [piece] : [groups.slice(0, 2), groups.slice(2)].map((part) => gather(source, part, 0, 29));
    const gradient = await take(objective.gradient(tf.tensor(startWeights()), pieces, counts, 0));
    let offset = 0;
    for (const name of names) {
      for (const expected of fromTorch(oracle.gradients, name)) {
        expectClose(gradient.subarray(offset, (offset += expected.length)), expected, 1e-4, name);
      }
    }
    expect(offset).toBe(Object.values(oracle.gradients).flat(2).length);
  });

  test.each([
    [5, oracle.adamLosses],
    [0.3, oracle.adamLossesClipped],
  ])('ten Adam steps, clipped to %f', async (norm, expected) => {
    const { piece, counts } = await referenceBatch();
    const adam = new Adam({ weights: startWeights() }, { clip: { norm } });
    const losses = [];
    while (losses.length < 10) {
      const gradient = objective.gradient(adam.weights, [piece], counts, 0);
      adam.step(gradient, settings.learningRate);
      losses.push((await take(gradient)).at(-1));
    }
    expectWithin(losses, expected, 1e-3);
  });
});

test('the default network has as many weights as the released one', () => {
  expect(countWeights(craftNetwork(DEFAULT_SETTINGS, VARIANTS.craft).parameters)).toBe(131_082);
});
