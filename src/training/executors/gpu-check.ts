// A driver may compile a shader wrongly, so training on a GPU begins with one step that Wasm repeats.
import { GpuError } from '../../common/errors.ts';
import { Random } from '../../common/random.ts';
import { kernels, take } from '../../compute/kernels.ts';
import { differs } from '../../compute/self-check.ts';
import * as tf from '../../compute/tf.ts';
import type { Network } from '../../models/contract.ts';
import { listParameters, startWeights } from '../../models/parameters.ts';
import { Objective } from '../objective.ts';
import type { Optimiser } from '../optimisers/optimiser.ts';
import { countTargets, gather, sizeOf, type SampleData } from '../pieces.ts';
import type { Step } from './executor.ts';
import { GpuGradient, type Features } from './gpu-gradient.ts';

/** Of each parameter. A ReLU within rounding of zero may open on one backend alone, which moves a gradient a little. */
const TOLERANCE = 0.02;
/** Of the whole vector. A gradient that should be zero holds only rounding errors. */
const NEGLIGIBLE = 1e-4;
/** Large enough for an update to stand clear of the weights' rounding. */
const LEARNING_RATE = 0.01;

/** Throws a `GpuError` unless the backends agree on the batch's loss, each gradient and each update. */
export async function checkStep(
  network: Network,
  { data, features }: { data: SampleData; features: Features },
  makeOptimiser: () => Optimiser,
  { batch, seed, dropout }: Step,
): Promise<void> {
  const counts = countTargets(data, batch);
  const objective = new Objective(network);
  // A run starts some weights at zero, which would hide the gradients behind them.
  const random = new Random(seed);
  const noisy = startWeights(network.parameters, seed).map((weight) => weight + 0.02 * random.normal());

  // Both optimisers get Wasm's gradient, since Adam would magnify the rounding errors in its smallest entries.
  async function run(gradientOf: (weights: tf.Tensor) => Promise<Float32Array>, shared?: Float32Array) {
    const [optimiser, weights] = [makeOptimiser(), tf.tensor(noisy.slice())];
    try {
      const gradient = await gradientOf(weights);
      const before = await kernels().read(optimiser.weights);
      tf.tidy(() => optimiser.step(tf.tensor((shared ?? gradient).slice()), LEARNING_RATE));
      const after = await kernels().read(optimiser.weights);
      return { gradient, update: after.map((weight, index) => weight - before[index]) };
    } finally {
      optimiser.dispose();
      weights.dispose();
    }
  }

  await tf.setBackend('wasm');
  const expected = await run((weights) =>
    take(objective.gradient(weights, [gather(data, batch, seed)], counts, dropout)),
  ).finally(() => tf.setBackend('webgpu'));
  if (![expected.gradient, expected.update].every((values) => values.every(Number.isFinite))) return; // training says why
  const found = await run((weights) => {
    const gradient = new GpuGradient(objective, data, features, { weights, size: sizeOf(batch), dropout });
    return kernels()
      .read(gradient.of(batch, seed, counts))
      .finally(() => gradient.dispose());
  }, expected.gradient);

  const wrong = (what: string) => new GpuError(`The GPU computed a wrong ${what} in the self-check.`);
  if (differs(found.gradient.slice(-1), expected.gradient.slice(-1))) throw wrong('loss');
  for (const kind of ['gradient', 'update'] as const) {
    const floor =
      NEGLIGIBLE *
      Math.sqrt(expected[kind].slice(0, expected.update.length).reduce((sum, value) => sum + value * value, 0));
    let end = 0;
    for (const [name, { size }] of listParameters(network.parameters)) {
      end += size;
      const [ours, theirs] = [found, expected].map((result) => result[kind].subarray(end - size, end));
      if (differs(ours, theirs, TOLERANCE, floor)) throw wrong(`${kind} of ${name}`);
    }
  }
}
