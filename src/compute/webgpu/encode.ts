// From queued dispatches to what a compute pass needs: buffers, uniforms and bind groups.
import type { BufferPool, PooledBuffer } from './buffer-pool.ts';
import type { Block, Dispatch } from './dispatch.ts';

/** The numbers in 256 bytes, of which a binding's offset must be a multiple. */
export const BINDING_ALIGNMENT = 64;

export interface Command extends Pick<Dispatch, 'pipeline' | 'workgroups'> {
  bindings: GPUBufferBinding[];
  bindGroup: GPUBindGroup;
}

export function memoryOf(block: Block, pool: BufferPool): PooledBuffer {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  return (block.memory ??= pool.acquire(4 * block.size, usage));
}

/**
 * A block that nobody owns has a buffer only from its first use to its last. A command that matches the one at its
 * place in `earlier` takes over its bind group. Whatever is taken from the pool for the commands alone is free again
 * on return, so they must be submitted before the pool next lends.
 */
export function prepare(device: GPUDevice, pool: BufferPool, dispatches: Dispatch[], earlier: Command[]) {
  if (!dispatches.length) return { commands: [], writeUniforms() {} };
  const lastUses = new Map<Block, Dispatch>();
  const starts = [0];
  for (const dispatch of dispatches) {
    for (const { block } of dispatch.ranges) lastUses.set(block, dispatch);
    starts.push(starts.at(-1)! + BINDING_ALIGNMENT * Math.ceil(dispatch.uniforms.length / BINDING_ALIGNMENT));
  }
  const words = new Uint32Array(starts.at(-1)!);
  const uniforms = pool.acquire(words.byteLength, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);

  const commands = dispatches.map((dispatch, index): Command => {
    const { pipeline, ranges, workgroups } = dispatch;
    const start = starts[index];
    words.set(dispatch.uniforms, start);
    const bindings = ranges.map(({ block, offset, size, alignment }, binding): GPUBufferBinding => {
      const { buffer } = memoryOf(block, pool);
      if (dispatch.kind === 'stock') return { buffer, offset: 4 * offset, size: 4 * size };
      words[start + binding] = offset / alignment;
      return { buffer };
    });
    bindings.push({ buffer: uniforms.buffer, offset: 4 * start, size: 4 * (starts[index + 1] - start) });
    for (const { block } of ranges) if (!block.owners && lastUses.get(block) === dispatch) block.memory!.free = true;

    const match = earlier[index];
    if (match?.pipeline === pipeline && same(match.bindings, bindings)) return { ...match, workgroups };
    const entries = bindings.map((resource, binding) => ({ binding, resource }));
    const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    return { pipeline, workgroups, bindings, bindGroup };
  });
  uniforms.free = true;

  const masked = dispatches.flatMap(({ mask, ranges }, index) =>
    mask ? { mask, at: starts[index] + ranges.length } : [],
  );
  /** Must precede each submit of the commands. */
  function writeUniforms(): void {
    for (const { mask, at } of masked) words[at] = mask.seed;
    device.queue.writeBuffer(uniforms.buffer, 0, words);
  }
  return { commands, writeUniforms };
}

function same(these: GPUBufferBinding[], those: GPUBufferBinding[]): boolean {
  return these.every(
    (a, i) => a.buffer === those[i].buffer && a.offset === those[i].offset && a.size === those[i].size,
  );
}

export function encodePass(encoder: GPUCommandEncoder, commands: Command[]): void {
  const pass = encoder.beginComputePass();
  for (const { pipeline, bindGroup, workgroups } of commands) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(workgroups[0], workgroups[1], workgroups[2]);
  }
  pass.end();
}
