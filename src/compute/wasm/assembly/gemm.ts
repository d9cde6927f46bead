// The dense matrix product, on a 4×8 register tile. A 6×8 tile needs 15 vector registers, and V8 spills it.
import { addScaled, at, firstLanes, madd, roundUp, storeUpTo, transposeBlock } from './simd';

/** A block of A, BLOCK_ROWS × DEPTH, and one 8-column panel of B share the L1 cache. */
const DEPTH = 256;
const BLOCK_ROWS = 16;

export function gemmScratch(n: i32, k: i32): i32 {
  return (min(k, DEPTH) + 4) * (BLOCK_ROWS + roundUp(n, 8)) + 8;
}

/**
 * C = start + A·B, where A[i, p] is at a + i·aRow + p·aCol, and so on. Each operand has one stride of 4 bytes.
 * `start` is 0 for none, a row of biases with startRow = 0, or C itself. Each sum runs in the order of p, so a row's
 * result does not depend on the rows around it.
 */
// prettier-ignore
export function gemm(
  m: i32, n: i32, k: i32,
  a: usize, aRow: usize, aCol: usize,
  b: usize, bRow: usize, bCol: usize,
  c: usize, cRow: usize,
  start: usize, startRow: usize,
  scratch: usize,
): void {
  const packedA = scratch;
  const packedB = at(scratch, (min(k, DEPTH) + 4) * BLOCK_ROWS);
  for (let p = 0; p < k; p += DEPTH) {
    const depth = min(DEPTH, k - p);
    const span = roundUp(depth, 4);
    for (let j = 0; j < n; j += 4) {
      pack(b + p * bRow + j * bCol, bCol, bRow, n - j, depth, at(packedB, (j & ~7) * span + (j & 4)), 32);
    }
    for (let top = 0; top < m; top += BLOCK_ROWS) {
      const bottom = min(top + BLOCK_ROWS, m);
      for (let i = top; i < bottom; i += 4) {
        pack(a + i * aRow + p * aCol, aRow, aCol, m - i, depth, at(packedA, (i - top) * span), 16);
      }
      for (let j = 0; j < n; j += 8) {
        if (n - j <= 4) clearRightHalf(at(packedB, j * span), depth);
        for (let i = top; i < bottom; i += 4) {
          tile(
            depth, at(packedA, (i - top) * span), at(packedB, j * span),
            at(c + i * cRow, j), cRow, start ? at(start + i * startRow, j) : 0, startRow, m - i, n - j,
          );
        }
      }
    }
    start = c;
    startRow = cRow;
  }
}

/** Interleaves four lines of `depth` numbers as vectors `toStep` apart. Missing lines repeat one or hold zeros. */
// @inline
function pack(from: usize, lineStep: usize, depthStep: usize, lines: i32, depth: i32, to: usize, toStep: usize): void {
  if (lineStep == 4) {
    const wanted = firstLanes(lines);
    for (let p = 0; p < depth; p++, from += depthStep, to += toStep) v128.store(to, v128.and(v128.load(from), wanted));
  } else {
    const second = lines > 1 ? lineStep : 0;
    const third = lines > 2 ? 2 * lineStep : 0;
    const fourth = lines > 3 ? 3 * lineStep : 0;
    for (let p = 0; p < depth; p += 4, from += 16, to += 4 * toStep) {
      transposeBlock(from, from + second, from + third, from + fourth, to, toStep);
    }
  }
}

/** Stale numbers there would be discarded, but subnormal ones would slow the tile down. */
function clearRightHalf(panel: usize, depth: i32): void {
  for (let p = 0; p < depth; p++) v128.store(at(panel, 8 * p), f32x4.splat(0), 16);
}

// @inline
// prettier-ignore
function tile(
  depth: i32, a: usize, b: usize, c: usize, cRow: usize, start: usize, startRow: usize, rows: i32, columns: i32,
): void {
  let c00 = f32x4.splat(0), c01 = c00, c10 = c00, c11 = c00, c20 = c00, c21 = c00, c30 = c00, c31 = c00;
  if (start) {
    c00 = v128.load(start); c01 = v128.load(start, 16);
    if (rows > 1) start += startRow;
    c10 = v128.load(start); c11 = v128.load(start, 16);
    if (rows > 2) start += startRow;
    c20 = v128.load(start); c21 = v128.load(start, 16);
    if (rows > 3) start += startRow;
    c30 = v128.load(start); c31 = v128.load(start, 16);
  }
  const end = a + (<usize>depth << 4);
  do {
    const b0 = v128.load(b), b1 = v128.load(b, 16);
    const a0 = v128.load32_splat(a), a1 = v128.load32_splat(a, 4);
    const a2 = v128.load32_splat(a, 8), a3 = v128.load32_splat(a, 12);
    c00 = madd(a0, b0, c00); c01 = madd(a0, b1, c01);
    c10 = madd(a1, b0, c10); c11 = madd(a1, b1, c11);
    c20 = madd(a2, b0, c20); c21 = madd(a2, b1, c21);
    c30 = madd(a3, b0, c30); c31 = madd(a3, b1, c31);
    a += 16; b += 32;
  } while (a != end);

  storeRow(c, c00, c01, columns);
  if (rows > 1) storeRow(c + cRow, c10, c11, columns);
  if (rows > 2) storeRow(c + 2 * cRow, c20, c21, columns);
  if (rows > 3) storeRow(c + 3 * cRow, c30, c31, columns);
}

// @inline
function storeRow(to: usize, left: v128, right: v128, columns: i32): void {
  if (columns >= 8) {
    v128.store(to, left);
    v128.store(to, right, 16);
  } else {
    storeUpTo(to, left, columns);
    storeUpTo(to + 16, right, columns - 4);
  }
}

/** sums[j] = Σ_i x[i, j] */
export function columnSums(x: usize, rows: i32, columns: i32, sums: usize): void {
  memory.fill(sums, 0, (<usize>columns) << 2);
  const step = (<usize>columns) << 2;
  let row = 0;
  for (; row + 4 <= rows; row += 4, x += 4 * step) {
    for (let j = 0; j < columns; j += 4) {
      const upper = f32x4.add(v128.load(at(x, j)), v128.load(at(x + step, j)));
      const lower = f32x4.add(v128.load(at(x + 2 * step, j)), v128.load(at(x + 3 * step, j)));
      storeUpTo(at(sums, j), f32x4.add(v128.load(at(sums, j)), f32x4.add(upper, lower)), columns - j);
    }
  }
  for (; row < rows; row++, x += step) addScaled(sums, x, 1, columns);
}
