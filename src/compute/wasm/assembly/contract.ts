// out ← out + a·b over a nest of loops. A loop is four i32: its count, then its steps in bytes through a, b and out.
import { gemm } from './gemm';
import { madd, storeUpTo, sumLanes, upTo } from './simd';

const LOOP = 16;

// @inline
function step(loop: usize, operand: i32): usize {
  return <usize>load<i32>(loop + 4 * operand, 4);
}

/** After the `outer` loops come the m, n and k of a matrix product if it has a scratch, and otherwise one loop. */
export function contract(outer: i32, loops: usize, a: usize, b: usize, out: usize, scratch: usize): void {
  if (outer == 0) {
    if (scratch) matrices(loops, a, b, out, scratch);
    else line(loops, a, b, out);
    return;
  }
  for (let left = load<i32>(loops); left > 0; left--) {
    if (outer == 1 && !scratch) line(loops + LOOP, a, b, out);
    else contract(outer - 1, loops + LOOP, a, b, out, scratch);
    a += step(loops, 0);
    b += step(loops, 1);
    out += step(loops, 2);
  }
}

// prettier-ignore
function matrices(m: usize, a: usize, b: usize, out: usize, scratch: usize): void {
  const n = m + LOOP, k = n + LOOP;
  gemm(
    load<i32>(m), load<i32>(n), load<i32>(k),
    a, step(m, 0), step(k, 0), b, step(k, 1), step(n, 1), out, step(m, 2), out, step(m, 2), scratch,
  );
}

// @inline
function line(loop: usize, a: usize, b: usize, out: usize): void {
  const aStep = step(loop, 0);
  const bStep = step(loop, 1);
  const outStep = step(loop, 2);
  let left = load<i32>(loop);
  if ((aStep | bStep | outStep) > 4) {
    for (; left > 0; left--, a += aStep, b += bStep, out += outStep) {
      store<f32>(out, load<f32>(out) + load<f32>(a) * load<f32>(b));
    }
    return;
  }
  let total = f32x4.splat(0);
  for (; left > 0; left -= 4, a += 4 * aStep, b += 4 * bStep, out += 4 * outStep) {
    const x = aStep ? v128.load(a) : v128.load32_splat(a);
    const y = bStep ? v128.load(b) : v128.load32_splat(b);
    if (outStep) storeUpTo(out, madd(x, y, v128.load(out)), left);
    else total = f32x4.add(total, upTo(f32x4.mul(x, y), left));
  }
  if (!outStep) store<f32>(out, load<f32>(out) + sumLanes(total));
}
