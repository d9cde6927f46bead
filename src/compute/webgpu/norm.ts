// LN(x + Drop(update)), a thread per row.
import type { Mask } from '../dropout.ts';
import type { NormTensors } from '../kernels.ts';
import type * as tf from '../tf.ts';
import { WORKGROUP, type Launcher } from './launcher.ts';
import { sumSlices } from './vector.ts';
import { dropoutShader, elementFor, maskUniforms, vectorShader } from './wgsl.ts';

export function addNorm(gpu: Launcher, inputs: NormTensors, out: tf.Tensor, mask: Mask): void {
  const { launch, typed } = prepare(inputs, mask);
  gpu.run({ ...launch, shader: forwardShader, reads: typed(inputs), writes: typed({ out }) });
}

export function addNormGradient(
  gpu: Launcher,
  inputs: NormTensors,
  dOut: tf.Tensor,
  gradients: NormTensors,
  mask: Mask,
): void {
  const { launch, typed } = prepare(inputs, mask);
  const slices = gpu.empty([Math.ceil(launch.threads / WORKGROUP), inputs.affine.size]);
  const writes = typed({ dx: gradients.x, dUpdate: gradients.update, slices });
  gpu.run({ ...launch, shader: gradientShader, reads: typed({ ...inputs, dOut }), writes });
  sumSlices(gpu, slices, gradients.affine);
}

interface Variant {
  d: number;
  drops: boolean;
}

function prepare({ x }: NormTensors, mask: Mask) {
  const [rows, d] = x.shape;
  const typed = (tensors: Record<string, tf.Tensor>) =>
    Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [name, [tensor, elementFor(d)] as const]));
  return { typed, launch: { variant: { d, drops: mask.scale !== 1 }, threads: rows, ...maskUniforms(mask, { rows }) } };
}

const common = ({ d, drops }: Variant) => /* wgsl */ `
  ${dropoutShader(drops)}
  ${vectorShader(d)}
  const D = ${d}u / LANES;

  fn summed(i: u32) -> V { return x[i] + update[i] * dropoutAt(i); }

  /** A row's mean and 1/√(variance + ε). */
  fn statistics(row: u32) -> vec2f {
    var sums = V();
    for (var j = 0u; j < D; j++) { sums += summed(row * D + j); }
    let mean = total(sums) / ${d};
    var squares = V();
    for (var j = 0u; j < D; j++) { let centred = summed(row * D + j) - mean; squares += centred * centred; }
    return vec2f(mean, inverseSqrt(total(squares) / ${d} + 1e-5));
  }

  fn normalised(i: u32, stats: vec2f) -> V { return (summed(i) - stats.x) * stats.y; }`;

const forwardShader = (variant: Variant) => /* wgsl */ `
  ${common(variant)}

  fn run(group: u32, lane: u32) {
    let row = threadOf(group, lane);
    if (row >= u.rows) { return; }
    let stats = statistics(row);
    for (var j = 0u; j < D; j++) { out[row * D + j] = normalised(row * D + j, stats) * affine[j] + affine[D + j]; }
  }`;

/** After its rows, a workgroup turns to the columns and leaves one slice of the gain and bias gradients. */
const gradientShader = (variant: Variant) => /* wgsl */ `
  ${common(variant)}
  var<workgroup> rowStats: array<vec2f, ${WORKGROUP}>;

  fn run(group: u32, lane: u32) {
    let top = threadOf(group, 0);
    let row = top + lane;
    if (row < u.rows) {
      let stats = statistics(row);
      rowStats[lane] = stats;
      var sums = V();
      var aligned = V();
      for (var j = 0u; j < D; j++) {
        let dNormal = dOut[row * D + j] * affine[j];
        sums += dNormal;
        aligned += dNormal * normalised(row * D + j, stats);
      }
      let mean = total(sums) / ${variant.d};
      let slope = total(aligned) / ${variant.d};
      for (var j = 0u; j < D; j++) {
        let i = row * D + j;
        let gradient = (dOut[i] * affine[j] - mean - slope * normalised(i, stats)) * stats.y;
        dx[i] = gradient;
        dUpdate[i] = gradient * dropoutAt(i);
      }
    }
    workgroupBarrier();
    if (top >= u.rows) { return; }
    for (var j = lane; j < D; j += ${WORKGROUP}) {
      var dGain = V();
      var dBias = V();
      for (var r = top; r < min(top + ${WORKGROUP}, u.rows); r++) {
        dGain += dOut[r * D + j] * normalised(r * D + j, rowStats[r - top]);
        dBias += dOut[r * D + j];
      }
      slices[2 * group * D + j] = dGain;
      slices[(2 * group + 1) * D + j] = dBias;
    }
  }`;
