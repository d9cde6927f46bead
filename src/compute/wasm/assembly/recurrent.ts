// A layer of LSTM or GRU cells, a step at a time for all sequences. `part` is the bytes in a row of states. A row of the
// trace holds i, f, g, o and c for an LSTM, and ρ, z, Uₙh + b′ₙ and n for a GRU.
import { gemm } from './gemm';
import { rest, sigmoid, tanh } from './pointwise';
import { madd } from './simd';

// @inline
function both(a: usize, b: usize, offset: usize): v128 {
  return f32x4.add(v128.load(a + offset), v128.load(b + offset));
}

// @inline
function times(a: v128, b: v128, c: v128): v128 {
  return f32x4.mul(f32x4.mul(a, b), c);
}

// prettier-ignore
export function recurrent(
  lstm: bool, sequences: i32, length: i32, size: i32,
  projected: usize, affine: usize, trace: usize, previous: usize, out: usize, scratch: usize,
): void {
  const gates = lstm ? 4 : 3;
  const part = <usize>size << 2, wide = gates * part, traced = wide + part;
  for (let row = 0; row < sequences * length; row += length) memory.fill(previous + row * part, 0, part);
  for (let step = 0; step < length; step++) {
    gemm(
      sequences, gates * size, size, previous + step * part, length * part, 4, affine, wide, 4,
      trace + step * traced, length * traced, affine + size * wide, 0, scratch,
    );
    for (let row = step; row < sequences * length; row += length) {
      for (let j: usize = 0; j < part; j += 16) {
        const x = projected + row * wide + j, t = trace + row * traced + j, state = row * part + j;
        const first = sigmoid(both(x, t, 0)), second = sigmoid(both(x, t, part));
        v128.store(t, first);
        v128.store(t + part, second);
        let h: v128;
        if (lstm) {
          const g = tanh(both(x, t, 2 * part)), o = sigmoid(both(x, t, 3 * part));
          const c = madd(second, step ? v128.load(t - part) : f32x4.splat(0), f32x4.mul(first, g));
          v128.store(t + 2 * part, g);
          v128.store(t + 3 * part, o);
          v128.store(t + 4 * part, c);
          h = f32x4.mul(o, tanh(c));
        } else {
          const n = tanh(madd(first, v128.load(t + 2 * part), v128.load(x + 2 * part)));
          v128.store(t + 3 * part, n);
          h = madd(second, f32x4.sub(v128.load(previous + state), n), n);
        }
        v128.store(out + state, h);
        if (step + 1 < length) v128.store(previous + state + part, h);
      }
    }
  }
}

/** The scratch begins with two rows of states for each sequence: what flows back through U, and what goes round it. */
// prettier-ignore
export function recurrentGradient(
  lstm: bool, sequences: i32, length: i32, size: i32,
  affine: usize, trace: usize, previous: usize, dOut: usize, dProjected: usize, dRecurrent: usize, scratch: usize,
): void {
  const gates = lstm ? 4 : 3;
  const part = <usize>size << 2, wide = gates * part, traced = wide + part, carried = sequences * part;
  memory.fill(scratch, 0, 2 * carried);
  for (let step = length - 1; step >= 0; step--) {
    for (let row = step, through = scratch; row < sequences * length; row += length) {
      for (let j: usize = 0; j < part; j += 16, through += 16) {
        const t = trace + row * traced + j, state = row * part + j, round = through + carried;
        const dx = dProjected + row * wide + j, dU = dRecurrent + row * wide + j;
        const first = v128.load(t), second = v128.load(t + part);
        const third = v128.load(t + 2 * part), fourth = v128.load(t + 3 * part);
        let dh = both(dOut + state, through, 0);
        if (lstm) {
          const squashed = tanh(v128.load(t + 4 * part));
          const dc = madd(f32x4.mul(dh, fourth), rest(f32x4.mul(squashed, squashed)), v128.load(round));
          const kept = f32x4.mul(dc, second), written = f32x4.mul(dc, first);
          v128.store(dx, times(written, third, rest(first)));
          v128.store(dx + part, step ? times(kept, v128.load(t - part), rest(second)) : f32x4.splat(0));
          v128.store(dx + 2 * part, f32x4.mul(written, rest(f32x4.mul(third, third))));
          v128.store(dx + 3 * part, times(f32x4.mul(dh, squashed), fourth, rest(fourth)));
          v128.store(round, kept);
        } else {
          dh = f32x4.add(dh, v128.load(round));
          const kept = f32x4.mul(dh, second);
          const dn = times(dh, rest(second), rest(f32x4.mul(fourth, fourth))), gated = f32x4.mul(dn, first);
          const dReset = times(gated, third, rest(first));
          const dUpdate = times(kept, f32x4.sub(v128.load(previous + state), fourth), rest(second));
          v128.store(dx, dReset); v128.store(dx + part, dUpdate); v128.store(dx + 2 * part, dn);
          v128.store(dU, dReset); v128.store(dU + part, dUpdate); v128.store(dU + 2 * part, gated);
          v128.store(round, kept);
        }
      }
    }
    if (step == 0) break;
    gemm(
      sequences, size, gates * size, dRecurrent + step * wide, length * wide, 4, affine, 4, wide,
      scratch, part, 0, 0, scratch + 2 * carried,
    );
  }
}
