// A workgroup takes one head of 8 rows, with 8 lanes to a row, and walks over their groups in tiles of 8 rows. The
// softmax is a running one, so no matrix of weights is ever stored.
import type { Attention } from '../kernels.ts';
import type * as tf from '../tf.ts';
import { WORKGROUP, type Binding, type Launcher } from './launcher.ts';
import { dropoutShader, elementFor, maskUniforms, vectorShader } from './wgsl.ts';

const TILE = Math.sqrt(WORKGROUP);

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
  const stats = gpu.empty([qkv.shape[0] * spec.heads, 2]);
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
  const threads = Math.ceil(rows / TILE) * heads * WORKGROUP;
  return {
    type,
    launch: { variant, threads, reads, ...maskUniforms(mask, { rows, length }, { scale }) },
  };
}

/**
 * Wraps a body that may use `row`, `head` and `bounds`.
 * Rows past the last are computed as the last, since every thread must reach the barriers.
 */
function perRowAndHead({ heads, size, causal, grouped, drops }: Variant, rowsAre: 'queries' | 'keys', body: string) {
  const [low, high] = rowsAre === 'keys' ? ['row', 'end'] : ['first', 'row + 1'];
  return /* wgsl */ `
    ${dropoutShader(drops)}
    ${vectorShader(size)}
    const HEADS = ${heads}u;
    const TILE = ${TILE}u;
    const E = ${size}u / WIDTH;
    const Q = 0u; const K = 1u; const VALUE = 2u;
    /** A lane's share of a head. */
    alias Share = array<V, (E + TILE - 1) / TILE>;
    /** The spare column keeps the rows in different banks of memory. */
    var<workgroup> own: array<array<V, TILE + 1>, TILE>;
    var<workgroup> others: array<array<V, TILE + 1>, TILE>;
    var<workgroup> pairs: array<array<vec3f, TILE>, TILE>;

    fn place(row: u32, part: u32, head: u32) -> u32 { return ((3 * row + part) * HEADS + head) * E; }
    fn factor(query: u32, head: u32, key: u32) -> f32 { return dropout((query * HEADS + head) * 8192 + key); }

    /** The first row of its group and the row after the last, then the same of the rows that it pairs with. */
    fn boundsOf(row: u32) -> vec4u {
      let first = ${grouped ? 'u32(groups[2 * row])' : 'row - row % u.length'};
      let end = ${grouped ? 'u32(groups[2 * row + 1])' : 'first + u.length'};
      return vec4u(first, end, ${causal ? `${low}, ${high}` : 'first, end'});
    }

    fn run(group: u32, thread: u32) {
      let top = group / HEADS * TILE;
      if (top >= u.rows) { return; }
      let head = group % HEADS;
      let slot = thread / TILE;
      let lane = thread % TILE;
      let row = min(top + slot, u.rows - 1);
      let id = row * HEADS + head;
      let bounds = boundsOf(row);
      ${body}
    }`;
}

/** Runs the statements on entry s of the lane's share, which is element e of the head. */
const overShare = (statements: string) => /* wgsl */ `
  for (var s = 0u; s * TILE < E; s++) { let e = s * TILE + lane; if (e < E) { ${statements}; } }`;

const store = (statements: string) => `if (top + slot < u.rows) { ${overShare(statements)} }`;

/** The dot product of the thread's row with the tile's row `lane`. Both are staged in workgroup memory, TILE at a time. */
const pairDot = (name: string, ofRow: string, ofStaged: string) => /* wgsl */ `
  var ${name} = 0.0;
  for (var chunk = 0u; chunk < E; chunk += TILE) {
    let e = min(chunk + lane, E - 1);
    workgroupBarrier();
    own[slot][lane] = ${ofRow};
    others[slot][lane] = ${ofStaged};
    workgroupBarrier();
    var sums = V();
    for (var i = 0u; i < min(TILE, E - chunk); i++) { sums += own[slot][i] * others[lane][i]; }
    ${name} += total(sums);
  }`;

/**
 * For each tile of other rows, each thread first sets `mine` from its row and the row `paired`. Then each runs `each`
 * on every `other` row that its own attends to or is attended by, with their `pair`.
 */
