import { enableRelaxedSimd, wasmBinary } from '#host';
import { BackendWasm, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '../tf.ts';
import { plain, relaxed } from './assembly/index.ts?assemblyscript';

type Export =
  | 'adam'
  | 'addNorm'
  | 'addNormGradient'
  | 'addScaled'
  | 'applyGate'
  | 'argMaxLinear'
  | 'argMaxScratch'
  | 'attention'
  | 'attentionScratch'
  | 'columnSums'
  | 'contract'
  | 'copyBlock'
  | 'crossEntropy'
  | 'gatedProduct'
  | 'gemm'
  | 'gemmScratch'
  | 'markLargest'
  | 'pointwise'
  | 'recurrent'
  | 'recurrentGradient'
  | 'reluDropout'
  | 'rollingSvd'
  | 'sparseProduct'
  | 'sparseTransposedProduct'
  | 'svdScratch'
  | 'transpose';

/** What we use of the backend's Emscripten module, whose own types are not published. */
interface Emscripten {
  asm: { memory: WebAssembly.Memory };
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
}

const emscripten = (backend: BackendWasm) => backend.wasm as unknown as Emscripten;

/** Our compiled kernels, running inside the memory of TensorFlow.js's Wasm backend. */
export class WasmModule {
  private scratchStart = 0;
  private scratchSize = 0;

  private constructor(
    readonly backend: BackendWasm,
    readonly call: Record<Export, (...args: number[]) => number>,
    readonly relaxedSimd: boolean,
  ) {}

  static async load(allowRelaxedSimd: boolean): Promise<WasmModule> {
    const backend = await startStockWasm();
    const { memory } = emscripten(backend).asm;

    const relaxedBytes = decode(relaxed);
    if (!WebAssembly.validate(relaxedBytes)) enableRelaxedSimd();
    const relaxedSimd = allowRelaxedSimd && WebAssembly.validate(relaxedBytes);
    const { instance } = await WebAssembly.instantiate(relaxedSimd ? relaxedBytes : decode(plain), { env: { memory } });
    return new WasmModule(backend, instance.exports as WasmModule['call'], relaxedSimd);
  }

  /** Valid until the next allocation, which may grow the memory. */
  get heap(): Uint8Array {
    return emscripten(this.backend).HEAPU8;
  }

  address(tensor: tf.TensorInfo): number {
    return this.backend.getMemoryOffset(tensor.dataId);
  }

  /** The address of at least this many floats, on a cache line. Valid until the next call. */
  scratch(floats: number): number {
    if (floats > this.scratchSize) {
      emscripten(this.backend)._free(this.scratchStart);
      this.scratchStart = emscripten(this.backend)._malloc(4 * floats + 64) >>> 0;
      this.scratchSize = floats;
    }
    return Math.ceil(this.scratchStart / 64) * 64;
  }
}

/** TensorFlow.js's own Wasm backend, on one thread. */
export async function startStockWasm(): Promise<BackendWasm> {
  // Threads are ours to start. The stock ones need shared memory, and would switch on under cross-origin isolation.
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  if (wasmBinary) {
    setWasmPaths({
      'tfjs-backend-wasm.wasm': wasmBinary,
      'tfjs-backend-wasm-simd.wasm': wasmBinary,
      'tfjs-backend-wasm-threaded-simd.wasm': wasmBinary,
    });
  }
  if (!(await tf.setBackend('wasm'))) throw new Error('WebAssembly with SIMD did not start. Use a current browser.');
  return tf.backend() as BackendWasm;
}

/** A float32 tensor's values where they lie, on the Wasm backend. Valid until the next allocation. */
export function wasmView(tensor: tf.Tensor): Float32Array {
  return (tf.backend() as BackendWasm).typedArrayFromHeap(tensor) as Float32Array;
}

function decode(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}
