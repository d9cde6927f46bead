// Spreads a batch over the device: in large pieces of one size on a GPU, and in small ones over threads on Wasm.
import { transfer } from 'comlink';
import { chunks, evenParts } from '../common/arrays.ts';
import { deriveSeed } from '../common/random.ts';
import { kernels, take } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';
import { wasmView } from '../compute/wasm/module.ts';
import type { Network } from '../models/contract.ts';
import { shareByHalves, sumByHalves } from './halves.ts';
import type { Helpers } from './helper.ts';
import { Objective } from './objective.ts';
import { countTargets, gather, sizeOf, type Group, type Source } from './pieces.ts';
import { cut, type PieceSizes } from './sizes.ts';

/** Evaluation gathers this many pieces at a time. */
const PIECES_A_ROUND = 64;

export interface Evaluation {
  loss: number;
  /** P(up), for each cell in order. */
  probabilities: Float64Array;
}

export class Crew {
  private readonly objective: Objective;
  /** Each goes to a helper with the weights, and comes back with its gradient. Fresh ones would cost page faults. */
  private parcels: Float32Array[] = [];

  constructor(
    network: Network,
    private readonly source: Source,
    private readonly helpers: Helpers,
    private readonly sizes: PieceSizes,
  ) {
    this.objective = new Objective(network);
  }

  /** The batch's gradient, followed by its loss. */
  async gradient(weights: tf.Tensor, batch: Group[], seed: number, dropout: number): Promise<tf.Tensor> {
    const counts = countTargets(this.source, batch);
    const pieces = cut(batch, this.sizes).map((groups, index) =>
      gather(this.source, groups, deriveSeed(seed, index), this.sizes.padded),
    );
    const [own, ...shares] = shareByHalves(pieces, 1 + this.helpers.length);
    const answers = shares.map((share, index) => {
      const parcel = this.parcels[index] ?? new Float32Array(weights.size + 1);
      parcel.set(wasmView(weights));
      return this.helpers[index].gradient(transfer(parcel, [parcel.buffer]), share, counts, dropout);
    });
    const ours = this.objective.gradient(weights, own, counts, dropout);
    this.parcels = await Promise.all(answers);
    return sumByHalves([ours, ...this.parcels], (part) => (part instanceof Float32Array ? tf.tensor(part) : part));
  }

  async evaluate(weights: tf.Tensor, groups: Group[]): Promise<Evaluation> {
    const counts = countTargets(this.source, groups);
    const probabilities = new Float64Array(sizeOf(groups));
    let [loss, done] = [0, 0];
    for (const round of chunks(cut(groups, this.sizes), PIECES_A_ROUND)) {
      const [own, ...shares] = evenParts(round, Math.min(round.length, 1 + this.helpers.length));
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
}
