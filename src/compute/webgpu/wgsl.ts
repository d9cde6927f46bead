// Pieces that several shaders share.
import { range } from '../../common/arrays.ts';
import type { Mask } from '../dropout.ts';
import { WORKGROUP } from './launcher.ts';

/** The same code for each index, written out so that its variables stay in registers. */
export function unroll(count: number, code: (index: number) => string): string {
  return range(0, count).map(code).join('\n');
}

/** The widest element type that divides a row of this length. */
export function elementFor(length: number): 'vec4f' | 'f32' {
  return length % 4 === 0 ? 'vec4f' : 'f32';
}

/** Declares V as that type, the WIDTH in numbers of a V, and `total` and `dropoutAt` over it. Needs `dropoutShader`. */
export function vectorShader(length: number): string {
  return elementFor(length) === 'vec4f'
    ? /* wgsl */ `
      alias V = vec4f;
      const WIDTH = 4u;
      fn total(v: V) -> f32 { return dot(v, V(1)); }
      fn dropoutAt(element: u32) -> V { return dropout4(4 * element); }`
    : /* wgsl */ `
      alias V = f32;
      const WIDTH = 1u;
      fn total(v: V) -> f32 { return v; }
      fn dropoutAt(element: u32) -> V { return dropout(element); }`;
}

const MOST_LANES = 16;

/** The lanes, a power of two, that share a row of this length. */
export function lanesFor(length: number): number {
  const elements = elementFor(length) === 'vec4f' ? length / 4 : length;
  return Math.min(MOST_LANES, 2 ** Math.ceil(Math.log2(elements)));
}

/**
 * Shares a workgroup's threads among ROWS rows, LANES to each. `rowSum` and `rowMax` reduce over a row's lanes. All of
 * the threads must call them together, so none may return early.
 */
export function lanesShader(lanes: number): string {
  const reduction = (name: string, combined: string) => /* wgsl */ `
    fn ${name}(lane: u32, value: f32) -> f32 {
      ${lanes === 1 ? '' : 'workgroupBarrier();'}
      laneValues[lane] = value;
      ${lanes === 1 ? '' : 'workgroupBarrier();'}
      let first = lane - lane % LANES;
      var result = laneValues[first];
      for (var other = 1u; other < LANES; other++) { let next = laneValues[first + other]; result = ${combined}; }
      return result;
    }`;
  return /* wgsl */ `
    const LANES = ${lanes}u;
    const ROWS = ${WORKGROUP / lanes}u;
    var<workgroup> laneValues: array<f32, ${WORKGROUP}>;
    ${reduction('rowSum', 'result + next')}
    ${reduction('rowMax', 'max(result, next)')}`;
}

/** The factors of element i, and of elements i..i+3, under the mask in `maskUniforms`. */
export function dropoutShader(drops: boolean): string {
  const hashed = /* wgsl */ `
    var h = (i + vec4u(0, 1, 2, 3)) * 0x9e3779b1u + u.seed;
    h = (h ^ (h >> vec4u(16))) * 0x21f0aaadu;
    h = (h ^ (h >> vec4u(15))) * 0x735a2d97u;
    return select(vec4f(u.keepScale), vec4f(0), bitcast<vec4i>(h) < vec4i(bitcast<i32>(u.threshold)));`;
  return /* wgsl */ `
    fn dropout4(i: u32) -> vec4f { ${drops ? hashed : 'return vec4f(1);'} }
    fn dropout(i: u32) -> f32 { return dropout4(i).x; }`;
}

export function maskUniforms(mask: Mask, integers: Record<string, number>, floats?: Record<string, number>) {
  return {
    mask,
    integers: { seed: mask.seed, threshold: mask.threshold, ...integers },
    floats: { ...floats, keepScale: mask.scale },
  };
}
