// Spreads a batch over the device: in large pieces of one size on a GPU, and in small ones over threads on Wasm.
import { chunks, evenParts } from '../common/arrays.ts';
import { deriveSeed } from '../common/random.ts';
import { kernels, take } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';
import type { Network } from '../models/contract.ts';
import type { Helpers } from './helper.ts';
import { Objective } from './objective.ts';
import { countTargets, gather, sizeOf, type Group, type Source } from './pieces.ts';
import { cut, type PieceSizes } from './sizes.ts';

const MOST_SHARDS = 16;
/** Evaluation gathers this many pieces at a time. */
const PIECES_A_ROUND = 64;

export interface Evaluation {
  loss: number;
  /** P(up), for each cell in order. */
  probabilities: Float64Array;
}

export class Crew {
  private readonly objective: Objective;

  constructor(
    network: Network,
    private readonly source: Source,
    private readonly helpers: Helpers,
    private readonly sizes: PieceSizes,
  ) {
    this.objective = new Objective(network);
  }

  /** The batch's gradient, followed by its loss. Shards are summed in order, whichever thread computed them. */
  async gradient(weights: tf.Tensor, batch: Group[], seed: number, dropout: number): Promise<tf.Tensor> {
    const counts = countTargets(this.source, batch);
    const pieces = cut(batch, this.sizes).map((groups, index) =>
      gather(this.source, groups, deriveSeed(seed, index), this.sizes.padded),
    );
    const shards = evenParts(pieces, this.sizes.padded ? 1 : Math.min(MOST_SHARDS, pieces.length));
    const [own, ...shares] = this.share(shards);
    const values = shares.length ? await kernels().read(weights) : undefined;
    const answers = shares.map((share, index) => this.helpers[index].gradients(values!, share, counts, dropout));

    const total = this.objective.gradient(weights, own[0], counts, dropout);
    const add = (part: () => tf.Tensor) => tf.tidy(() => kernels().accumulate(total, part()));
    for (const shard of own.slice(1)) add(() => this.objective.gradient(weights, shard, counts, dropout));
    for (const part of (await Promise.all(answers)).flat()) add(() => tf.tensor(part));
    return total;
  }

  async evaluate(weights: tf.Tensor, groups: Group[]): Promise<Evaluation> {
    const counts = countTargets(this.source, groups);
    const probabilities = new Float64Array(sizeOf(groups));
    let [loss, done] = [0, 0];
    for (const round of chunks(cut(groups, this.sizes), PIECES_A_ROUND)) {
      const [own, ...shares] = this.share(round);
      const values = shares.length ? await kernels().read(weights) : undefined;
      const piece = (part: Group[]) => gather(this.source, part, 0, this.sizes.padded);
      const answers = shares.map((share, index) => this.helpers[index].evaluate(values!, share.map(piece), counts));
      const results: Float32Array[] = [];
      for (const part of own) results.push(await take(this.objective.evaluate(weights, piece(part), counts)));

      results.concat(...(await Promise.all(answers))).forEach((logits, index) => {
        for (let row = 0, rows = sizeOf(round[index]); row < rows; row++) {
          probabilities[done++] = 1 / (1 + Math.exp(logits[2 * row] - logits[2 * row + 1]));
        }
        loss += logits.at(-1)!;
      });
    }
    return { loss, probabilities };
  }

  /** This thread's share comes first. */
  private share<Item>(items: Item[]): Item[][] {
    return evenParts(items, Math.min(items.length, 1 + this.helpers.length));
  }
}
