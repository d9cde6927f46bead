// What another thread does for a run on Wasm. It holds no data: each request brings its weights and windows.
import { transfer, type Remote } from 'comlink';
import { selectBackend } from '../compute/backend.ts';
import { take } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';
import type { ModelName } from '../models/catalogue.ts';
import type { Learner } from '../models/contract.ts';
import { MODELS } from '../models/registry.ts';
import type { ModelSettings } from '../models/settings.ts';
import { Objective } from './objective.ts';
import type { Counts, Piece } from './pieces.ts';

export type Design = ModelSettings & { model: ModelName };

export type Helpers = Pick<Remote<Helper>, 'begin' | 'gradients' | 'evaluate'>[];

export class Helper {
  private objective!: Objective;

  async begin(design: Design): Promise<void> {
    await selectBackend('wasm');
    this.objective = new Objective((MODELS[design.model] as Learner).network(design));
  }

  gradients(weights: Float32Array, shards: Piece[][], counts: Counts, dropout: number): Promise<Float32Array[]> {
    return answer(weights, shards, (flat, pieces) => this.objective.gradient(flat, pieces, counts, dropout));
  }

  evaluate(weights: Float32Array, pieces: Piece[], counts: Counts): Promise<Float32Array[]> {
    return answer(weights, pieces, (flat, piece) => this.objective.evaluate(flat, piece, counts));
  }
}

async function answer<Item>(weights: Float32Array, items: Item[], work: (flat: tf.Tensor, item: Item) => tf.Tensor) {
  const tensors = tf.tidy(() => {
    const flat = tf.tensor(weights);
    return items.map((item) => work(flat, item));
  });
  const results = await Promise.all(tensors.map((tensor) => take(tensor)));
  return transfer(
    results,
    results.map((result) => result.buffer),
  );
}
