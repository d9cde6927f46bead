import { WebGPUBackend, type WebGPUProgram } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from '../tf.ts';
import { Block, type Range } from './dispatch.ts';
import { BINDING_ALIGNMENT } from './encode.ts';
import { CommandQueue } from './queue.ts';

type Field = { type: string; data: number[] };

/** Without the methods that it declares private, two of which are replaced below. */
const StockBackend = WebGPUBackend as new (
  device: GPUDevice,
  info?: GPUAdapterInfo,
) => Omit<WebGPUBackend, 'uploadToGPU' | 'read' | 'memory'>;

/** TensorFlow.js's backend with its memory and dispatches handed to our queue, so its kernels are recorded with ours. */
export class QueuedBackend extends StockBackend {
  readonly commands = new CommandQueue(this.device);

  /** Gives the tensor's block, which stands where the stock backend keeps a buffer. */
  uploadToGPU(dataId: object): Block {
    const data = this.dataOf(dataId);
    if (data.resource) return data.resource;
    const { values, shape, dtype } = data;
    const block = new Block(tf.util.sizeFromShape(shape));
    if (values) this.commands.write(block, dtype === 'bool' ? new Int32Array(values) : values);
    Object.assign(data, { resource: block, values: null });
    return block;
  }

  rangeOf({ dataId }: tf.TensorInfo, alignment: number, written: boolean): Range {
    const block = this.uploadToGPU(dataId);
    return { block, offset: 0, size: block.size, alignment, written };
  }

  /** Keeps no copy of the values, since shaders change tensors in place. */
  async read(dataId: object): Promise<tf.backend_util.BackendValues> {
    const { values, resource, dtype } = this.dataOf(dataId);
    return values ?? tf.util.convertBackendValuesAndArrayBuffer(await this.commands.read(resource!), dtype);
  }

  memory() {
    return { numBytesAllocatedInGPU: this.commands.pool.bytes, unreliable: false };
  }

  releaseResource(dataId: object): void {
    const { resource } = this.dataOf(dataId);
    if (resource) this.commands.release(resource);
  }

  /** Runs a stock shader, whose uniforms are NaN, ∞, each tensor's shape and strides, the size, and then its own. */
  recordAndSubmit(program: WebGPUProgram, output: tf.TensorInfo, inputs: tf.TensorInfo[], own: Field[] = []): void {
    const size = tf.util.sizeFromShape(program.outputShape) / (program.outputComponent ?? 1);
    const shapes = [...inputs, output].flatMap(({ shape }) => [shape, tf.util.computeStrides(shape)]);
    this.commands.push({
      kind: 'stock',
      pipeline: program.pipeline as GPUComputePipeline,
      ranges: [output, ...inputs].map((tensor, index) => this.rangeOf(tensor, BINDING_ALIGNMENT, index === 0)),
      uniforms: pack([
        { type: 'float32', data: [NaN, Infinity] },
        ...[...shapes, ...(program.size ? [[size]] : [])].map((data) => ({ type: 'int32', data })),
        ...own,
      ]),
      workgroups: program.dispatch,
    });
  }

  private dataOf(dataId: object) {
    type Data = { shape: number[]; dtype: tf.DataType; values: Float32Array | Int32Array | null; resource?: Block };
    return this.tensorMap.get(dataId) as unknown as Data;
  }
}

export function bitsOf(floats: number[]): Uint32Array {
  return new Uint32Array(new Float32Array(floats).buffer);
}

/** Lays fields out as WGSL does. One of five or six numbers takes the room of eight, and an empty one holds a 1. */
function pack(fields: Field[]): Uint32Array {
  const words: number[] = [];
  const alignTo = (count: number) => words.push(...new Array((count - (words.length % count)) % count).fill(0));
  for (const { type, data } of fields) {
    alignTo(data.length > 2 ? 4 : data.length || 1);
    words.push(...(type === 'float32' ? bitsOf(data) : data.length ? data : [1]));
    if (data.length > 4) alignTo(4);
  }
  return new Uint32Array(words);
}
