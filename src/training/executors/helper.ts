// What another thread does for a run on Wasm. It holds no data: each request brings its weights and windows.
import { transfer, type Remote } from 'comlink';
import { selectBackend } from '../../compute/backend.ts';
import { take } from '../../compute/kernels.ts';
import * as tf from '../../compute/tf.ts';
import { wasmView } from '../../compute/wasm/module.ts';
import { mixBlock } from '../../features/context.ts';
import { embedBlock } from '../../features/embeddings.ts';
import type { ModelSpec } from '../../models/catalogue.ts';
import { LEARNERS } from '../../models/registry.ts';
import { Objective } from '../objective.ts';
import type { Counts, Piece } from '../pieces.ts';

export type Helpers = Pick<Remote<Helper>, keyof Helper>[];

export class Helper {
  private objective!: Objective;

  async begin(spec: ModelSpec): Promise<void> {
    await selectBackend('wasm');
    this.objective = new Objective(LEARNERS[spec.model].network(spec));
  }

  async embedBlock(...block: Parameters<typeof embedBlock>): Promise<Float32Array> {
    await selectBackend('wasm');
    return embedBlock(...block);
  }

  async mixBlock(...block: Parameters<typeof mixBlock>): Promise<Float32Array> {
    await selectBackend('wasm');
    return mixBlock(...block);
  }

  /** The buffer holds the weights and room for the losses. It goes back with the gradient and the losses. */
  gradient(buffer: Float32Array, pieces: Piece[], counts: Counts, dropout: number): Float32Array {
    tf.tidy(() => buffer.set(wasmView(this.objective.gradient(tf.tensor(buffer), pieces, counts, dropout))));
    return transfer(buffer, [buffer.buffer]);
  }

  evaluate(weights: Float32Array, pieces: Piece[], counts?: Counts): Promise<Float32Array[]> {
    const results = tf.tidy(() => {
      const flat = tf.tensor(weights);
      return pieces.map((piece) => this.objective.evaluate(flat, piece, counts));
    });
    return Promise.all(results.map((result) => take(result)));
  }
}
