import { at, storeUpTo } from './simd';

/** The dropout factors, 0 or 1/(1 − rate), of elements index..index+3. The hash is specified in compute/dropout.ts. */
// @inline
export function dropoutFactors(index: i32, seed: i32, threshold: i32, scale: f32): v128 {
  const golden = <i32>0x9e3779b1;
  let x = i32x4.add(i32x4.splat(index * golden + seed), i32x4(0, golden, 2 * golden, 3 * golden));
  x = i32x4.mul(v128.xor(x, i32x4.shr_u(x, 16)), i32x4.splat(0x21f0aaad));
  x = i32x4.mul(v128.xor(x, i32x4.shr_u(x, 15)), i32x4.splat(0x735a2d97));
  return v128.andnot(f32x4.splat(scale), i32x4.gt_s(i32x4.splat(threshold), x));
}

/** x ← Drop(ReLU(x)) over elements `from` up to `to`. */
export function reluDropout(x: usize, from: i32, to: i32, seed: i32, threshold: i32, scale: f32): void {
  for (let i = from; i < to; i += 4) {
    let value = f32x4.pmax(v128.load(at(x, i)), f32x4.splat(0));
    if (scale != 1) value = f32x4.mul(value, dropoutFactors(i, seed, threshold, scale));
    storeUpTo(at(x, i), value, to - i);
  }
}

/** x ← scale·x where the gate is not zero, and 0 elsewhere: the gradient of `reluDropout`, given its output. */
export function applyGate(x: usize, gate: usize, count: i32, scale: f32): void {
  for (let i = 0; i < count; i += 4) {
    const closed = f32x4.eq(v128.load(at(gate, i)), f32x4.splat(0));
    storeUpTo(at(x, i), v128.andnot(f32x4.mul(v128.load(at(x, i)), f32x4.splat(scale)), closed), count - i);
  }
}
