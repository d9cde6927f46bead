// Kernels that scan each row of class scores.
import type * as tf from '../tf.ts';
import type { Launcher } from './launcher.ts';
import { dropoutShader, elementFor, lanesFor, lanesShader, vectorShader } from './wgsl.ts';

type LossTensors = Record<'logits' | 'labels' | 'weight' | 'losses' | 'gradient', tf.Tensor>;

export function crossEntropy(gpu: Launcher, { logits, labels, weight, losses, gradient }: LossTensors): void {
  const [rows, classes] = logits.shape;
  const type = elementFor(classes);
  gpu.run({
    shader: crossEntropyShader,
    variant: classes,
    threads: rows * lanesFor(classes),
    reads: { logits: [logits, type], labels, lossWeight: weight },
    writes: { losses, gradient: [gradient, type] },
    integers: { rows },
  });
}

function crossEntropyShader(classes: number): string {
  const wide = elementFor(classes) === 'vec4f';
  return /* wgsl */ `
    ${dropoutShader(false)}
    ${vectorShader(classes)}
    ${lanesShader(lanesFor(classes))}
    const C = ${classes}u / WIDTH;

    fn run(group: u32, lane: u32) {
      let wanted = threadOf(group, lane) / LANES;
      let row = min(wanted, u.rows - 1);
      var peaks = V(-3e38);
      for (var j = lane % LANES; j < C; j += LANES) { peaks = max(peaks, logits[row * C + j]); }
      let peak = rowMax(lane, ${wide ? 'max(max(peaks.x, peaks.y), max(peaks.z, peaks.w))' : 'peaks'});
      var sums = V();
      for (var j = lane % LANES; j < C; j += LANES) { sums += exp(logits[row * C + j] - peak); }
      let sum = rowSum(lane, total(sums));
      if (wanted > row) { return; }

      let weight = select(lossWeight[0], 0, labels[row] < 0);
      let label = u32(max(labels[row], 0));
      for (var j = lane % LANES; j < C; j += LANES) {
        let shifted = logits[row * C + j] - peak;
        let hit = V(${wide ? '4 * j + vec4u(0, 1, 2, 3) == vec4u(label)' : 'j == label'});
        gradient[row * C + j] = weight * (exp(shifted) / sum - hit);
        if (j == label / WIDTH) { losses[row] = weight * (log(sum) - total(hit * shifted)); }
      }
    }`;
}

export function argMaxLinear(gpu: Launcher, x: tf.Tensor, affine: tf.Tensor, best: tf.Tensor): void {
  const [rows, inputs] = x.shape;
  const integers = { rows, outputs: affine.shape[1]! };
  gpu.run({ shader: argMaxShader, variant: inputs, threads: rows, reads: { x, affine }, writes: { best }, integers });
}

const argMaxShader = (inputs: number) => /* wgsl */ `
  const INPUTS = ${inputs}u;

  fn run(group: u32, lane: u32) {
    let row = threadOf(group, lane);
    if (row >= u.rows) { return; }
    var point: array<f32, INPUTS>;
    for (var p = 0u; p < INPUTS; p++) { point[p] = x[row * INPUTS + p]; }
    var peak = -3e38;
    var winner = 0u;
    for (var j = 0u; j < u.outputs; j++) {
      var score = affine[INPUTS * u.outputs + j];
      for (var p = 0u; p < INPUTS; p++) { score += point[p] * affine[p * u.outputs + j]; }
      if (score > peak) { peak = score; winner = j; }
    }
    best[row] = i32(winner);
  }`;
