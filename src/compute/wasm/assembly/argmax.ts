import { gemm, gemmScratch } from './gemm';
import { at, roundUp } from './simd';
import { largest } from './softmax';

const BLOCK = 128;

export function argMaxScratch(inputs: i32, outputs: i32): i32 {
  return BLOCK * roundUp(outputs, 4) + gemmScratch(outputs, inputs);
}

/** best[i] = the first column in which row i of x·W + b is largest. Scores exist for one block of rows at a time. */
// prettier-ignore
export function argMaxLinear(
  rows: i32, inputs: i32, outputs: i32, x: usize, affine: usize, best: usize, scratch: usize,
): void {
  const line = <usize>roundUp(outputs, 4) << 2;
  const bias = at(affine, inputs * outputs);
  for (let top = 0; top < rows; top += BLOCK) {
    const m = min(BLOCK, rows - top);
    const from = at(x, top * inputs);
    gemm(m, outputs, inputs, from, inputs << 2, 4, affine, outputs << 2, 4, scratch, line, bias, 0, scratch + BLOCK * line);
    for (let i = 0; i < m; i++) {
      const scores = scratch + i * line;
      const peak = largest(scores, outputs);
      let column = 0;
      for (let j = 0; j < outputs; j += 4) {
        const hits = i32x4.bitmask(f32x4.eq(v128.load(at(scores, j)), peak));
        if (hits) {
          column = j + ctz(hits);
          break;
        }
      }
      store<i32>(at(best, top + i), column);
    }
  }
}
