// Each thread holds a tile of the result in registers, as 4×4 matrices. There is no workgroup memory and no barrier.
import { KEEP_ALL } from '../dropout.ts';
import type { Product } from '../kernels.ts';
import type * as tf from '../tf.ts';
import type { Launcher } from './launcher.ts';
import { sumSlices } from './vector.ts';
import { dropoutShader, elementFor, maskUniforms, unroll } from './wgsl.ts';

/** A weight gradient is small but deep, so its sum is cut into slices of this depth to give the GPU enough threads. */
const SLICE_DEPTH = 128;
const MAX_SLICE_FLOATS = 2 ** 22;
/** Below this many 8×8 tiles, 4×4 ones keep more of a GPU busy. */
const ENOUGH_TILES = 16_384;

export function product(gpu: Launcher, a: tf.Tensor, b: tf.Tensor, out: tf.Tensor, spec: Product): void {
  const { m, n, k, batch = 1, transposeA = false, transposeB = false, columnSums = false, relu, gate } = spec;
  const deep = transposeA && batch === 1;
  const wanted = deep ? Math.min(Math.ceil(k / SLICE_DEPTH), Math.ceil(MAX_SLICE_FLOATS / out.size)) : 1;
  const depth = 4 * Math.ceil(k / wanted / 4);
  const slices = Math.ceil(k / depth);
  const target = slices > 1 ? gpu.empty([slices, out.size]) : out;

  const tiles = (side: number) => Math.ceil(m / side) * Math.ceil(n / side) * batch * slices;
  const blocks = n > 4 && tiles(8) >= ENOUGH_TILES ? 2 : 1;
  const types = { a: elementFor(transposeA ? m : k), b: elementFor(transposeB ? k : n), out: elementFor(n) };
  const mask = relu ?? KEEP_ALL;
  const extras = { bias: !!spec.bias, columnSums, relu: !!relu, drops: mask.scale !== 1, gated: !!gate };
  const sizes = { aSize: a.size, bSize: b.size, gateSize: out.size };
  gpu.run({
    shader,
    variant: { blocks, types, transposeA, transposeB, ragged: k % 4 !== 0, ...extras },
    threads: tiles(4 * blocks),
    reads: { a: [a, types.a], b: [b, types.b], ...(gate && { gate: [gate.open, types.out] }) },
    writes: { out: [target, types.out] },
    ...maskUniforms(
      mask,
      { m, n, k, depth, slices, layers: batch * slices, ...sizes },
      { gateScale: gate?.scale ?? 1 },
    ),
  });
  if (slices > 1) sumSlices(gpu, target, out);
}

interface Variant {
  /** 4×4 blocks along each side of a thread's tile. */
  blocks: number;
  types: Record<'a' | 'b' | 'out', 'f32' | 'vec4f'>;
  transposeA: boolean;
  transposeB: boolean;
  /** k is not a multiple of 4. */
  ragged: boolean;
  bias: boolean;
  columnSums: boolean;
  relu: boolean;
  drops: boolean;
  gated: boolean;
}

/** WGSL matrices are lists of columns. Here those hold rows, so a block of A·B is written B * A. */
function shader(variant: Variant): string {
  const { blocks, types, bias, columnSums, gated } = variant;
  const each = (code: (i: number, j: number) => string) => unroll(blocks, (i) => unroll(blocks, (j) => code(i, j)));
  return /* wgsl */ `
    ${dropoutShader(variant.drops)}
    ${loader('a', types.a)}
    ${loader('b', types.b)}
    ${gated ? loader('gate', types.out) : ''}
    ${blockLoader('a', 'u.m', !variant.transposeA, variant.ragged)}
    ${blockLoader('b', 'u.n', variant.transposeB, variant.ragged)}

    fn put(base: u32, row: u32, column: u32, sums: vec4f) {
      if (column >= u.n) { return; }
      let index = row * u.n + column;
      var value = sums;
      ${bias ? 'value += load_b(u.k * u.n + column);' : ''}
      ${variant.relu ? 'value = max(value, vec4f(0)) * dropout4(index);' : ''}
      ${gated ? 'value = select(value * u.gateScale, vec4f(0), load_gate(index) == vec4f(0));' : ''}
      ${
        types.out === 'vec4f'
          ? 'out[(base + index) / 4] = value;'
          : unroll(4, (c) => `if (column + ${c} < u.n) { out[base + index + ${c}] = value[${c}]; }`)
      }
    }

    fn run(group: u32, lane: u32) {
      const SIDE = ${4 * blocks}u;
      let id = threadOf(group, lane);
      let across = (u.n + SIDE - 1) / SIDE;
      let down = (u.m + SIDE - 1) / SIDE;
      let layer = id / (across * down);
      if (layer >= u.layers) { return; }
      let row = id / across % down * SIDE;
      let column = id % across * SIDE;
      let item = layer / u.slices;
      let start = layer % u.slices * u.depth;

      ${each((i, j) => `var c${i}${j} = mat4x4f();`)}
      ${unroll(blocks, (j) => `var sums${j} = vec4f();`)}
      for (var p = start; p < min(start + u.depth, u.k); p += 4) {
        ${unroll(blocks, (i) => `let a${i} = ${variant.transposeA ? 'transpose' : ''}(block_a(item, row + ${4 * i}, p));`)}
        ${unroll(blocks, (j) => `let b${j} = ${variant.transposeB ? 'transpose' : ''}(block_b(item, column + ${4 * j}, p));`)}
        ${each((i, j) => `c${i}${j} += b${j} * a${i};`)}
        ${columnSums ? unroll(blocks, (j) => `sums${j} += b${j}[0] + b${j}[1] + b${j}[2] + b${j}[3];`) : ''}
      }

      let base = layer * (u.m + ${Number(columnSums)}) * u.n;
      ${each((i, j) =>
        unroll(
          4,
          (r) => `if (row + ${4 * i + r} < u.m) { put(base, row + ${4 * i + r}, column + ${4 * j}, c${i}${j}[${r}]); }`,
        ),
      )}
      ${columnSums ? `if (row == 0) { ${unroll(blocks, (j) => `put(base, u.m, column + ${4 * j}, sums${j});`)} }` : ''}
    }`;
}

/** Four numbers from an index. A tile may overhang the end, where a read could stop the thread, so it is clamped. */
function loader(name: string, type: 'f32' | 'vec4f'): string {
  const at = (c: number) => `min(i + ${c}, u.${name}Size - 1)`;
  const value = type === 'vec4f' ? `${name}[${at(0)} / 4]` : `vec4f(${unroll(4, (c) => `${name}[${at(c)}],`)})`;
  return `fn load_${name}(i: u32) -> vec4f { return ${value}; }`;
}

/** The stored 4×4 block at (position, p) of an operand whose other side is `size` long, with zeros past k. */
function blockLoader(name: string, size: string, rowsRunAlongK: boolean, ragged: boolean): string {
  const row = (r: number) => {
    const [index, inside] = rowsRunAlongK
      ? [`(position + ${r}) * u.k + p`, 'p + vec4u(0, 1, 2, 3) < vec4u(u.k)']
      : [`(p + ${r}) * ${size} + position`, `p + ${r} < u.k`];
    const value = `load_${name}(item * ${size} * u.k + ${index})`;
    return ragged ? `select(vec4f(0), ${value}, ${inside}),` : `${value},`;
  };
  return `fn block_${name}(item: u32, position: u32, p: u32) -> mat4x4f { return mat4x4f(${unroll(4, row)}); }`;
}
