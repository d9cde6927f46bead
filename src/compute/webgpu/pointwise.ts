// Functions of one number, and the choice of a row's largest numbers.
import type { Pointwise } from '../kernels.ts';
import type * as tf from '../tf.ts';
import type { Launcher } from './launcher.ts';
import { dropoutShader, elementFor, maskUniforms, vectorShader } from './wgsl.ts';

/** Over a type V. The built-in tanh overflows on some GPUs, and is coarse on others. */
export const SQUASHING = /* wgsl */ `
  fn sigmoid(x: V) -> V { return 1 / (1 + exp(clamp(-x, V(-30), V(30)))); }
  fn squash(x: V) -> V { let e = exp(clamp(2 * x, V(-30), V(30))); return (e - 1) / (e + 1); }`;

/** For each function, statements that turn `x` into its value `y` and its `slope`. */
const FORMULAS: Record<Pointwise['name'], string> = {
  identity: 'let y = x; let slope = V(1);',
  relu: 'let y = max(x, V(0)); let slope = V(x > V(0));',
  elu: 'let slope = exp(clamp(x, V(-30), V(0))); let y = select(slope - 1, x, x > V(0));',
  // Φ by formula 7.1.26 of Abramowitz and Stegun.
  gelu: /* wgsl */ `
    let bell = exp(max(-0.5 * x * x, V(-30)));
    let t = 1 / (1 + 0.23164189 * abs(x));
    let tail = bell * t * (0.127414796 + t * (-0.142248368 + t * (0.710706871 + t * (-0.726576014 + t * 0.530702715))));
    let share = select(1 - tail, tail, x < V(0));
    let y = x * share;
    let slope = share + 0.39894228 * x * bell;`,
  mish: /* wgsl */ `
    let e = exp(clamp(x, V(-30), V(20)));
    let t = e * (e + 2) / (e * (e + 2) + 2);
    let y = x * t;
    let slope = t + x * (1 - t * t) * e / (e + 1);`,
  sigmoid: 'let y = sigmoid(x); let slope = y * (1 - y);',
  tanh: 'let y = squash(x); let slope = 1 - y * y;',
  clampedExp: 'let clamped = clamp(x, V(-60), V(30)); let y = exp(clamped); let slope = y * V(x == clamped);',
  // 1/x² alone could overflow.
  reciprocal: 'let y = 1 / x; let slope = y; if (GRADIENT) { above *= -y; }',
  rsqrt: 'let y = inverseSqrt(x + 1e-30); let slope = -0.5 * y * y * y;',
};

export function pointwise(
  gpu: Launcher,
  x: tf.Tensor,
  dOut: tf.Tensor | undefined,
  result: tf.Tensor,
  { name, mask }: Pointwise,
): void {
  const type = elementFor(x.size);
  const lanes = type === 'vec4f' ? 4 : 1;
  gpu.run({
    shader: pointwiseShader,
    variant: { name, lanes, gradient: !!dOut, drops: mask.scale !== 1 },
    threads: x.size / lanes,
    reads: { inputs: [x, type], ...(dOut && { dOut: [dOut, type] }) },
    writes: { result: [result, type] },
    ...maskUniforms(mask, { size: x.size / lanes }),
  });
}

interface Variant {
  name: Pointwise['name'];
  lanes: number;
  gradient: boolean;
  drops: boolean;
}

const pointwiseShader = ({ name, lanes, gradient, drops }: Variant) => /* wgsl */ `
  ${dropoutShader(drops)}
  ${vectorShader(lanes)}
  ${SQUASHING}
  const GRADIENT = ${gradient};

  fn run(group: u32, lane: u32) {
    let i = threadOf(group, lane);
    if (i >= u.size) { return; }
    let x = inputs[i];
    var above = dropoutAt(i) ${gradient ? '* dOut[i]' : ''};
    ${FORMULAS[name]}
    result[i] = above * ${gradient ? 'slope' : 'y'};
  }`;

export function markLargest(gpu: Launcher, x: tf.Tensor, marks: tf.Tensor, count: number): void {
  const integers = { size: x.size, columns: x.shape[1]!, count };
  gpu.run({ shader: markShader, variant: null, threads: x.size, reads: { x }, writes: { marks }, integers });
}

const markShader = () => /* wgsl */ `
  fn run(group: u32, lane: u32) {
    let i = threadOf(group, lane);
    if (i >= u.size) { return; }
    let first = i - i % u.columns;
    var ahead = 0u;
    for (var j = first; j < first + u.columns; j++) { ahead += u32(x[j] > x[i] || (x[j] == x[i] && j < i)); }
    marks[i] = f32(ahead < u.count);
  }`;
