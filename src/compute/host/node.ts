// What the compute layer needs from Node. `#host` in package.json picks this file or its twin for browsers.
import { setFlagsFromString } from 'node:v8';

/** Under Node, TensorFlow.js finds its Wasm binary by itself. */
export const wasmBinary: string | undefined = undefined;

/** Node 20 keeps relaxed SIMD behind a flag. */
export function enableRelaxedSimd(): void {
  setFlagsFromString('--experimental-wasm-relaxed-simd');
}

/** WebGPU from Dawn, if that optional package is installed and loads on this system. */
export async function findGpu(): Promise<GPU | undefined> {
  const dawn = await import('webgpu').catch(() => undefined);
  if (!dawn) return undefined;
  Object.assign(globalThis, dawn.globals);
  // TensorFlow.js looks for navigator.gpu, and Node 20 has no navigator.
  const navigator = globalThis.navigator ?? Object.assign(globalThis, { navigator: {} }).navigator;
  return Object.assign(navigator, { gpu: navigator.gpu ?? dawn.create([]) }).gpu;
}
