// Queued work names blocks of memory, which get their buffers only when it is submitted. Sizes count 4-byte numbers.
import type { Mask } from '../dropout.ts';
import type { PooledBuffer } from './buffer-pool.ts';

/** The memory of one tensor. */
export class Block {
  memory?: PooledBuffer;
  /** Its tensor, until that is disposed of, and each recording that uses it. */
  owners = 1;

  constructor(readonly size: number) {}
}

/** The range of a block that is bound to one of a shader's arrays. */
export interface Range {
  block: Block;
  offset: number;
  size: number;
  /** The shader can take any offset that is a multiple of this. */
  alignment: number;
  /** It may be read as well. */
  written: boolean;
}

export interface Dispatch {
  pipeline: GPUComputePipeline;
  /** In the order of their bindings. The uniforms are bound after them. */
  ranges: Range[];
  uniforms: Uint32Array;
  workgroups: number[];
  /** Its seed is the uniform after the offsets. */
  mask?: Mask;
  /** Our shaders take their ranges' offsets as their first uniforms. TensorFlow.js's need them in the bindings. */
  kind: 'ours' | 'stock' | 'copy';
}

/**
 * Drops each copy into or out of a temporary block, where the shaders can use the other range in its place. So weights
 * are read from the flat vector that holds them, and their gradients are written straight into another.
 */
export function elideCopies(dispatches: Dispatch[]): Dispatch[] {
  let kept = dispatches;
  for (const copy of dispatches.filter((dispatch) => dispatch.kind === 'copy')) {
    const [from, to] = copy.ranges;
    if (merge(kept, copy, to, from) || merge(kept, copy, from, to)) kept = kept.filter((other) => other !== copy);
  }
  return kept;
}

/** Moves every use of the temporary's block into `home`, if no dispatch could tell the difference. */
function merge(dispatches: Dispatch[], copy: Dispatch, temporary: Range, home: Range): boolean {
  const { block, written: copiedIn } = temporary;
  if (block.owners || block.memory || temporary.size < block.size) return false;
  const usesBlock = ({ ranges }: Dispatch) => ranges.some((range) => range.block === block);
  const life = dispatches.slice(dispatches.findIndex(usesBlock), dispatches.findLastIndex(usesBlock) + 1);
  if (copy !== (copiedIn ? life.shift() : life.pop())) return false;

  const overlaps = ({ offset, size }: Range) => offset < home.offset + home.size && home.offset < offset + size;
  const moved: Range[] = [];
  for (const { ranges } of life) {
    const own = ranges.filter((range) => range.block === block);
    const neighbours = ranges.filter((range) => range.block === home.block);
    if (neighbours.some((range) => overlaps(range) && (range.written || !copiedIn))) return false;
    if (own.some((range) => home.offset % range.alignment || (copiedIn && range.written))) return false;
    // WebGPU refuses a dispatch that binds one buffer twice, unless it only reads it.
    if (own.length && neighbours.length && [...own, ...neighbours].some((range) => range.written)) return false;
    moved.push(...own);
  }
  for (const range of moved) Object.assign(range, { block: home.block, offset: home.offset + range.offset });
  return true;
}
