// Kernels over flat vectors: sums and the optimiser.
import type { AdamStep } from '../kernels.ts';
import type * as tf from '../tf.ts';
import { WORKGROUP, type Launcher } from './launcher.ts';
import { lanesShader } from './wgsl.ts';

/** A result smaller than this has too few numbers to keep a GPU busy with a thread each, so long sums take more. */
const FEW_SUMS = 1024;

/** out = the sum of the rows of `slices`, in a fixed order, and disposes of them. It stands in for float atomics. */
export function sumSlices(gpu: Launcher, slices: tf.Tensor, out: tf.Tensor): void {
  const integers = { size: out.size, count: slices.shape[0] };
  const lanes = out.size < FEW_SUMS && integers.count > 64 ? 16 : 1;
  gpu.run({
    shader: sumShader,
    variant: lanes,
    threads: out.size * lanes,
    reads: { slices },
    writes: { out },
    integers,
  });
  slices.dispose();
}

const sumShader = (lanes: number) => /* wgsl */ `
  ${lanesShader(lanes)}

  fn run(group: u32, lane: u32) {
    let i = threadOf(group, lane) / LANES;
    var sum = 0.0;
    for (var slice = lane % LANES; slice < u.count && i < u.size; slice += LANES) { sum += slices[slice * u.size + i]; }
    sum = rowSum(lane, sum);
    if (i < u.size && lane % LANES == 0) { out[i] = sum; }
  }`;

export function accumulate(gpu: Launcher, total: tf.Tensor, x: tf.Tensor, scale = 1): void {
  const integers = { size: x.size };
  gpu.run({
    shader: accumulateShader,
    variant: null,
    threads: x.size,
    reads: { x },
    writes: { total },
    integers,
    floats: { scale },
  });
}

const accumulateShader = () => /* wgsl */ `
  fn run(group: u32, lane: u32) {
    let i = threadOf(group, lane);
    if (i < u.size) { total[i] += u.scale * x[i]; }
  }`;

const NORM_PARTS = 32;

export function adam(
  gpu: Launcher,
  gradient: tf.Tensor,
  state: Record<string, tf.Tensor>,
  step: AdamStep,
  rates?: tf.Tensor,
): void {
  const squares = gpu.empty([NORM_PARTS]);
  const integers = { size: state.weights.size };
  const common = { variant: null, integers };
  gpu.run({ ...common, shader: normShader, threads: NORM_PARTS * WORKGROUP, reads: { gradient }, writes: { squares } });
  gpu.run({
    ...common,
    shader: adamShader,
    variant: !!rates,
    threads: integers.size,
    reads: { gradient, squares, ...(rates && { rates }) },
    writes: state,
    floats: { ...step },
  });
  squares.dispose();
}

const normShader = () => /* wgsl */ `
  ${lanesShader(WORKGROUP)}

  fn run(group: u32, lane: u32) {
    var sum = 0.0;
    for (var i = threadOf(group, lane); i < u.size; i += ${NORM_PARTS * WORKGROUP}) { sum += gradient[i] * gradient[i]; }
    sum = rowSum(lane, sum);
    if (lane == 0) { squares[group] = sum; }
  }`;

const adamShader = (rated: boolean) => /* wgsl */ `
  fn run(group: u32, lane: u32) {
    let i = threadOf(group, lane);
    if (i >= u.size) { return; }
    var sum = 0.0;
    for (var part = 0u; part < ${NORM_PARTS}; part++) { sum += squares[part]; }
    let scaled = gradient[i] * min(1, u.maxNorm / (sqrt(sum) + 1e-6));
    let g = clamp(scaled, -u.maxEntry, u.maxEntry) + u.decay * weights[i];
    let m = u.beta1 * first[i] + (1 - u.beta1) * g;
    let v = u.beta2 * second[i] + (1 - u.beta2) * g * g;
    first[i] = m;
    second[i] = v;
    weights[i] -= u.rate ${rated ? '* rates[i]' : ''} * m / (sqrt(v) + u.epsilon);
  }`;
