// LN(x + Drop(update)), with a group of lanes for each row.
import type { Mask } from '../dropout.ts';
import type { NormTensors } from '../kernels.ts';
import type * as tf from '../tf.ts';
import { WORKGROUP, type Launcher } from './launcher.ts';
import { sumSlices } from './vector.ts';
import { dropoutShader, elementFor, lanesFor, lanesShader, maskUniforms, vectorShader } from './wgsl.ts';

const MOST_SLICES = 512;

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
  const count = Math.min(MOST_SLICES, Math.ceil(launch.threads / WORKGROUP));
  const slices = gpu.empty([count, inputs.affine.size]);
  const writes = typed({ dx: gradients.x, dUpdate: gradients.update, slices });
  gpu.run({ ...launch, shader: gradientShader, threads: count * WORKGROUP, reads: typed({ ...inputs, dOut }), writes });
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
  return {
    typed,
    launch: { variant: { d, drops: mask.scale !== 1 }, threads: rows * lanesFor(d), ...maskUniforms(mask, { rows }) },
  };
}

const common = ({ d, drops }: Variant) => /* wgsl */ `
  ${dropoutShader(drops)}
  ${vectorShader(d)}
  ${lanesShader(lanesFor(d))}
  const D = ${d}u / WIDTH;
  /** A lane's share of a row. */
  alias Share = array<V, (D + LANES - 1) / LANES>;
  var<private> normal: Share;

  /** Leaves the lane's share of the normalised row in \`normal\`, and gives 1/√(variance + ε). */
  fn normalise(row: u32, lane: u32) -> f32 {
    var sums = V();
    ${overShare('normal[s] = x[i] + update[i] * dropoutAt(i); sums += normal[s];')}
    let mean = rowSum(lane, total(sums)) / ${d};
    var squares = V();
    ${overShare('normal[s] -= mean; squares += normal[s] * normal[s];')}
    let scale = inverseSqrt(rowSum(lane, total(squares)) / ${d} + 1e-5);
    ${overShare('normal[s] *= scale;')}
    return scale;
  }`;

/** Runs the body on entry s of the lane's share, which is column j of the row and element i of the tensor. */
const overShare = (body: string) => /* wgsl */ `
  for (var s = 0u; s * LANES < D; s++) {
    let j = s * LANES + lane % LANES;
    let i = row * D + j;
    if (j < D && row < u.rows) { ${body} }
  }`;

const forwardShader = (variant: Variant) => /* wgsl */ `
  ${common(variant)}

  fn run(group: u32, lane: u32) {
    let row = group * ROWS + lane / LANES;
    normalise(row, lane);
    ${overShare('out[i] = normal[s] * affine[j] + affine[D + j];')}
  }`;

/** A workgroup takes every so many rows, and leaves their sum as one slice of the gain and bias gradients. */
const gradientShader = (variant: Variant) => /* wgsl */ `
  ${common(variant)}
  var<workgroup> parts: array<array<V, 2>, ${WORKGROUP}>;

  fn run(group: u32, lane: u32) {
    var dGain: Share;
    var dBias: Share;
    for (var top = group * ROWS; top < u.rows; top += ${MOST_SLICES} * ROWS) {
      let row = top + lane / LANES;
      let scale = normalise(row, lane);
      var sums = V();
      var aligned = V();
      ${overShare('let dNormal = dOut[i] * affine[j]; sums += dNormal; aligned += dNormal * normal[s];')}
      let mean = rowSum(lane, total(sums)) / ${variant.d};
      let slope = rowSum(lane, total(aligned)) / ${variant.d};
      ${overShare(/* wgsl */ `
        let gradient = (dOut[i] * affine[j] - mean - slope * normal[s]) * scale;
        dx[i] = gradient;
        dUpdate[i] = gradient * dropoutAt(i);
        dGain[s] += dOut[i] * normal[s];
        dBias[s] += dOut[i];`)}
    }
    for (var s = 0u; s * LANES < D; s++) {
      workgroupBarrier();
      parts[lane] = array(dGain[s], dBias[s]);
      workgroupBarrier();
      // The first row's lanes sum the gains, and the second row's the biases.
      let part = lane / LANES;
      let j = s * LANES + lane % LANES;
      if (part < 2 && j < D) {
        var sum = V();
        for (var r = 0u; r < ROWS; r++) { sum += parts[r * LANES + lane % LANES][part]; }
        slices[(2 * group + part) * D + j] = sum;
      }
    }
  }`;
