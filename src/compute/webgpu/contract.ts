// A thread for each number of the result. A deep sum, such as one over a batch, is cut into slices.
import type { Loop } from '../kernels.ts';
import type * as tf from '../tf.ts';
import type { Launcher } from './launcher.ts';
import { sumSlices } from './vector.ts';
import { unroll } from './wgsl.ts';

const SLICE_DEPTH = 512;
const MAX_SLICE_FLOATS = 2 ** 22;
const ONCE: Loop = { count: 1, a: 0, b: 0, out: 0 };

export function contract(gpu: Launcher, a: tf.Tensor, b: tf.Tensor, out: tf.Tensor, loops: Loop[]): void {
  const kept = loops.filter((loop) => loop.out).sort((x, y) => x.out - y.out);
  const [longest = ONCE, ...others] = loops.filter((loop) => !loop.out).sort((x, y) => y.count - x.count);
  const depth = others.reduce((total, loop) => total * loop.count, longest.count);
  const wanted = Math.min(Math.ceil(depth / SLICE_DEPTH), Math.ceil(MAX_SLICE_FLOATS / out.size));
  const span = Math.ceil(longest.count / wanted);
  const slices = Math.ceil(longest.count / span);
  const target = slices > 1 ? gpu.empty([slices, out.size]) : out;

  const integers: Record<string, number> = { threads: target.size, span };
  [...kept, longest, ...others].forEach(({ count, a, b }, i) =>
    Object.assign(integers, { [`count${i}`]: count, [`a${i}`]: a, [`b${i}`]: b }),
  );
  const variant = { kept: kept.length, nested: others.length };
  gpu.run({ shader, variant, threads: target.size, reads: { a, b }, writes: { out: target }, integers });
  if (slices > 1) sumSlices(gpu, target, out);
}

function shader({ kept, nested }: { kept: number; nested: number }): string {
  const open = (i: number, from: string, to: string) => /* wgsl */ `
    for (var i${i} = ${from}; i${i} < ${to}; i${i}++) {
      let place${i + 1} = place${i} + i${i} * vec2u(u.a${i}, u.b${i});`;
  const last = `place${kept + nested + 1}`;
  return /* wgsl */ `
    fn run(group: u32, lane: u32) {
      let id = threadOf(group, lane);
      if (id >= u.threads) { return; }
      var rest = id;
      let place0 = vec2u();
      ${unroll(kept, (i) => `let place${i + 1} = place${i} + rest % u.count${i} * vec2u(u.a${i}, u.b${i}); rest /= u.count${i};`)}
      var sum = 0.0;
      ${open(kept, 'rest * u.span', `min((rest + 1) * u.span, u.count${kept})`)}
      ${unroll(nested, (i) => open(kept + 1 + i, '0u', `u.count${kept + 1 + i}`))}
      sum += a[${last}.x] * b[${last}.y];
      ${'}'.repeat(nested + 1)}
      out[id] = sum;
    }`;
}
