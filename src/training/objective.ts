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

/** On a GPU a piece's numbers, its table of groups and its batch's loss weights are already tensors. */
type OrTensors<Fields> = { [Name in keyof Fields]: Fields[Name] | tf.Tensor };
type AnyPiece = Pick<Piece, 'groupSizes' | 'seed'> &
  OrTensors<Pick<Piece, 'windows' | 'labels' | 'nextTokens'>> & { groups?: tf.Tensor };
type LossWeights = Record<'movement' | 'tokens', tf.Tensor>;

/** After a gradient or the logits come two numbers: the weighted movement loss, and then the whole loss. */
export const LOSS_SLOTS = 2;

const tensorOf = (values: Float32Array | Int32Array | tf.Tensor) => ('dtype' in values ? values : tf.tensor(values));

export class Objective {
  /** False once the network has read a piece's seed or day sizes, which a recording would fix at their first values. */
  replayable = true;
  private readonly shapes: number[][];

  constructor(readonly network: Network) {
    this.shapes = listParameters(network.parameters).map(([, parameter]) => parameter.shape);
  }

  /**
   * The pieces' share of their batch's gradient, followed by their share of its losses. Running statistics are written
   * straight into the weights.
   */
  gradient(flat: tf.Tensor, pieces: AnyPiece[], counts: Counts | LossWeights, dropout: number): tf.Tensor {
    return tf.tidy(() => {
      const weights = this.split(flat);
      return pairwiseSum(pieces, (piece) => {
        const mode = this.watched(
          { training: true, dropout: seededDropout(dropout, () => piece.seed) },
          'seed',
          piece.seed,
        );
        let running: Output['running'];
        let movement!: tf.Tensor;
        const loss = () => {
          const output = this.forward(weights, piece, mode);
          running = output.running;
          running?.forEach(tf.keep);
          const losses = this.losses(output, piece, counts);
          movement = tf.keep(losses.movement);
          return losses.total;
        };
        const { value, grads } = tf.engine().gradients(loss, weights);
        running?.forEach((update, weight) => this.overwrite(flat, weights.indexOf(weight), update));
        const gradients = grads.map((gradient, index) => gradient ?? tf.zeros(this.shapes[index]));
        const result = flatten([...gradients, movement, value]);
        movement.dispose();
        return result;
      });
    });
  }

  /** The movement logits, [S, 2], followed by the piece's share of the losses, or without `counts` by zeros. */
  evaluate(flat: tf.Tensor, piece: Piece, counts?: Counts): tf.Tensor {
    return tf.tidy(() => {
      const output = this.forward(this.split(flat), piece, { ...PREDICTING, movementOnly: !counts });
      const losses = counts && this.losses(output, piece, counts);
      return flatten([output.movement, ...(losses ? [losses.movement, losses.total] : [tf.zeros([LOSS_SLOTS])])]);
    });
  }

  split(flat: tf.Tensor): tf.Tensor[] {
    return unflatten(flat, this.shapes);
  }

  forward(weights: tf.Tensor[], { windows, labels, groups, groupSizes }: AnyPiece, mode: Mode): Output {
    const size = 'dtype' in labels ? labels.size : labels.length;
    const batch = {
      size,
      windows: tf.reshape(tensorOf(windows), [size * this.network.length, -1]),
      days: { groups: groups ?? tf.tensor(groupTable(groupSizes, size), [size, 2]), length: Math.max(...groupSizes) },
    };
    return this.network.forward(
      arrangeWeights(this.network.parameters, weights),
      this.watched(batch, 'daySizes', groupSizes),
      mode,
    );
  }

  /** λ·L_stock, and L_time + λ·L_stock. */
  losses({ movement, tokens }: Output, piece: AnyPiece, counts: Counts | LossWeights) {
    const weights = 'movement' in counts ? counts : this.lossWeights(counts);
    const stockLoss = crossEntropy(movement, tensorOf(piece.labels), weights.movement);
    const timeLoss = tokens && crossEntropy(tokens, tensorOf(piece.nextTokens!), weights.tokens);
    return { movement: stockLoss, total: timeLoss ? tf.add(timeLoss, stockLoss) : stockLoss };
  }

  /** What each term of the two losses is multiplied by. */
  lossWeights({ labels, tokens }: Counts) {
    return { movement: (this.network.movementWeight ?? 1) / (labels || 1), tokens: 1 / (tokens || 1) };
  }

  /** Adds a field, the reading of which ends `replayable`. */
  private watched<Fields, Name extends string, Value>(fields: Fields, name: Name, value: Value) {
    const get = () => ((this.replayable = false), value);
    return Object.defineProperty(fields, name, { get, enumerable: true }) as Fields & Record<Name, Value>;
  }

  private overwrite(flat: tf.Tensor, index: number, values: tf.Tensor): void {
    const offset = this.shapes.slice(0, index).reduce((total, shape) => total + tf.util.sizeFromShape(shape), 0);
    kernels().copy(values, 0, flat, offset, values.size);
    values.dispose();
  }
}
