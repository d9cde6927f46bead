import type { Mask } from '../dropout.ts';
import * as tf from '../tf.ts';
import { bitsOf, type QueuedBackend } from './backend.ts';
import type { Dispatch } from './dispatch.ts';

export const WORKGROUP = 64;
const MAX_WORKGROUPS_PER_SIDE = 65535;

type Element = 'f32' | 'i32' | 'vec4f';

/** A tensor, bound as an array of its own type unless another is given. */
export type Binding = tf.Tensor | readonly [tf.Tensor, Element];

/** One dispatch. The launcher declares the arrays, and the uniforms as `u`, then calls the shader's `run(group, lane)`. */
export interface Launch<Variant> {
  /** WGSL for a variant. Each distinct variant is compiled once, so it must settle the arrays' names and types. */
  shader: (variant: Variant) => string;
  variant: Variant;
  threads: number;
  reads: Record<string, Binding>;
  writes: Record<string, Binding>;
  /** Declared as u32. */
  integers: Record<string, number>;
  floats?: Record<string, number>;
  /** Its seed is the first of the integers. */
  mask?: Mask;
}

/** Runs shaders on tensors. `runWebGPUProgram` allows one output and no updates in place, which is too few. */
export class Launcher {
  private readonly pipelines = new Map<unknown, Map<string, GPUComputePipeline>>();

  constructor(readonly backend: QueuedBackend) {}

  empty(shape: number[], dtype: 'float32' | 'int32' = 'float32'): tf.Tensor {
    return tf.engine().makeTensorFromTensorInfo(this.backend.makeTensorInfo(shape, dtype));
  }

  run<Variant>(launch: Launch<Variant>): void {
    this.backend.commands.push(this.dispatchOf(launch));
  }

  /** The queue drops most copies. The rest run as a shader, which need not end the compute pass. */
  copy(from: tf.Tensor, fromOffset: number, to: tf.Tensor, toOffset: number, size: number): void {
    const bindings = { reads: { source: [from, 'i32'] }, writes: { out: [to, 'i32'] } } as const;
    const copy = this.dispatchOf({ shader: copyShader, variant: null, threads: size, ...bindings, integers: { size } });
    [fromOffset, toOffset].forEach((offset, index) => Object.assign(copy.ranges[index], { offset, size }));
    this.backend.commands.push({ ...copy, kind: 'copy' });
  }

  private dispatchOf<Variant>(launch: Launch<Variant>): Dispatch {
    const [reads, writes] = [Object.values(launch.reads), Object.values(launch.writes)];
    const ranges = [...reads, ...writes]
      .map(typed)
      .map(([tensor, type], index) => this.backend.rangeOf(tensor, type === 'vec4f' ? 4 : 1, index >= reads.length));
    const [integers, floats] = [Object.values(launch.integers), Object.values(launch.floats ?? {})];
    const uniforms = new Uint32Array(ranges.length + integers.length + floats.length);
    uniforms.set(integers, ranges.length);
    uniforms.set(bitsOf(floats), ranges.length + integers.length);

    const count = Math.ceil(launch.threads / WORKGROUP);
    const lines = Math.ceil(count / MAX_WORKGROUPS_PER_SIDE) || 1;
    const workgroups = [Math.ceil(count / lines), lines, 1];
    return { kind: 'ours', pipeline: this.pipeline(launch), ranges, uniforms, workgroups, mask: launch.mask };
  }

  private pipeline<Variant>(launch: Launch<Variant>): GPUComputePipeline {
    const variants = this.pipelines.get(launch.shader) ?? new Map();
    this.pipelines.set(launch.shader, variants);
    const key = JSON.stringify(launch.variant);
    if (!variants.has(key)) {
      const { device } = this.backend;
      const module = device.createShaderModule({ code: source(launch) });
      variants.set(key, device.createComputePipeline({ layout: 'auto', compute: { module } }));
    }
    return variants.get(key);
  }
}

const copyShader = () => /* wgsl */ `
  fn run(group: u32, lane: u32) {
    let i = threadOf(group, lane);
    if (i < u.size) { out[i] = source[i]; }
  }`;

function typed(entry: Binding): readonly [tf.Tensor, Element] {
  return 'dtype' in entry ? [entry, entry.dtype === 'int32' ? 'i32' : 'f32'] : entry;
}

/** A tensor may start anywhere in its buffer, so `x[i]` in a shader becomes `x[u.xOffset + i]`. */
function source<Variant>({ shader, variant, reads, writes, integers, floats = {} }: Launch<Variant>): string {
  const arrays = { ...reads, ...writes };
  const names = Object.keys(arrays);
  const declarations = names.map((name, index) => {
    const access = name in writes ? 'read_write' : 'read';
    return `@group(0) @binding(${index}) var<storage, ${access}> ${name}: array<${typed(arrays[name])[1]}>;`;
  });
  const fields = [
    ...names.map((name) => `${name}Offset: u32`),
    ...Object.keys(integers).map((name) => `${name}: u32`),
    ...Object.keys(floats).map((name) => `${name}: f32`),
  ];
  return /* wgsl */ `
    ${declarations.join('\n')}
    struct Uniforms { ${fields.join(', ')} }
    @group(0) @binding(${names.length}) var<uniform> u: Uniforms;
    fn threadOf(group: u32, lane: u32) -> u32 { return group * ${WORKGROUP} + lane; }
    ${shader(variant).replace(new RegExp(`\\b(${names.join('|')})\\[`, 'g'), '$1[u.$1Offset + ')}

    @compute @workgroup_size(${WORKGROUP})
    fn main(
      @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) lane: u32
    ) {
      ${names.map((name) => `_ = &${name};`).join(' ')}
      run(group.y * grid.x + group.x, lane);
    }`;
}
