// Runs a batch on a GPU, in large pieces of one size, so that its pool of buffers stops growing after the first step.
import { deriveSeed } from '../../common/random.ts';
import { kernels, take } from '../../compute/kernels.ts';
import * as tf from '../../compute/tf.ts';
import type { Network } from '../../models/contract.ts';
import { Objective } from '../objective.ts';
import type { Optimiser } from '../optimisers/optimiser.ts';
import { countTargets, gather, type Group, type SampleData } from '../pieces.ts';
import { INDEPENDENT_GROUP } from '../samplers.ts';
import { joinOutputs, type Evaluation, type Executor, type Step } from './executor.ts';

/** Numbers in a piece's widest tensor. */
const PIECE_FLOATS = 2 ** 24;
const LOSSES_HELD = 1024;

export class GpuExecutor implements Executor {
  readonly threads = 1;
  /** The most samples in a piece of more than one group. */
  readonly capacity: number;
  private readonly objective: Objective;
  private readonly padded: number;
  /** Each step's loss is copied here, so that no step has to read anything back from the device. */
  private held?: tf.Tensor;
  private steps = 0;
  private readonly losses: number[] = [];

  /** For batches of up to `batch` samples. */
  constructor(
    network: Network,
    private readonly data: SampleData,
    batch: number,
  ) {
    this.objective = new Objective(network);
    this.capacity = network.batchStatistics
      ? Math.max(batch, INDEPENDENT_GROUP)
      : Math.min(batch, Math.floor(PIECE_FLOATS / network.widest));
    this.padded = network.batchStatistics ? 0 : this.capacity;
  }

  async step(optimiser: Optimiser, { batch, seed, dropout, learningRate }: Step): Promise<void> {
    const pieces = this.cut(batch).map((groups, index) =>
      gather(this.data, groups, deriveSeed(seed, index), this.padded),
    );
    const gradient = this.objective.gradient(optimiser.weights, pieces, countTargets(this.data, batch), dropout);
    optimiser.step(gradient, learningRate);
    kernels().copy(gradient, optimiser.weights.size, (this.held ??= tf.zeros([LOSSES_HELD])), this.steps++, 1);
    gradient.dispose();
    await (this.steps < LOSSES_HELD ? kernels().pace() : this.readLosses());
  }

  async takeLosses(): Promise<number[]> {
    await this.readLosses();
    return this.losses.splice(0);
  }

  async evaluate(weights: tf.Tensor, groups: Group[]): Promise<Evaluation> {
    const counts = countTargets(this.data, groups);
    const pieces = this.cut(groups);
    const outputs: Float32Array[] = [];
    for (const part of pieces) {
      outputs.push(await take(this.objective.evaluate(weights, gather(this.data, part, 0, this.padded), counts)));
    }
    return joinOutputs(pieces, outputs);
  }

  dispose(): void {
    this.held?.dispose();
    this.held = undefined;
  }

  private async readLosses(): Promise<void> {
    if (this.held) this.losses.push(...(await kernels().read(this.held)).subarray(0, this.steps));
    this.steps = 0;
  }

  /** As few runs of whole groups as fit. */
  private cut(groups: Group[]): Group[][] {
    const parts: Group[][] = [];
    let room = 0;
    for (const group of groups) {
      if (group.length > room) [parts[parts.length], room] = [[], this.capacity];
      parts.at(-1)!.push(group);
      room -= group.length;
    }
    return parts;
  }
}
