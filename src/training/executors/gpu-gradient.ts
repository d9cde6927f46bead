// The gradient of pieces of one size, which is recorded once and then replayed. A piece sends only its cells and labels.
import { joinCells, range } from '../../common/arrays.ts';
import { kernels, MOST_FLOATS, type GpuKernels, type Recording } from '../../compute/kernels.ts';
import { groupTable } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Points } from '../../features/segments.ts';
import { LOSS_SLOTS, type Objective } from '../objective.ts';
import { gatherTargets, type Counts, type Group, type SampleData } from '../pieces.ts';

/** A model's inputs on the device, in blocks of rows that each fit a buffer. */
export type Features = Record<'perStock' | 'perDay', tf.Tensor[]>;

export function uploadFeatures({ perStock, perDay }: SampleData['inputs'], most = MOST_FLOATS): Features {
  const blocksOf = ({ values, width }: Points) => {
    const size = width * Math.floor(most / width);
    return range(0, Math.ceil(values.length / size))
      .map((index) => values.subarray(index * size, (index + 1) * size))
      .map((block) => tf.tensor(block, [block.length / width, width]));
  };
  return { perStock: blocksOf(perStock), perDay: perDay ? blocksOf(perDay) : [] };
}

export class GpuGradient {
  private readonly gpu = kernels() as GpuKernels;
  private readonly inputs;
  private readonly result: tf.Tensor;
  private readonly piece = { seed: 0, groupSizes: [0] };
  private recording?: Recording;

  constructor(
    private readonly objective: Objective,
    private readonly data: SampleData,
    private readonly features: Features,
    /** What a recording fixes. Pieces are padded to `size` samples. */
    readonly fixed: { weights: tf.Tensor; size: number; dropout: number },
  ) {
    const { empty } = this.gpu;
    const { weights, size } = fixed;
    const [cells, days, labels] = range(0, 3).map(() => empty([size], 'int32'));
    const [nextTokens, groups] = [empty([size * data.length], 'int32'), empty([size, 2], 'int32')];
    this.inputs = { cells, days, labels, nextTokens, groups, movementWeight: empty([]), tokenWeight: empty([]) };
    this.result = empty([weights.size + LOSS_SLOTS]);
  }

  /** What `Objective.gradient` gives for these groups. The next call overwrites it. */
  of(groups: Group[], seed: number, counts: Counts): tf.Tensor {
    this.send(groups, counts);
    Object.assign(this.piece, { seed, groupSizes: groups.map((group) => group.length) });
    if (this.objective.replayable) (this.recording ??= this.gpu.record(() => this.compute())).replay();
    else tf.tidy(() => this.compute());
    if (!this.objective.replayable) this.forget();
    return this.result;
  }

  dispose(): void {
    this.forget();
    tf.dispose([this.inputs, this.result]);
  }

  private send(groups: Group[], counts: Counts): void {
    const { gpu, inputs, data } = this;
    const { size } = this.fixed;
    const cells = new Int32Array(size).fill(-1);
    cells.set(joinCells(groups));
    const { labels, nextTokens, groupSizes } = gatherTargets(data, groups, size);
    const dayOf = (cell: number) => Math.floor(cell / data.history.stocks);
    gpu.write(inputs.cells, cells);
    if (data.inputs.perDay) gpu.write(inputs.days, cells.map(dayOf));
    gpu.write(inputs.labels, labels);
    if (nextTokens) gpu.write(inputs.nextTokens, nextTokens);
    gpu.write(inputs.groups, groupTable(groupSizes, size));
    const { movement, tokens } = this.objective.lossWeights(counts);
    gpu.write(inputs.movementWeight, Float32Array.of(movement));
    gpu.write(inputs.tokenWeight, Float32Array.of(tokens));
  }

  private compute(): void {
    const { gpu, inputs, features, result } = this;
    const { weights, size, dropout } = this.fixed;
    const { history, length } = this.data;
    const { perStock, perDay } = this.data.inputs;
    const windows = gpu.empty([size * length, perStock.width + (perDay?.width ?? 0)]);
    const fill = (blocks: tf.Tensor[], ends: tf.Tensor, stride: number, firstColumn: number) =>
      blocks.forEach((block, index) =>
        gpu.gatherWindows(block, ends, windows, { length, stride, firstColumn, firstRow: index * blocks[0].shape[0] }),
      );
    fill(features.perStock, inputs.cells, history.stocks, 0);
    fill(features.perDay, inputs.days, 1, perStock.width);

    const piece = Object.assign(this.piece, inputs, { windows });
    const lossWeights = { movement: inputs.movementWeight, tokens: inputs.tokenWeight };
    gpu.copy(this.objective.gradient(weights, [piece], lossWeights, dropout), 0, result, 0, result.size);
  }

  private forget(): void {
    this.recording?.dispose();
    this.recording = undefined;
  }
}
