import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from '../tf.ts';

export const WORKGROUP = 64;

type Element = 'f32' | 'i32' | 'vec4f';

/** A tensor, bound as an array of its own type unless another is given. */
export type Binding = tf.Tensor | readonly [tf.Tensor, Element];

/** One dispatch. The launcher declares the buffers, and the uniforms as `u`, then calls the shader's `run(group, lane)`. */
export interface Launch<Variant> {
  /** WGSL for a variant. Each distinct variant is compiled once, so it must settle the buffers' names and types. */
  shader: (variant: Variant) => string;
  variant: Variant;
  threads: number;
  reads: Record<string, Binding>;
  writes: Record<string, Binding>;
  /** Declared as u32. */
  integers: Record<string, number>;
  floats?: Record<string, number>;
}

/** The parts of TensorFlow.js's backend that let our dispatches share its command encoder and buffer pool. */
interface Internals {
  commandEncoder: GPUCommandEncoder | null;
  computePassEncoder: GPUComputePassEncoder | null;
  commandQueueOwnedIds: WeakSet<object>;
  dispatchCountInPass: number;
}

const UNIFORM_BYTES = 256;
const UNIFORM_SLOTS = 256;
const DISPATCHES_PER_SUBMIT = 32;
const MAX_WORKGROUPS_PER_SIDE = 65535;

/** Runs shaders on tensors. `runWebGPUProgram` allows one output and no updates in place, which is too few. */
export class Launcher {
  private readonly internals: Internals;
  private readonly pipelines = new Map<unknown, Map<string, [GPUComputePipeline, GPUBindGroupLayout]>>();
  private readonly uniforms: GPUBuffer;
  private slot = 0;

  constructor(
    readonly backend: WebGPUBackend,
    /** The adapter is emulated on the processor. */
    readonly software: boolean,
  ) {
    this.internals = backend as unknown as Internals;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.uniforms = backend.device.createBuffer({ size: UNIFORM_SLOTS * UNIFORM_BYTES, usage });
    tf.env().set('WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE', DISPATCHES_PER_SUBMIT);
  }

  empty(shape: number[], dtype: 'float32' | 'int32' = 'float32'): tf.Tensor {
    return tf.engine().makeTensorFromTensorInfo(this.backend.makeTensorInfo(shape, dtype));
  }

  run<Variant>(launch: Launch<Variant>): void {
    const [pipeline, layout] = this.pipeline(launch);
    const resources = [
      this.writeUniforms(launch),
      ...Object.values(launch.reads).map((entry) => ({ buffer: this.buffer(typed(entry)[0], false) })),
      ...Object.values(launch.writes).map((entry) => ({ buffer: this.buffer(typed(entry)[0], true) })),
    ];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const workgroups = Math.ceil(launch.threads / WORKGROUP);
    const lines = Math.ceil(workgroups / MAX_WORKGROUPS_PER_SIDE);

    this.backend.ensureCommandEncoderReady();
    const pass = (this.internals.computePassEncoder ??= this.internals.commandEncoder!.beginComputePass());
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.backend.device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(Math.ceil(workgroups / lines), lines);
    if (++this.internals.dispatchCountInPass >= DISPATCHES_PER_SUBMIT) this.submit();
  }

  copy(from: tf.Tensor, fromOffset: number, to: tf.Tensor, toOffset: number, count: number): void {
    const [source, target] = [this.buffer(from, false), this.buffer(to, true)];
    this.backend.ensureCommandEncoderReady();
    this.backend.endComputePassEncoder();
    this.internals.commandEncoder!.copyBufferToBuffer(source, 4 * fromOffset, target, 4 * toOffset, 4 * count);
  }

  submit(): void {
    this.backend.endComputePassEncoder();
    if (this.internals.commandEncoder) this.backend.submitQueue();
  }

  private buffer({ dataId }: tf.Tensor, written: boolean): GPUBuffer {
    this.backend.uploadToGPU(dataId);
    this.internals.commandQueueOwnedIds.add(dataId);
    const data = this.backend.tensorMap.get(dataId);
    if (written) Object.assign(data, { values: null }); // forget what an earlier read cached
    return data.resource as GPUBuffer;
  }

  /** A slot is written again only long after the submit that used it, and the queue keeps that order. */
  private writeUniforms({ integers, floats = {} }: Pick<Launch<unknown>, 'integers' | 'floats'>): GPUBufferBinding {
    const bits = new Uint32Array(new Float32Array(Object.values(floats)).buffer);
    const offset = (this.slot++ % UNIFORM_SLOTS) * UNIFORM_BYTES;
    this.backend.queue.writeBuffer(this.uniforms, offset, new Uint32Array([...Object.values(integers), ...bits]));
    return { buffer: this.uniforms, offset, size: UNIFORM_BYTES };
  }

  private pipeline<Variant>(launch: Launch<Variant>): [GPUComputePipeline, GPUBindGroupLayout] {
    const variants = this.pipelines.get(launch.shader) ?? new Map();
    this.pipelines.set(launch.shader, variants);
    const key = JSON.stringify(launch.variant);
    if (!variants.has(key)) {
      const { device } = this.backend;
      const module = device.createShaderModule({ code: source(launch) });
      const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
      variants.set(key, [pipeline, pipeline.getBindGroupLayout(0)]);
    }
    return variants.get(key);
  }
}

function typed(entry: Binding): readonly [tf.Tensor, Element] {
  return entry instanceof tf.Tensor ? [entry, entry.dtype === 'int32' ? 'i32' : 'f32'] : entry;
}

function source<Variant>({ shader, variant, reads, writes, integers, floats = {} }: Launch<Variant>): string {
  const buffers = Object.entries({ ...reads, ...writes });
  const declarations = buffers.map(([name, entry], index) => {
    const access = name in writes ? 'read_write' : 'read';
    return `@group(0) @binding(${index + 1}) var<storage, ${access}> ${name}: array<${typed(entry)[1]}>;`;
  });
  const fields = [
    ...Object.keys(integers).map((name) => `${name}: u32`),
    ...Object.keys(floats).map((name) => `${name}: f32`),
  ];
  return /* wgsl */ `
    struct Uniforms { ${fields.join(', ')} }
    @group(0) @binding(0) var<uniform> u: Uniforms;
    ${declarations.join('\n')}
    fn threadOf(group: u32, lane: u32) -> u32 { return group * ${WORKGROUP} + lane; }
    ${shader(variant)}

    @compute @workgroup_size(${WORKGROUP})
    fn main(
      @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) lane: u32
    ) {
      ${buffers.map(([name]) => `_ = &${name};`).join(' ')}
      run(group.y * grid.x + group.x, lane);
    }`;
}
