// A dispatch for each step, in which a thread has four units of one sequence. A row of the trace holds i, f, g, o and c
// for an LSTM, and ρ, z, Uₙh + b′ₙ and n for a GRU.
import { GATES, type Recurrent, type RecurrentGradients, type RecurrentTensors } from '../kernels.ts';
import type * as tf from '../tf.ts';
import type { Launcher } from './launcher.ts';
import { SQUASHING } from './pointwise.ts';
import { unroll } from './wgsl.ts';

type Tensors = Record<string, tf.Tensor>;
type Cell = Recurrent['cell'];

export function recurrent(
  gpu: Launcher,
  projected: tf.Tensor,
  { affine, trace, previous }: RecurrentTensors,
  out: tf.Tensor,
  spec: Recurrent,
): void {
  const [reads, writes] = [vectors({ projected, affine }), vectors({ trace, previous, out })];
  for (let step = 0; step < spec.length; step++) {
    gpu.run({ ...launch(out, spec, step), shader: forwardShader, reads, writes });
  }
}

export function recurrentGradient(
  gpu: Launcher,
  saved: RecurrentTensors,
  dOut: tf.Tensor,
  { dProjected, dRecurrent }: RecurrentGradients,
  spec: Recurrent,
): void {
  const carried = gpu.empty([dOut.size / spec.length]);
  const reads = vectors({ ...saved, dOut });
  const writes = vectors({ carried, dRecurrent, ...(spec.cell === 'gru' && { dProjected }) });
  for (let step = spec.length - 1; step >= 0; step--) {
    gpu.run({ ...launch(dOut, spec, step), shader: gradientShader, reads, writes });
  }
  carried.dispose();
}

const vectors = (tensors: Tensors) =>
  Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [name, [tensor, 'vec4f'] as const]));

function launch(states: tf.Tensor, { cell, length }: Recurrent, step: number) {
  const threads = states.size / length / 4;
  return { variant: cell, threads, integers: { threads, part: states.shape[1]! / 4, length, step } };
}

/** Wraps a body that may use the thread's places in a row of states, of gates (`x`) and of the trace (`t`). */
const perUnit = (cell: Cell, body: string) => /* wgsl */ `
  alias V = vec4f;
  ${SQUASHING}

  /** Rows 4j to 4j + 3 of U, at one vector of columns. */
  fn block(j: u32, column: u32) -> mat4x4f {
    return mat4x4f(${unroll(4, (r) => `affine[(4 * j + ${r}) * ${GATES[cell]} * u.part + column],`)});
  }

  fn run(group: u32, lane: u32) {
    let id = threadOf(group, lane);
    if (id >= u.threads) { return; }
    let part = u.part;
    let wide = ${GATES[cell]} * part;
    let unit = id % part;
    let row = id / part * u.length + u.step;
    let state = row * part + unit;
    let x = row * wide + unit;
    let t = row * (wide + part) + unit;
    ${body}
  }`;

const FORWARD = {
  lstm: /* wgsl */ `
    let third = squash(sum2 + projected[x + 2 * part]);
    let fourth = sigmoid(sum3 + projected[x + 3 * part]);
    var c = first * third;
    if (u.step > 0) { c += second * trace[t - part]; }
    trace[t + 4 * part] = c;
    let h = fourth * squash(c);`,
  gru: /* wgsl */ `
    let third = sum2;
    let fourth = squash(projected[x + 2 * part] + first * third);
    let h = fourth + second * (before - fourth);`,
};

const forwardShader = (cell: Cell) =>
  perUnit(
    cell,
    /* wgsl */ `
    ${unroll(GATES[cell], (g) => `var sum${g} = affine[4 * part * wide + ${g} * part + unit];`)}
    var before = V();
    if (u.step > 0) {
      before = out[state - part];
      for (var j = 0u; j < part; j++) {
        let h = out[(row - 1) * part + j];
        ${unroll(GATES[cell], (g) => `sum${g} += block(j, ${g} * part + unit) * h;`)}
      }
    }
    let first = sigmoid(sum0 + projected[x]);
    let second = sigmoid(sum1 + projected[x + part]);
    ${FORWARD[cell]}
    trace[t] = first;
    trace[t + part] = second;
    trace[t + 2 * part] = third;
    trace[t + 3 * part] = fourth;
    previous[state] = before;
    out[state] = h;`,
  );

const BACKWARD = {
  lstm: /* wgsl */ `
    let squashed = squash(trace[t + 4 * part]);
    let dc = around + dh * fourth * (1 - squashed * squashed);
    var before = V();
    if (u.step > 0) { before = trace[t - part]; }
    dRecurrent[x] = dc * third * first * (1 - first);
    dRecurrent[x + part] = dc * before * second * (1 - second);
    dRecurrent[x + 2 * part] = dc * first * (1 - third * third);
    dRecurrent[x + 3 * part] = dh * squashed * fourth * (1 - fourth);
    carried[id] = dc * second;`,
  gru: /* wgsl */ `
    dh += around;
    let dn = dh * (1 - second) * (1 - fourth * fourth);
    dRecurrent[x] = dn * third * first * (1 - first);
    dRecurrent[x + part] = dh * (previous[state] - fourth) * second * (1 - second);
    dRecurrent[x + 2 * part] = dn * first;
    dProjected[x] = dRecurrent[x];
    dProjected[x + part] = dRecurrent[x + part];
    dProjected[x + 2 * part] = dn;
    carried[id] = dh * second;`,
};

const gradientShader = (cell: Cell) =>
  perUnit(
    cell,
    /* wgsl */ `
    var dh = dOut[state];
    var around = V();
    if (u.step + 1 < u.length) {
      around = carried[id];
      for (var j = 0u; j < wide; j++) { dh += dRecurrent[(row + 1) * wide + j] * block(unit, j); }
    }
    let first = trace[t];
    let second = trace[t + part];
    let third = trace[t + 2 * part];
    let fourth = trace[t + 3 * part];
    ${BACKWARD[cell]}`,
  );
