// Runs a batch on a GPU, in large pieces of one size, so that one recording serves them all.
import { chunks } from '../../common/arrays.ts';
import { deriveSeed } from '../../common/random.ts';
import { flatten } from '../../compute/flat.ts';
import { kernels, take } from '../../compute/kernels.ts';
import * as tf from '../../compute/tf.ts';
import type { Network } from '../../models/contract.ts';
import { LOSS_SLOTS, Objective } from '../objective.ts';
import type { Optimiser } from '../optimisers/optimiser.ts';
import { countTargets, gather, sizeOf, type Group, type SampleData } from '../pieces.ts';
import { INDEPENDENT_GROUP } from '../samplers.ts';
import { joinOutputs, type Evaluation, type Executor, type Loss, type Step } from './executor.ts';
import { checkStep } from './gpu-check.ts';
import { GpuGradient, uploadFeatures, type Features } from './gpu-gradient.ts';

/** Numbers in a piece's widest tensor, in training and in prediction. */
const PIECE_FLOATS = 2 ** 24;
const PREDICTED_FLOATS = 2 ** 22;
/** The self-check takes as much of a batch as Wasm can repeat in a moment. A default batch fits whole. */
const CHECKED_FLOATS = 2 ** 20;
const LOSSES_HELD = 1024;

export class GpuExecutor implements Executor {
  readonly threads = 1;
  /** The most samples in a piece of a batch. */
  readonly capacity: number;
  private readonly objective: Objective;
  private features?: Features;
  private gradient?: GpuGradient;
  /** Each step's loss is copied here, so that no step has to read anything back from the device. */
  private held?: tf.Tensor;
  private steps = 0;
  private readonly losses: Loss[] = [];

  /** For batches of up to `batch` samples. */
  constructor(
    network: Network,
    private readonly data: SampleData,
    batch: number,
  ) {
    this.objective = new Objective(network);
    const together = network.crossStock ? data.history.stocks : INDEPENDENT_GROUP;
    const fitting = Math.max(together, Math.floor(PIECE_FLOATS / network.widest));
    this.capacity = network.batchStatistics ? batch : Math.min(batch, fitting);
  }

  check(makeOptimiser: () => Optimiser, step: Step): Promise<void> {
    const { data, objective } = this;
    const [batch] = cut(step.batch, CHECKED_FLOATS / objective.network.widest);
    const features = (this.features ??= uploadFeatures(data.inputs));
    return checkStep(objective.network, { data, features }, makeOptimiser, { ...step, batch });
  }

  async step(optimiser: Optimiser, { batch, seed, dropout, learningRate }: Step): Promise<void> {
    const { weights } = optimiser;
    const size = this.objective.network.batchStatistics ? sizeOf(batch) : this.capacity;
    const gradient = this.gradientFor({ weights, size, dropout });
    const counts = countTargets(this.data, batch);
    const [first, ...others] = cut(batch, size);
    tf.tidy(() => {
      let total = gradient.of(first, deriveSeed(seed, 0), counts);
      if (others.length) total = flatten([total]);
      others.forEach((groups, index) =>
        kernels().accumulate(total, gradient.of(groups, deriveSeed(seed, index + 1), counts)),
      );
      optimiser.step(total, learningRate);
      this.held ??= tf.keep(tf.zeros([LOSSES_HELD * LOSS_SLOTS]));
      kernels().copy(total, weights.size, this.held, this.steps++ * LOSS_SLOTS, LOSS_SLOTS);
    });
    await (this.steps < LOSSES_HELD ? kernels().pace() : this.readLosses());
  }

  async takeLosses(): Promise<Loss[]> {
    await this.readLosses();
    return this.losses.splice(0);
  }

  async evaluate(weights: tf.Tensor, groups: Group[], withLoss: boolean): Promise<Evaluation> {
    const counts = withLoss ? countTargets(this.data, groups) : undefined;
    const pieces = cut(groups, PREDICTED_FLOATS / this.objective.network.widest);
    const outputs: Float32Array[] = [];
    for (const part of pieces) {
      outputs.push(await take(this.objective.evaluate(weights, gather(this.data, part, 0), counts)));
    }
    return joinOutputs(pieces, outputs);
  }

  dispose(): void {
    this.gradient?.dispose();
    tf.dispose([this.held, this.features]);
    this.gradient = this.held = this.features = undefined;
  }

  private gradientFor(fixed: GpuGradient['fixed']): GpuGradient {
    const { weights, size, dropout } = this.gradient?.fixed ?? {};
    if (weights === fixed.weights && size === fixed.size && dropout === fixed.dropout) return this.gradient!;
    this.gradient?.dispose();
    this.features ??= uploadFeatures(this.data.inputs);
    return (this.gradient = new GpuGradient(this.objective, this.data, this.features, fixed));
  }

  private async readLosses(): Promise<void> {
    const held = this.held ? [...(await kernels().read(this.held)).subarray(0, this.steps * LOSS_SLOTS)] : [];
    this.losses.push(...chunks(held, LOSS_SLOTS).map(([movement, loss]) => ({ loss, movement })));
    this.steps = 0;
  }
}

/** As few runs of whole groups as fit. A group that is too large stands alone. */
function cut(groups: Group[], capacity: number): Group[][] {
  const parts: Group[][] = [];
  let room = 0;
  for (const group of groups) {
    if (group.length > room) [parts[parts.length], room] = [[], capacity];
    parts.at(-1)!.push(group);
    room -= group.length;
  }
  return parts;
}
