import { kernels, take } from '../compute/kernels.ts';
import * as tf from '../compute/tf.ts';
import { countOf, type Points } from './segments.ts';

const BLOCK_FLOATS = 2 ** 22;

/** Points held on the backend, to be matched with one set of centres after another. */
export class NearestSearch {
  private readonly blocks: tf.Tensor[] = [];

  constructor(private readonly points: Points) {
    const { values, width } = points;
    const size = width * Math.floor(BLOCK_FLOATS / width);
    for (let from = 0; from < values.length; from += size) {
      const block = values.slice(from, from + size);
      this.blocks.push(tf.tensor(block, [block.length / width, width]));
    }
  }

  /** Each point's nearest centre: the one with the largest 2x·c − ‖c‖², which is a dense layer. */
  async among(centres: Float32Array): Promise<Int32Array> {
    const { width } = this.points;
    const count = centres.length / width;
    const layer = new Float32Array((width + 1) * count);
    centres.forEach((value, index) => {
      const centre = Math.floor(index / width);
      layer[(index % width) * count + centre] = 2 * value;
      layer[width * count + centre] -= value * value;
    });

    const nearest = new Int32Array(countOf(this.points));
    let done = 0;
    for (const block of this.blocks) {
      const best = tf.tidy(() => {
        const best = kernels().empty([block.shape[0]], 'int32');
        kernels().argMaxLinear(block, tf.tensor(layer, [width + 1, count]), best);
        return best;
      });
      nearest.set(await take<Int32Array>(best), done);
      done += block.shape[0];
    }
    return nearest;
  }

  dispose(): void {
    tf.dispose(this.blocks);
  }
}
