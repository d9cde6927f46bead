import { fromBase64 } from '@exodus/bytes/base64.js';
import { plain } from './assembly/index.ts?assemblyscript';

export const BINS = 256;
export const MISSING_BIN = BINS - 1;
/** The columns whose bins lie side by side. */
export const STRIP = 4;

const PAGE_BYTES = 2 ** 16;

type Kernels = Record<'histograms' | 'partition', (...args: number[]) => number>;

/** The samples that trees are grown on, in a WebAssembly memory of their own, so that any backend may be current. */
export class BinnedSamples {
  /** [strips, count, 4] */
  readonly bins: Uint8Array;
  readonly labels: Uint8Array;
  /** Of a label of 1, by the trees so far. */
  readonly odds: Float64Array;
  /** The samples' numbers. A leaf is a range of these. */
  readonly rows: Int32Array;
  private readonly sums: Float64Array;
  private readonly scratch: number;

  private constructor(
    private readonly kernels: Kernels,
    { buffer }: WebAssembly.Memory,
    readonly count: number,
    private readonly strips: number,
  ) {
    const end = (array: ArrayBufferView) => array.byteOffset + array.byteLength;
    this.sums = new Float64Array(buffer, 0, strips * STRIP * BINS * 2);
    this.scratch = end(this.sums);
    this.odds = new Float64Array(buffer, this.scratch + 16 * count, count);
    this.rows = new Int32Array(buffer, end(this.odds), count);
    this.bins = new Uint8Array(buffer, end(this.rows), strips * STRIP * count);
    this.labels = new Uint8Array(buffer, end(this.bins), count);
  }

  static async allocate(count: number, columns: number): Promise<BinnedSamples> {
    const strips = Math.ceil(columns / STRIP);
    const bytes = strips * STRIP * (BINS * 16 + count) + (16 + 8 + 4 + 1) * count;
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    const { instance } = await WebAssembly.instantiate(Uint8Array.from(fromBase64(plain)), { env: { memory } });
    return new BinnedSamples(instance.exports as Kernels, memory, count, strips);
  }

  /** The index in `bins` of the first sample's bin in a column. The next sample's is STRIP further on. */
  startOf(column: number): number {
    return (column - (column % STRIP)) * this.count + (column % STRIP);
  }

  /** The sums of gradients and hessians over a range of `rows`, [columns, BINS, 2]. Valid until the next call. */
  histograms(from: number, to: number): Float64Array {
    const { bins, count, strips, rows, odds, labels, scratch, sums } = this;
    const range = [rows.byteOffset + 4 * from, to - from];
    this.kernels.histograms(bins.byteOffset, count, strips, ...range, odds.byteOffset, labels.byteOffset, scratch, 0);
    return sums;
  }

  /** Splits a range of `rows` in two, and returns where the right side begins. */
  partition(from: number, to: number, column: number, lastBin: number, missingLeft: number): number {
    const [bins, rows] = [this.bins.byteOffset + this.startOf(column), this.rows.byteOffset + 4 * from];
    return from + this.kernels.partition(bins, rows, to - from, lastBin, missingLeft, this.scratch);
  }
}
