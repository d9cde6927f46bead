// Attention within groups of rows, a block of queries at a time. The weights are recomputed for the gradient, so
// memory is linear in the size of a group.
import { dropoutFactors } from './dropout';
import { gemm, gemmScratch } from './gemm';
import { at, madd, roundUp, sumLanes, upTo } from './simd';
import { exponentiate, largest } from './softmax';

const BLOCK = 64;
const DROPOUT_STRIDE = 8192;

export function attentionScratch(longest: i32, size: i32): i32 {
  return 2 * BLOCK * roundUp(longest, 8) + gemmScratch(max(longest, size), max(longest, size));
}

/**
 * qkv is [rows, 3·heads·size]. With dOut = 0, writes the output to `result`; otherwise writes the gradient of qkv.
 * Groups have `longest` rows each, or as `groups` says if that is not 0.
 */
// prettier-ignore
export function attention(
  rows: i32, heads: i32, size: i32, longest: i32, causal: bool, scale: f32, seed: i32, threshold: i32, keepScale: f32,
  qkv: usize, groups: usize, dOut: usize, result: usize, scratch: usize,
): void {
  const width = <usize>(heads * size) << 2;
  const step = 3 * width;
  const weights = scratch;
  const dWeights = at(weights, BLOCK * roundUp(longest, 8));
  const work = at(dWeights, BLOCK * roundUp(longest, 8));

  for (let first = 0; first < rows; ) {
    const n = groups ? load<i32>(at(groups, 2 * first + 1)) - first : longest;
    const padded = roundUp(n, 8);
    const line = <usize>padded << 2;
    for (let head = 0; head < heads; head++) {
      const keys = at(first * step + width, head * size);
      const values = keys + width;
      for (let top = 0; top < n; top += BLOCK) {
        const m = min(BLOCK, n - top);
        const queries = at((first + top) * step, head * size);
        const outputs = at((first + top) * width, head * size);

        gemm(m, n, size, qkv + queries, step, 4, qkv + keys, 4, step, weights, line, 0, 0, work);
        if (dOut) gemm(m, n, size, dOut + outputs, width, 4, qkv + values, 4, step, dWeights, line, 0, 0, work);
        for (let i = 0; i < m; i++) {
          const index = ((first + top + i) * heads + head) * DROPOUT_STRIDE;
          const seen = causal ? top + i + 1 : n;
          softmaxRow(weights + i * line, dOut ? dWeights + i * line : 0, seen, n, scale, index, seed, threshold, keepScale);
        }
        if (!dOut) {
          gemm(m, size, n, weights, line, 4, qkv + values, step, 4, result + outputs, width, 0, 0, work);
          continue;
        }
        const dKeys = result + keys;
        const dValues = result + values;
        gemm(m, size, n, dWeights, line, 4, qkv + keys, step, 4, result + queries, step, 0, 0, work);
        gemm(n, size, m, dWeights, 4, line, qkv + queries, step, 4, dKeys, step, top ? dKeys : 0, step, work);
        gemm(n, size, m, weights, 4, line, dOut + outputs, width, 4, dValues, step, top ? dValues : 0, step, work);
      }
    }
    first += n;
  }
}

/** Turns the first `seen` of n scores into dropped weights, and their gradient, if given, into that of the scores. */
// prettier-ignore
function softmaxRow(
  row: usize, dRow: usize, seen: i32, n: i32, scale: f32, index: i32, seed: i32, threshold: i32, keepScale: f32,
): void {
  const share = f32x4.splat(1 / exponentiate(row, row, seen, largest(row, seen), scale));
  let expected = f32x4.splat(0);
  if (dRow) {
    for (let j = 0; j < seen; j += 4) {
      let gradient = upTo(v128.load(at(dRow, j)), seen - j);
      if (keepScale != 1) gradient = f32x4.mul(gradient, dropoutFactors(index + j, seed, threshold, keepScale));
      v128.store(at(dRow, j), gradient);
      expected = madd(gradient, v128.load(at(row, j)), expected);
    }
    expected = f32x4.mul(f32x4.splat(sumLanes(expected)), share);
  }
  let j = 0;
  for (; j < seen; j += 4) {
    let weight = f32x4.mul(v128.load(at(row, j)), share);
    if (dRow) {
      const gradient = f32x4.sub(v128.load(at(dRow, j)), expected);
      v128.store(at(dRow, j), f32x4.mul(f32x4.mul(weight, f32x4.splat(scale)), gradient));
    }
    if (keepScale != 1) weight = f32x4.mul(weight, dropoutFactors(index + j, seed, threshold, keepScale));
    v128.store(at(row, j), weight);
  }
  for (; j < n; j += 4) {
    v128.store(at(row, j), f32x4.splat(0));
    if (dRow) v128.store(at(dRow, j), f32x4.splat(0));
  }
}
