// A network as a function of one flat vector of weights and one piece of a batch.
import { noDropout, seededDropout } from '../compute/dropout.ts';
import { flatten, unflatten } from '../compute/flat.ts';
import { kernels } from '../compute/kernels.ts';
import { crossEntropy, groupTable } from '../compute/ops/index.ts';
import * as tf from '../compute/tf.ts';
import type { Mode, Network, Output } from '../models/contract.ts';
import { arrangeWeights, listParameters } from '../models/parameters.ts';
import { pairwiseSum } from './pairwise-sum.ts';
import type { Counts, Piece } from './pieces.ts';

export const PREDICTING: Mode = { training: false, dropout: noDropout, seed: 0 };

export class Objective {
  private readonly shapes: number[][];

  constructor(readonly network: Network) {
    this.shapes = listParameters(network.parameters).map(([, parameter]) => parameter.shape);
  }

  /**
   * The pieces' share of their batch's gradient, followed by their share of its loss. Running statistics are written
   * straight into the weights.
   */
  gradient(flat: tf.Tensor, pieces: Piece[], counts: Counts, dropout: number): tf.Tensor {
    return tf.tidy(() => {
      const weights = this.split(flat);
      return pairwiseSum(pieces, (piece) => {
        const mode = { training: true, dropout: seededDropout(dropout, piece.seed), seed: piece.seed };
        let running: Output['running'];
        const loss = () => {
          const output = this.forward(weights, piece, mode);
          running = output.running;
          running?.forEach(tf.keep);
          return this.loss(output, piece, counts);
        };
        const { value, grads } = tf.engine().gradients(loss, weights);
        running?.forEach((update, weight) => this.overwrite(flat, weights.indexOf(weight), update));
        return flatten([...grads.map((gradient, index) => gradient ?? tf.zeros(this.shapes[index])), value]);
      });
    });
  }

  /** The movement logits, [S, 2], followed by the piece's share of the loss. */
  evaluate(flat: tf.Tensor, piece: Piece, counts: Counts): tf.Tensor {
    return tf.tidy(() => {
      const output = this.forward(this.split(flat), piece, PREDICTING);
      return flatten([output.movement, this.loss(output, piece, counts)]);
    });
  }

  split(flat: tf.Tensor): tf.Tensor[] {
    return unflatten(flat, this.shapes);
  }

  forward(weights: tf.Tensor[], { windows, labels, groupSizes }: Piece, mode: Mode): Output {
    const [size, rows] = [labels.length, labels.length * this.network.length];
    const batch = {
      size,
      windows: tf.tensor(windows, [rows, windows.length / rows]),
      days: { groups: tf.tensor(groupTable(groupSizes, size), [size, 2]), length: Math.max(...groupSizes) },
      daySizes: groupSizes,
    };
    return this.network.forward(arrangeWeights(this.network.parameters, weights), batch, mode);
  }

  /** L_time + λ·L_stock */
  loss({ movement, tokens }: Output, piece: Piece, counts: Counts): tf.Tensor {
    const { movementWeight = 1 } = this.network;
    const stockLoss = crossEntropy(movement, tf.tensor(piece.labels), movementWeight / (counts.labels || 1));
    if (!tokens) return stockLoss;
    return tf.add(crossEntropy(tokens, tf.tensor(piece.nextTokens!), 1 / (counts.tokens || 1)), stockLoss);
  }

  private overwrite(flat: tf.Tensor, index: number, values: tf.Tensor): void {
    const offset = this.shapes.slice(0, index).reduce((total, shape) => total + tf.util.sizeFromShape(shape), 0);
    kernels().copy(values, 0, flat, offset, values.size);
    values.dispose();
  }
}
