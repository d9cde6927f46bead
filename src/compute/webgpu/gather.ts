import type { Windows } from '../kernels.ts';
import type * as tf from '../tf.ts';
import type { Launcher } from './launcher.ts';

export function gatherWindows(gpu: Launcher, table: tf.Tensor, ends: tf.Tensor, out: tf.Tensor, spec: Windows): void {
  const [rows, width] = table.shape;
  const threads = out.shape[0] * width;
  const { length, stride, firstRow, firstColumn } = spec;
  const integers = { length, stride, firstRow, firstColumn, threads, rows, width, columns: out.shape[1]! };
  gpu.run({ shader, variant: null, threads, reads: { table, ends }, writes: { out }, integers });
}

const shader = () => /* wgsl */ `
  fn run(group: u32, lane: u32) {
    let id = threadOf(group, lane);
    if (id >= u.threads) { return; }
    let row = id / u.width;
    let place = row * u.columns + u.firstColumn + id % u.width;
    let source = ends[row / u.length] - i32((u.length - 1 - row % u.length) * u.stride);
    if (source < 0) {
      out[place] = 0;
    } else if (u32(source) >= u.firstRow && u32(source) < u.firstRow + u.rows) {
      out[place] = table[(u32(source) - u.firstRow) * u.width + id % u.width];
    }
  }`;
