import { at, dot, madd, storeUpTo } from './simd';

/** Clips the gradient, adds the decay, then takes one Adam step in place. `rates` may be 0 for none. */
// prettier-ignore
export function adam(
  count: i32, maxNorm: f32, maxEntry: f32, decay: f32, beta1: f32, beta2: f32, rate: f32, epsilon: f32,
  gradient: usize, weights: usize, first: usize, second: usize, rates: usize,
): void {
  let squares: f64 = 0;
  for (let i = 0; i < count; i += 1024) squares += dot(at(gradient, i), at(gradient, i), min(1024, count - i));
  const clip = f32x4.pmin(f32x4.splat(maxNorm / (<f32>sqrt(squares) + 1e-6)), f32x4.splat(1));

  for (let i = 0; ; i += 4) {
    const scaled = f32x4.mul(v128.load(at(gradient, i)), clip);
    const clipped = f32x4.pmin(f32x4.pmax(scaled, f32x4.splat(-maxEntry)), f32x4.splat(maxEntry));
    const g = madd(v128.load(at(weights, i)), f32x4.splat(decay), clipped);
    const m = flush(madd(f32x4.sub(v128.load(at(first, i)), g), f32x4.splat(beta1), g));
    const g2 = f32x4.mul(g, g);
    const v = flush(madd(g2, f32x4.splat(1 - beta2), f32x4.mul(v128.load(at(second, i)), f32x4.splat(beta2))));
    let step = f32x4.div(m, f32x4.add(f32x4.sqrt(v), f32x4.splat(epsilon)));
    if (rates) step = f32x4.mul(step, v128.load(at(rates, i)));
    storeUpTo(at(first, i), m, count - i);
    storeUpTo(at(second, i), v, count - i);
    storeUpTo(at(weights, i), madd(step, f32x4.splat(-rate), v128.load(at(weights, i))), count - i);
    if (i + 4 >= count) break;
  }
}

/** The moments of a dead unit decay toward subnormal numbers, which some processors handle very slowly. */
function flush(x: v128): v128 {
  return v128.andnot(x, f32x4.lt(f32x4.abs(x), f32x4.splat(1e-30)));
}
