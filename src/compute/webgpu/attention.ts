// One thread per row and head walks over its group with a running softmax, so no matrix of weights is ever stored.
import type { Attention } from '../kernels.ts';
import type * as tf from '../tf.ts';
import type { Binding, Launcher } from './launcher.ts';
import { dropoutShader, elementFor, maskUniforms, vectorShader } from './wgsl.ts';

export function attention(gpu: Launcher, qkv: tf.Tensor, out: tf.Tensor, spec: Attention): void {
  const { launch, type } = prepare(qkv, spec);
  gpu.run({ ...launch, shader: forwardShader, writes: { out: [out, type] } });
}

export function attentionGradient(
  gpu: Launcher,
  qkv: tf.Tensor,
  dOut: tf.Tensor,
  dQkv: tf.Tensor,
  spec: Attention,
): void {
  const { launch, type } = prepare(qkv, spec);
  // Per query and head: the log of the softmax's denominator, and the expected gradient of a weight.
  const stats = gpu.empty([launch.threads, 2]);
  launch.reads.dOut = [dOut, type];
  gpu.run({ ...launch, shader: queryShader, writes: { dQkv: [dQkv, type], stats } });
  gpu.run({ ...launch, shader: keyShader, reads: { ...launch.reads, stats }, writes: { dQkv: [dQkv, type] } });
  stats.dispose();
}

interface Variant {
  heads: number;
  size: number;
  causal: boolean;
  grouped: boolean;
  drops: boolean;
}

function prepare(qkv: tf.Tensor, { heads, length, groups, causal, scale, mask }: Attention) {
  const [rows, columns] = qkv.shape;
  const size = columns / 3 / heads;
  const type = elementFor(size);
  const variant: Variant = { heads, size, causal, grouped: !!groups, drops: mask.scale !== 1 };
  const reads: Record<string, Binding> = { qkv: [qkv, type], ...(groups && { groups }) };
  return {
    type,
    launch: { variant, threads: rows * heads, reads, ...maskUniforms(mask, { rows, length }, { scale }) },
  };
}

/** Wraps a body that may use `row`, `head`, and the `first` and `end` rows of its group. */
function perRowAndHead({ heads, size, causal, grouped, drops }: Variant, body: string): string {
  return /* wgsl */ `
    ${dropoutShader(drops)}
    ${vectorShader(size)}
    const HEADS = ${heads}u;
    const E = ${size}u / LANES;
    const CAUSAL = ${causal};
    const Q = 0u; const K = 1u; const VALUE = 2u;
    alias Head = array<V, E>;

    fn place(row: u32, part: u32, head: u32) -> u32 { return ((3 * row + part) * HEADS + head) * E; }
    fn factor(query: u32, head: u32, key: u32) -> f32 { return dropout((query * HEADS + head) * 8192 + key); }

    fn run(group: u32, lane: u32) {
      let id = threadOf(group, lane);
      let row = id / HEADS;
      let head = id % HEADS;
      if (row >= u.rows) { return; }
      let first = ${grouped ? 'u32(groups[2 * row])' : 'row - row % u.length'};
      let end = ${grouped ? 'u32(groups[2 * row + 1])' : 'first + u.length'};
      ${body}
    }`;
}

const over = (statement: string) => `for (var e = 0u; e < E; e++) { ${statement}; }`;
const head = (name: string, element: string) => `var ${name}: Head; ${over(`${name}[e] = ${element}`)}`;
const dot = (name: string, terms: string) =>
  `var ${name}s = V(); ${over(`${name}s += ${terms}`)} let ${name} = total(${name}s);`;

/** Walks over a query's keys. The body gets `weight`, and must shrink its running sums by `fade`. */
const overKeys = (body: string) => /* wgsl */ `
  ${head('query', 'qkv[place(row, Q, head) + e] * u.scale')}
  var peak = -3e38;
  var sum = 0.0;
  for (var key = first; key < select(end, row + 1, CAUSAL); key++) {
    let k = place(key, K, head);
    let v = place(key, VALUE, head);
    ${dot('score', 'query[e] * qkv[k + e]')}
    let fade = exp(max(peak - max(peak, score), -80));
    peak = max(peak, score);
    let weight = exp(score - peak);
    let kept = factor(row, head, key - first);
    sum = sum * fade + weight;
    ${body}
  }`;

const forwardShader = (variant: Variant) =>
  perRowAndHead(
    variant,
    /* wgsl */ `
    var mixed: Head;
    ${overKeys(over('mixed[e] = mixed[e] * fade + weight * kept * qkv[v + e]'))}
    ${over('out[id * E + e] = mixed[e] / sum')}`,
  );

/** dq = scale·Σ p·(dp − Σ p·dp)·k, kept as two running sums so that one walk is enough. */
const queryShader = (variant: Variant) =>
  perRowAndHead(
    variant,
    /* wgsl */ `
    var weighted: Head;
    var plain: Head;
    var expected = 0.0;
    ${overKeys(/* wgsl */ `
      ${dot('dWeight', 'dOut[id * E + e] * qkv[v + e]')}
      let term = weight * kept * dWeight;
      expected = expected * fade + term;
      ${over('let x = qkv[k + e]; weighted[e] = weighted[e] * fade + term * x; plain[e] = plain[e] * fade + weight * x')}`)}
    expected /= sum;
    stats[2 * id] = peak + log(sum);
    stats[2 * id + 1] = expected;
    ${over('dQkv[place(row, Q, head) + e] = (weighted[e] - expected * plain[e]) * (u.scale / sum)')}`,
  );

const keyShader = (variant: Variant) =>
  perRowAndHead(
    variant,
    /* wgsl */ `
    let k = place(row, K, head);
    let v = place(row, VALUE, head);
    var dKey: Head;
    var dValue: Head;
    for (var query = select(first, row, CAUSAL); query < end; query++) {
      let q = place(query, Q, head);
      let other = query * HEADS + head;
      ${dot('score', 'qkv[q + e] * qkv[k + e]')}
      ${dot('dWeight', 'dOut[other * E + e] * qkv[v + e]')}
      let weight = exp(score * u.scale - stats[2 * other]);
      let kept = factor(query, head, row - first);
      let dScore = weight * (kept * dWeight - stats[2 * other + 1]) * u.scale;
      ${over('dKey[e] += dScore * qkv[q + e]; dValue[e] += weight * kept * dOut[other * E + e]')}
    }
    ${over('dQkv[k + e] = dKey[e]; dQkv[v + e] = dValue[e]')}`,
  );