const overTiles = (pairing: string, each: string) => /* wgsl */ `
  let stop = boundsOf(min(top + TILE, u.rows) - 1).w;
  for (var tile = boundsOf(top).z; tile < stop; tile += TILE) {
    let staged = min(tile + slot, u.rows - 1);
    let paired = min(tile + lane, u.rows - 1);
    ${pairing}
    pairs[slot][lane] = mine;
    workgroupBarrier();
    for (var other = max(tile, bounds.z); other < min(tile + TILE, bounds.w); other++) {
      let pair = pairs[slot][other - tile];
      ${each}
    }
  }`;

/** Walks over a query's keys. The body gets `weight`, and must shrink its running sums by `fade`. */
const overKeys = (gradient: boolean, body: string) => /* wgsl */ `
  var peak = -3e38;
  var sum = 0.0;
  ${overTiles(
    /* wgsl */ `
    ${pairDot('score', 'qkv[place(row, Q, head) + e]', 'qkv[place(staged, K, head) + e]')}
    ${gradient ? pairDot('dWeight', 'dOut[id * E + e]', 'qkv[place(staged, VALUE, head) + e]') : 'let dWeight = 0.0;'}
    let mine = vec3f(score * u.scale, factor(row, head, paired - bounds.x), dWeight);`,
    /* wgsl */ `
    let fade = exp(max(peak - max(peak, pair.x), -80));
    peak = max(peak, pair.x);
    let weight = exp(pair.x - peak);
    let kept = weight * pair.y;
    sum = sum * fade + weight;
    ${body}`,
  )}`;

const forwardShader = (variant: Variant) =>
  perRowAndHead(
    variant,
    'queries',
    /* wgsl */ `
    var mixed: Share;
    ${overKeys(false, overShare('mixed[s] = mixed[s] * fade + kept * qkv[place(other, VALUE, head) + e]'))}
    ${store('out[id * E + e] = mixed[s] / sum')}`,
  );

/** dq = scale·Σ p·(dp − Σ p·dp)·k, kept as two running sums so that one walk is enough. */
const queryShader = (variant: Variant) =>
  perRowAndHead(
    variant,
    'queries',
    /* wgsl */ `
    var weighted: Share;
    var plain: Share;
    var expected = 0.0;
    ${overKeys(
      true,
      /* wgsl */ `
      let term = kept * pair.z;
      expected = expected * fade + term;
      ${overShare(/* wgsl */ `
        let key = qkv[place(other, K, head) + e];
        weighted[s] = weighted[s] * fade + term * key;
        plain[s] = plain[s] * fade + weight * key`)}`,
    )}
    expected /= sum;
    ${store(/* wgsl */ `
      if (e == 0) { stats[2 * id] = peak + log(sum); stats[2 * id + 1] = expected; }
      dQkv[place(row, Q, head) + e] = (weighted[s] - expected * plain[s]) * (u.scale / sum)`)}`,
  );

const keyShader = (variant: Variant) =>
  perRowAndHead(
    variant,
    'keys',
    /* wgsl */ `
    var dKey: Share;
    var dValue: Share;
    ${overTiles(
      /* wgsl */ `
      ${pairDot('score', 'qkv[place(row, K, head) + e]', 'qkv[place(staged, Q, head) + e]')}
      ${pairDot('dWeight', 'qkv[place(row, VALUE, head) + e]', 'dOut[(staged * HEADS + head) * E + e]')}
      let query = paired * HEADS + head;
      let weight = exp(min(score * u.scale - stats[2 * query], 1));
      let kept = factor(paired, head, row - bounds.x);
      let mine = vec3f(weight * (kept * dWeight - stats[2 * query + 1]) * u.scale, weight * kept, 0);`,
      overShare(/* wgsl */ `
        dKey[s] += pair.x * qkv[place(other, Q, head) + e];
        dValue[s] += pair.y * dOut[(other * HEADS + head) * E + e]`),
    )}
    ${store('dQkv[place(row, K, head) + e] = dKey[s]; dQkv[place(row, VALUE, head) + e] = dValue[s]')}`,
  );
