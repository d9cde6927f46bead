// Spreads a batch over threads, in small pieces. The cut never depends on the number of threads, so results do not either.
import { transfer } from 'comlink';
import { chunks, evenParts } from '../../common/arrays.ts';
import { deriveSeed } from '../../common/random.ts';
import { take } from '../../compute/kernels.ts';
import * as tf from '../../compute/tf.ts';
import { wasmView } from '../../compute/wasm/module.ts';
import type { Network } from '../../models/contract.ts';
import { LOSS_SLOTS, Objective } from '../objective.ts';
import type { Optimiser } from '../optimisers/optimiser.ts';
import { pairwiseShares, pairwiseSum } from '../pairwise-sum.ts';
import { countTargets, gather, sizeOf, type Group, type SampleData } from '../pieces.ts';
import { INDEPENDENT_GROUP } from '../samplers.ts';
import { joinOutputs, type Evaluation, type Executor, type Loss, type Step } from './executor.ts';
import type { Helpers } from './helper.ts';

/**
 * Numbers in a piece's widest tensor, few enough for the piece to work within the processor's caches. The fast recipe's
 * default batch is then two pieces. The cut sets the order of sums, so changing it changes a run's last digits.
 */
const PIECE_FLOATS = { paper: 160_000, fast: 170_000 };
/** Evaluation gathers this many pieces at a time. */
const PIECES_A_ROUND = 64;

export class WasmExecutor implements Executor {
  readonly threads: number;
  private readonly objective: Objective;
  /** The most samples in a piece of more than one group. */
  private readonly capacity: number;
  /** Each goes to a helper with the weights, and comes back with its gradient. Fresh ones would cost page faults. */
  private buffers: Float32Array[] = [];
  private readonly losses: Loss[] = [];

  /** For batches of up to `batch` samples. The helpers must have begun on this network. */
  constructor(
    network: Network,
    private readonly data: SampleData,
    { batch, recipe }: { batch: number; recipe: keyof typeof PIECE_FLOATS },
    private readonly helpers: Helpers,
  ) {
    this.threads = 1 + helpers.length;
    this.objective = new Objective(network);
    this.capacity = network.batchStatistics
      ? Math.max(batch, INDEPENDENT_GROUP)
      : Math.floor(PIECE_FLOATS[recipe] / network.widest);
  }

  async step(optimiser: Optimiser, { batch, seed, dropout, learningRate }: Step): Promise<void> {
    const { weights } = optimiser;
    const counts = countTargets(this.data, batch);
    const [own, ...shares] = pairwiseShares([...this.cut(batch).entries()], this.threads);
    const piecesOf = (share: typeof own) =>
      share.map(([index, groups]) => gather(this.data, groups, deriveSeed(seed, index)));
    const answers = shares.map((share, index) => {
      const buffer = this.buffers[index] ?? new Float32Array(weights.size + LOSS_SLOTS);
      buffer.set(wasmView(weights));
      return this.helpers[index].gradient(transfer(buffer, [buffer.buffer]), piecesOf(share), counts, dropout);
    });
    const ours = this.objective.gradient(weights, piecesOf(own), counts, dropout);
    this.buffers = await Promise.all(answers);
    const gradient = pairwiseSum([ours, ...this.buffers], (part) =>
      part instanceof Float32Array ? tf.tensor(part) : part,
    );
    optimiser.step(gradient, learningRate);
    const [movement, loss] = wasmView(gradient).subarray(weights.size);
    this.losses.push({ loss, movement });
    gradient.dispose();
  }

  async takeLosses(): Promise<Loss[]> {
    return this.losses.splice(0);
  }

  async evaluate(weights: tf.Tensor, groups: Group[], withLoss: boolean): Promise<Evaluation> {
    const counts = withLoss ? countTargets(this.data, groups) : undefined;
    const pieces = this.cut(groups);
    const piece = (part: Group[]) => gather(this.data, part, 0);
    const outputs: Float32Array[] = [];
    for (const round of chunks(pieces, PIECES_A_ROUND)) {
      const [own, ...shares] = evenParts(round, Math.min(round.length, this.threads));
      const answers = shares.map((share, index) =>
        this.helpers[index].evaluate(wasmView(weights).slice(), share.map(piece), counts),
      );
      for (const part of own) outputs.push(await take(this.objective.evaluate(weights, piece(part), counts)));
      outputs.push(...(await Promise.all(answers)).flat());
    }
    return joinOutputs(pieces, outputs);
  }

  dispose(): void {
    this.buffers = [];
  }

  /** A power of two of runs of whole groups, which threads share evenly. */
  private cut(groups: Group[]): Group[][] {
    for (let count = 1; ; count *= 2) {
      const parts = evenParts(groups, Math.min(count, groups.length));
      if (parts.every((part) => part.length === 1 || sizeOf(part) <= this.capacity)) return parts;
    }
  }
}
