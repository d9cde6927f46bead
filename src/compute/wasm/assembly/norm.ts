// LN(x + Drop(update)). The gradient recomputes a row's statistics, which costs less than storing them.
import { dropoutFactors } from './dropout';
import { at, madd, roundUp, storeUpTo, sumLanes, upTo } from './simd';

const EPSILON: f32 = 1e-5;

/** Writes the centred sum to `centred` and the dropout factors to `factors`. Returns 1/√(variance + ε). */
// @inline
// prettier-ignore
function centre(
  row: i32, d: i32, seed: i32, threshold: i32, keepScale: f32, x: usize, update: usize, centred: usize, factors: usize,
): v128 {
  let total = f32x4.splat(0);
  for (let j = 0, i = row * d; ; j += 4, i += 4) {
    const factor = keepScale != 1 ? dropoutFactors(i, seed, threshold, keepScale) : f32x4.splat(1);
    const value = upTo(madd(v128.load(at(update, i)), factor, v128.load(at(x, i))), d - j);
    v128.store(at(factors, j), factor);
    v128.store(at(centred, j), value);
    total = f32x4.add(total, value);
    if (j + 4 >= d) break;
  }
  const mean = f32x4.splat(sumLanes(total) / <f32>d);
  let squares = f32x4.splat(0);
  for (let j = 0; ; j += 4) {
    const value = upTo(f32x4.sub(v128.load(at(centred, j)), mean), d - j);
    v128.store(at(centred, j), value);
    squares = madd(value, value, squares);
    if (j + 4 >= d) break;
  }
  return f32x4.splat(1 / sqrt<f32>(sumLanes(squares) / <f32>d + EPSILON));
}

/** `affine` is the gains, then the biases. The scratch holds two rows, each rounded up to a multiple of 4. */
// prettier-ignore
export function addNorm(
  rows: i32, d: i32, seed: i32, threshold: i32, keepScale: f32,
  x: usize, update: usize, affine: usize, out: usize, scratch: usize,
): void {
  for (let row = 0; row < rows; row++) {
    const scale = centre(row, d, seed, threshold, keepScale, x, update, scratch, at(scratch, roundUp(d, 4)));
    for (let j = 0; ; j += 4) {
      const normal = f32x4.mul(v128.load(at(scratch, j)), scale);
      storeUpTo(at(out, row * d + j), madd(normal, v128.load(at(affine, j)), v128.load(at(affine, d + j))), d - j);
      if (j + 4 >= d) break;
    }
  }
}

// prettier-ignore
export function addNormGradient(
  rows: i32, d: i32, seed: i32, threshold: i32, keepScale: f32,
  x: usize, update: usize, affine: usize, dOut: usize, dx: usize, dUpdate: usize, dAffine: usize, scratch: usize,
): void {
  const factors = at(scratch, roundUp(d, 4));
  memory.fill(dAffine, 0, <usize>d << 3);
  for (let row = 0; row < rows; row++) {
    const scale = centre(row, d, seed, threshold, keepScale, x, update, scratch, factors);
    let total = f32x4.splat(0);
    let aligned = f32x4.splat(0);
    for (let j = 0; ; j += 4) {
      const normal = f32x4.mul(v128.load(at(scratch, j)), scale);
      const above = v128.load(at(dOut, row * d + j));
      const dNormal = upTo(f32x4.mul(above, v128.load(at(affine, j))), d - j);
      total = f32x4.add(total, dNormal);
      aligned = madd(dNormal, normal, aligned);
      storeUpTo(at(dAffine, j), madd(above, normal, v128.load(at(dAffine, j))), d - j);
      storeUpTo(at(dAffine, d + j), f32x4.add(above, v128.load(at(dAffine, d + j))), d - j);
      if (j + 4 >= d) break;
    }
    const mean = f32x4.splat(sumLanes(total) / <f32>d);
    const slope = f32x4.mul(f32x4.splat(sumLanes(aligned) / <f32>d), scale);
    for (let j = 0, i = row * d; ; j += 4, i += 4) {
      const dNormal = f32x4.mul(v128.load(at(dOut, i)), v128.load(at(affine, j)));
      const gradient = f32x4.mul(f32x4.sub(dNormal, madd(v128.load(at(scratch, j)), slope, mean)), scale);
      storeUpTo(at(dx, i), gradient, d - j);
      storeUpTo(at(dUpdate, i), f32x4.mul(gradient, v128.load(at(factors, j))), d - j);
      if (j + 4 >= d) break;
    }
  }
}
