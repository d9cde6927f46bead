// Products that skip the zeros which ReLU leaves. The non-zeros of 64 neighbouring entries are one bit mask, and the
// dense side is taken 32 columns (8 registers) at a time, so it must be a multiple of 32 wide.
import { at, madd, sumLanes, transposeBlock } from './simd';

/** Bit p is set where x[p] is not zero, for p < count. */
// @inline
function rowMask(x: usize, count: i32): u64 {
  const zero = f32x4.splat(0);
  let zeros: u64 = 0;
  for (let p = 0; p < min(count, 64); p += 16, x += 64) {
    const low = i16x8.narrow_i32x4_s(f32x4.eq(v128.load(x), zero), f32x4.eq(v128.load(x, 16), zero));
    const high = i16x8.narrow_i32x4_s(f32x4.eq(v128.load(x, 32), zero), f32x4.eq(v128.load(x, 48), zero));
    zeros |= (<u64>i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) << p;
  }
  return count < 64 ? ~zeros & (((<u64>1) << count) - 1) : ~zeros;
}

/** c[0..n] = start[0..n] + Σ a[p]·B[p, 0..n] over the p in the mask. */
// @inline
// prettier-ignore
function addRows(mask: u64, a: usize, b: usize, n: i32, start: usize, c: usize): void {
  const bRow = <usize>n << 2;
  for (const end = c + bRow; c < end; b += 128, start += 128, c += 128) {
    let c0 = v128.load(start), c1 = v128.load(start, 16), c2 = v128.load(start, 32), c3 = v128.load(start, 48);
    let c4 = v128.load(start, 64), c5 = v128.load(start, 80), c6 = v128.load(start, 96), c7 = v128.load(start, 112);
    for (let left = mask; left; left &= left - 1) {
      const p = <i32>ctz(left);
      const x = v128.load32_splat(at(a, p));
      const row = b + p * bRow;
      c0 = madd(x, v128.load(row), c0); c1 = madd(x, v128.load(row, 16), c1);
      c2 = madd(x, v128.load(row, 32), c2); c3 = madd(x, v128.load(row, 48), c3);
      c4 = madd(x, v128.load(row, 64), c4); c5 = madd(x, v128.load(row, 80), c5);
      c6 = madd(x, v128.load(row, 96), c6); c7 = madd(x, v128.load(row, 112), c7);
    }
    v128.store(c, c0); v128.store(c, c1, 16); v128.store(c, c2, 32); v128.store(c, c3, 48);
    v128.store(c, c4, 64); v128.store(c, c5, 80); v128.store(c, c6, 96); v128.store(c, c7, 112);
  }
}

/** C[m, n] = bias + A[m, k]·B[k, n] for a sparse A. */
export function sparseProduct(m: i32, n: i32, k: i32, a: usize, b: usize, bias: usize, c: usize): void {
  for (let top = 0; top < m; top += 64) {
    for (let p = 0; p < k; p += 64) {
      for (let i = top; i < min(top + 64, m); i++) {
        const from = at(a, i * k + p);
        const to = at(c, i * n);
        addRows(rowMask(from, k - p), from, at(b, p * n), n, p ? to : bias, to);
      }
    }
  }
}

/** C[m, n] = Aᵀ·B for a sparse A[k, m], m a multiple of 4. The scratch holds 4 × 64 numbers. */
export function sparseTransposedProduct(m: i32, n: i32, k: i32, a: usize, b: usize, c: usize, scratch: usize): void {
  memory.fill(c, 0, (<usize>(m * n)) << 2);
  for (let p = 0; p < k; p += 64) {
    const last = min(64, k - p) - 1;
    for (let i = 0; i < m; i += 4) {
      const column = at(a, p * m + i);
      for (let q = 0; q <= last; q += 4) {
        const row1 = at(column, min(q + 1, last) * m);
        const row2 = at(column, min(q + 2, last) * m);
        const row3 = at(column, min(q + 3, last) * m);
        transposeBlock(at(column, q * m), row1, row2, row3, at(scratch, q), 256);
      }
      for (let line = 0; line < 4; line++) {
        const from = at(scratch, 64 * line);
        const to = at(c, (i + line) * n);
        addRows(rowMask(from, last + 1), from, at(b, p * n), n, to, to);
      }
    }
  }
}

/** C[m, n] = scale · A[m, k]·Bᵀ where gate[m, n] is not zero, and 0 elsewhere. */
// prettier-ignore
export function gatedProduct(m: i32, n: i32, k: i32, a: usize, b: usize, gate: usize, scale: f32, c: usize): void {
  const bRow = <usize>k << 2;
  for (let top = 0; top < m; top += 64) {
    const bottom = min(top + 64, m);
    memory.fill(at(c, top * n), 0, <usize>((bottom - top) * n) << 2);
    for (let j = 0; j < n; j += 64) {
      for (let i = top; i < bottom; i++) {
        const mask = rowMask(at(gate, i * n + j), n - j);
        const to = at(c, i * n + j);
        for (let p = 0; p < k; p += 32) {
          const from = at(a, i * k + p), block = at(b, j * k + p), factor = f32x4.splat(scale);
          const a0 = f32x4.mul(factor, v128.load(from)), a1 = f32x4.mul(factor, v128.load(from, 16));
          const a2 = f32x4.mul(factor, v128.load(from, 32)), a3 = f32x4.mul(factor, v128.load(from, 48));
          const a4 = f32x4.mul(factor, v128.load(from, 64)), a5 = f32x4.mul(factor, v128.load(from, 80));
          const a6 = f32x4.mul(factor, v128.load(from, 96)), a7 = f32x4.mul(factor, v128.load(from, 112));
          for (let left = mask; left; left &= left - 1) {
            const q = <i32>ctz(left);
            const row = block + q * bRow;
            let even = madd(a2, v128.load(row, 32), f32x4.mul(a0, v128.load(row)));
            let odd = madd(a3, v128.load(row, 48), f32x4.mul(a1, v128.load(row, 16)));
            even = madd(a6, v128.load(row, 96), madd(a4, v128.load(row, 64), even));
            odd = madd(a7, v128.load(row, 112), madd(a5, v128.load(row, 80), odd));
            store<f32>(at(to, q), load<f32>(at(to, q)) + sumLanes(f32x4.add(even, odd)));
          }
        }
      }
    }
  }
}

/** to[n, m] = from[m, n]ᵀ, both sides multiples of 4. */
export function transpose(m: i32, n: i32, from: usize, to: usize): void {
  const step = (<usize>n) << 2;
  for (let j = 0; j < n; j += 4) {
    for (let i = 0; i < m; i += 4) {
      const row = at(from, i * n + j);
      transposeBlock(row, row + step, row + 2 * step, row + 3 * step, at(to, j * m + i), (<usize>m) << 2);
    }
  }
}
