// Functions of one number, four at a time, and their gradients.
import { dropoutFactors } from './dropout';
import { at, madd, storeUpTo } from './simd';

/** In the order of FUNCTIONS in compute/kernels.ts. */
const enum Kind {
  Identity,
  Relu,
  Elu,
  Gelu,
  Mish,
  Sigmoid,
  Tanh,
  ClampedExp,
  Reciprocal,
  Rsqrt,
}

// @inline
function clamp(x: v128, low: f32, high: f32): v128 {
  return f32x4.pmin(f32x4.pmax(x, f32x4.splat(low)), f32x4.splat(high));
}

/** 1 − x */
// @inline
export function rest(x: v128): v128 {
  return f32x4.sub(f32x4.splat(1), x);
}

/** eˣ for x within ±87, to 2e−7 near 0. */
// @inline
export function exponential(x: v128): v128 {
  const rounder = f32x4.splat(12583039); // 1.5·2²³ + 127: adding it leaves a biased exponent in the low bits
  const shifted = madd(x, f32x4.splat(1.44269504), rounder);
  const r = madd(f32x4.sub(shifted, rounder), f32x4.splat(-0.69314718), x);
  let y = madd(r, f32x4.splat(0.00828929), f32x4.splat(0.04189782));
  y = madd(r, y, f32x4.splat(0.16667652));
  y = madd(r, y, f32x4.splat(0.49999151));
  y = madd(r, y, f32x4.splat(0.9999997));
  y = madd(r, y, f32x4.splat(1));
  return f32x4.mul(y, i32x4.shl(shifted, 23));
}

// @inline
export function sigmoid(x: v128): v128 {
  return f32x4.div(f32x4.splat(1), f32x4.add(f32x4.splat(1), exponential(clamp(f32x4.neg(x), -30, 30))));
}

// @inline
export function tanh(x: v128): v128 {
  const e = exponential(clamp(f32x4.add(x, x), -30, 30));
  return f32x4.div(f32x4.sub(e, f32x4.splat(1)), f32x4.add(e, f32x4.splat(1)));
}

/** Φ(x), given e^(−x²/2), by formula 7.1.26 of Abramowitz and Stegun. */
// @inline
function normalShare(x: v128, bell: v128): v128 {
  const t = f32x4.div(f32x4.splat(1), madd(f32x4.abs(x), f32x4.splat(0.23164189), f32x4.splat(1)));
  let y = madd(t, f32x4.splat(0.530702715), f32x4.splat(-0.726576014));
  y = madd(t, y, f32x4.splat(0.710706871));
  y = madd(t, y, f32x4.splat(-0.142248368));
  y = madd(t, y, f32x4.splat(0.127414796));
  const tail = f32x4.mul(f32x4.mul(t, y), bell);
  return v128.bitselect(tail, rest(tail), f32x4.lt(x, f32x4.splat(0)));
}

/** above·f(x), or with `slope` above·f′(x). */
// @inline
function evaluate(kind: i32, x: v128, above: v128, slope: bool): v128 {
  const one = f32x4.splat(1);
  const positive = f32x4.gt(x, f32x4.splat(0));
  let y = slope ? one : x;
  if (kind == Kind.Gelu) {
    const bell = exponential(f32x4.pmax(f32x4.mul(f32x4.mul(x, x), f32x4.splat(-0.5)), f32x4.splat(-30)));
    const share = normalShare(x, bell);
    y = slope ? madd(f32x4.mul(x, bell), f32x4.splat(0.39894228), share) : f32x4.mul(x, share);
  } else if (kind == Kind.Relu) {
    y = slope ? v128.and(one, positive) : f32x4.pmax(x, f32x4.splat(0));
  } else if (kind == Kind.Elu) {
    const e = exponential(clamp(x, -30, 0));
    y = v128.bitselect(y, slope ? e : f32x4.sub(e, one), positive);
  } else if (kind == Kind.Mish) {
    const e = exponential(clamp(x, -30, 20));
    const n = f32x4.mul(e, f32x4.add(e, f32x4.splat(2)));
    const t = f32x4.div(n, f32x4.add(n, f32x4.splat(2))); // tanh(ln(1 + eˣ))
    y = slope ? madd(f32x4.mul(x, rest(f32x4.mul(t, t))), f32x4.div(e, f32x4.add(e, one)), t) : f32x4.mul(x, t);
  } else if (kind == Kind.Sigmoid) {
    y = sigmoid(x);
    if (slope) y = f32x4.mul(y, rest(y));
  } else if (kind == Kind.Tanh) {
    y = tanh(x);
    if (slope) y = rest(f32x4.mul(y, y));
  } else if (kind == Kind.ClampedExp) {
    const clamped = clamp(x, -60, 30);
    y = exponential(clamped);
    if (slope) y = v128.and(y, f32x4.eq(x, clamped));
  } else if (kind == Kind.Reciprocal) {
    y = f32x4.div(one, x);
    if (slope) above = f32x4.neg(f32x4.mul(above, y)); // 1/x² alone could overflow
  } else if (kind == Kind.Rsqrt) {
    y = f32x4.div(one, f32x4.sqrt(f32x4.add(x, f32x4.splat(1e-30))));
    if (slope) y = f32x4.mul(f32x4.mul(y, y), f32x4.mul(y, f32x4.splat(-0.5)));
  }
  return f32x4.mul(above, y);
}

/** With dOut = 0, result = Drop(f(x)); otherwise the gradient of x. */
// prettier-ignore
export function pointwise(
  kind: i32, count: i32, seed: i32, threshold: i32, keepScale: f32, x: usize, dOut: usize, result: usize,
): void {
  for (let i = 0; i < count; i += 4) {
    const factor = keepScale != 1 ? dropoutFactors(i, seed, threshold, keepScale) : f32x4.splat(1);
    const value = v128.load(at(x, i));
    const y = dOut
      ? evaluate(kind, value, f32x4.mul(factor, v128.load(at(dOut, i))), true)
      : evaluate(kind, value, factor, false);
    storeUpTo(at(result, i), y, count - i);
  }
}

/** Marks the `count` largest numbers of each row with 1, and the others with 0. The earlier one wins a tie. */
export function markLargest(rows: i32, columns: i32, count: i32, x: usize, marks: usize): void {
  for (let row = 0; row < rows; row++, x = at(x, columns), marks = at(marks, columns)) {
    for (let i = 0; i < columns; i++) {
      const value = load<f32>(at(x, i));
      let ahead = 0;
      for (let j = 0; j < i; j++) ahead += <i32>(load<f32>(at(x, j)) >= value);
      for (let j = i + 1; j < columns; j++) ahead += <i32>(load<f32>(at(x, j)) > value);
      store<f32>(at(marks, i), <f32>(ahead < count));
    }
  }
}
