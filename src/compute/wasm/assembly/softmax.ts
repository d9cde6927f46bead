import { exponential } from './pointwise';
import { at, firstLanes, maxLanes, storeUpTo, sumLanes, upTo } from './simd';

/** eˣ for x ≤ 0. Below e⁻⁴⁰ it gives 0, which keeps slow subnormal numbers out of the gradients. */
// @inline
function exp(x: v128): v128 {
  return v128.andnot(exponential(x), f32x4.lt(x, f32x4.splat(-40)));
}

/** The largest of `count` numbers, in every lane. */
// @inline
export function largest(x: usize, count: i32): v128 {
  let best = v128.load32_splat(x);
  let other = best;
  let i = 0;
  for (; i + 8 <= count; i += 8) {
    best = f32x4.pmax(best, v128.load(at(x, i)));
    other = f32x4.pmax(other, v128.load(at(x, i), 16));
  }
  for (; i < count; i += 4) best = f32x4.pmax(best, v128.bitselect(v128.load(at(x, i)), best, firstLanes(count - i)));
  return maxLanes(f32x4.pmax(best, other));
}

/** to ← exp(scale·(from − peak)), zero-filled to a multiple of 4. Returns the sum. */
// @inline
export function exponentiate(from: usize, to: usize, count: i32, peak: v128, scale: f32): f32 {
  let total = f32x4.splat(0);
  for (let i = 0; i < count; i += 4) {
    const shifted = f32x4.mul(f32x4.sub(v128.load(at(from, i)), peak), f32x4.splat(scale));
    const value = upTo(exp(shifted), count - i);
    v128.store(at(to, i), value);
    total = f32x4.add(total, value);
  }
  return sumLanes(total);
}

/** The scratch holds one row, rounded up to a multiple of 4. */
// prettier-ignore
export function crossEntropy(
  rows: i32, classes: i32, weight: f32, logits: usize, labels: usize, losses: usize, gradient: usize, scratch: usize,
): void {
  for (let row = 0; row < rows; row++) {
    const from = at(logits, row * classes);
    const to = at(gradient, row * classes);
    const label = load<i32>(at(labels, row));
    if (label < 0) {
      store<f32>(at(losses, row), 0);
      memory.fill(to, 0, <usize>classes << 2);
      continue;
    }
    const peak = largest(from, classes);
    const total = exponentiate(from, scratch, classes, peak, 1);
    const factor = f32x4.splat(weight / total);
    for (let j = 0; j < classes; j += 4) storeUpTo(at(to, j), f32x4.mul(v128.load(at(scratch, j)), factor), classes - j);
    store<f32>(at(to, label), load<f32>(at(to, label)) - weight);
    store<f32>(at(losses, row), weight * (log(total) + (f32x4.extract_lane(peak, 0) - load<f32>(at(from, label)))));
  }
}

/** ln x for x ≥ 1, by the series of atanh. The library's version needs a table, and so static data. */
function log(x: f32): f32 {
  const exponent = (reinterpret<i32>(x) - 0x3f3504f3) >> 23; // leaves a mantissa between √½ and √2
  const mantissa = reinterpret<f32>(reinterpret<i32>(x) - (exponent << 23));
  const s = (mantissa - 1) / (mantissa + 1);
  const s2 = s * s;
  const series = s * (((s2 * (2.0 / 7) + 0.4) * s2 + 2.0 / 3) * s2 + 2);
  return <f32>exponent * 0.69314718 + series + (x - x); // x − x passes NaN on
}
