// What the compute layer needs from a browser. `#host` in package.json picks this file or its twin for Node.
import simdBinary from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import { clear, createStore, get, set, values } from 'idb-keyval';
import type { StepTimes, StepTimeStore } from './step-times.ts';

/** Where TensorFlow.js finds its Wasm binary. */
export const wasmBinary: string | undefined = simdBinary;

export function enableRelaxedSimd(): void {
  // A page cannot change its engine's flags.
}

export async function findGpu(): Promise<GPU | undefined> {
  return navigator.gpu;
}

export const GPU_NEEDS = 'a browser that has it, a GPU, and a page from https or localhost';

const store = createStore('craft-lab-step-times', 'times');

export const stepTimes: StepTimeStore = {
  get: async (key) => get(key, store),
  set: async (key, times) => set(key, times, store),
  inTurn: (work) => navigator.locks.request('craft-lab-step-times', work),
};

export const allStepTimes = async () => values<StepTimes>(store);
export const forgetStepTimes = async () => clear(store);
