// Kernels that scan each row of class scores, a thread per row.
import type * as tf from '../tf.ts';
import type { Launcher } from './launcher.ts';
import { dropoutShader, elementFor, vectorShader } from './wgsl.ts';

type LossTensors = Record<'logits' | 'labels' | 'losses' | 'gradient', tf.Tensor>;

export function crossEntropy(gpu: Launcher, { logits, labels, losses, gradient }: LossTensors, weight: number): void {
  const [rows, classes] = logits.shape;
  const type = elementFor(classes);
  gpu.run({
    shader: crossEntropyShader,
    variant: classes,
    threads: rows,
    reads: { logits: [logits, type], labels },
    writes: { losses, gradient: [gradient, type] },
    integers: { rows },
    floats: { weight },
  });
}

function crossEntropyShader(classes: number): string {
  const wide = elementFor(classes) === 'vec4f';
  return /* wgsl */ `
    ${dropoutShader(false)}
    ${vectorShader(classes)}
    const C = ${classes}u / LANES;

    fn run(group: u32, lane: u32) {
      let row = threadOf(group, lane);
      if (row >= u.rows) { return; }
      var peaks = logits[row * C];
      for (var j = 1u; j < C; j++) { peaks = max(peaks, logits[row * C + j]); }
      let peak = ${wide ? 'max(max(peaks.x, peaks.y), max(peaks.z, peaks.w))' : 'peaks'};
      var sums = V();
      for (var j = 0u; j < C; j++) { sums += exp(logits[row * C + j] - peak); }
      let sum = total(sums);

      let weight = select(u.weight, 0, labels[row] < 0);
      var chosen = V();
      for (var j = 0u; j < C; j++) {
        let shifted = logits[row * C + j] - peak;
        let hit = V(${wide ? 'i32(4 * j) + vec4i(0, 1, 2, 3) == vec4i(labels[row])' : 'i32(j) == labels[row]'});
        chosen += hit * shifted;
        gradient[row * C + j] = weight * (exp(shifted) / sum - hit);
      }
      losses[row] = weight * (log(sum) - total(chosen));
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
