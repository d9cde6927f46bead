import { findGpu, GPU_NEEDS } from '#host';
import { InputError, messageOf } from '../common/errors.ts';
import { installKernels, type Kernels } from './kernels.ts';
import { replaceStockMatMul } from './ops/mat-mul.ts';
import { disagreement, probe } from './self-check.ts';
import * as tf from './tf.ts';
import { wasmKernels } from './wasm/kernels.ts';
import { WasmModule } from './wasm/module.ts';

export type BackendName = 'wasm' | 'webgpu';
export type BackendChoice = BackendName | 'auto';

export interface Backend {
  name: BackendName;
  /** What does the work, in words. */
  device: string;
  /** Why this backend and not the other: a sentence. */
  reason: string;
}

/** An adapter, or the reason why there is none, as a clause. */
type Found = { adapter: GPUAdapter; label: string; software: boolean } | { problem: string };

let wasm: Promise<WasmModule> | undefined;
let found: Promise<Found> | undefined;
let gpuProblem: Promise<string | undefined> | undefined;

/** Makes a backend current in this thread. 'auto' takes a real GPU that passes the self-check, and otherwise Wasm. */
export async function selectBackend(choice: BackendChoice): Promise<Backend> {
  const { relaxedSimd } = await (wasm ??= startWasm());
  const onWasm = async (reason: string): Promise<Backend> => {
    await tf.setBackend('wasm');
    return { name: 'wasm', device: relaxedSimd ? 'Wasm SIMD with fused multiply-add' : 'Wasm SIMD', reason };
  };
  const without = (problem: string) => {
    if (choice === 'auto') return onWasm(`Chosen because ${problem}.`);
    throw new InputError(
      `WebGPU cannot be used because ${problem}. Choose the Wasm backend. WebGPU needs ${GPU_NEEDS}.`,
    );
  };
  if (choice === 'wasm') return onWasm('You chose it.');

  const gpu = await (found ??= findAdapter().catch((error) => ({ problem: failedToStart(error) })));
  if ('problem' in gpu) return without(gpu.problem);
  if (gpu.software && choice === 'auto') {
    return without(`the only WebGPU adapter (${gpu.label}) is emulated in software, which is many times slower`);
  }
  const problem = await (gpuProblem ??= startGpu(gpu.adapter).catch(failedToStart));
  if (problem) return without(problem);

  await tf.setBackend('webgpu');
  const reason = choice === 'auto' ? 'Chosen because it is a real GPU and passed the self-check.' : 'You chose it.';
  return { name: 'webgpu', device: `WebGPU on ${gpu.label}`, reason };
}

/** Must come before any `selectBackend`. Without relaxed SIMD, the kernels are the ones that Safari runs. */
export function startWasm(allowRelaxedSimd = true): Promise<WasmModule> {
  return (wasm = WasmModule.load(allowRelaxedSimd).then((module) => {
    install('wasm', wasmKernels(module));
    return module;
  }));
}

const failedToStart = (error: unknown) => `it failed to start (${messageOf(error)})`;

async function findAdapter(): Promise<Found> {
  const gpu = await findGpu();
  if (!gpu) return { problem: 'WebGPU is not available here' };
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return { problem: 'no GPU adapter was found' };
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const label = description || `${vendor} ${architecture}`.trim() || 'an unnamed GPU';
  return { adapter, label, software: isFallbackAdapter || architecture === 'swiftshader' };
}

/** Opens a device with the default limits and checks it against Wasm. Returns what is wrong with it, if anything. */
async function startGpu(adapter: GPUAdapter): Promise<string | undefined> {
  await tf.setBackend('wasm');
  const expected = await probe();

  const { webgpuKernels } = await import('./webgpu/kernels.ts');
  const device = await adapter.requestDevice();
  void device.lost.then(() => (found = gpuProblem = undefined));
  install('webgpu', webgpuKernels(device, adapter.info));
  await tf.setBackend('webgpu');
  const wrong = disagreement(await probe(), expected);
  return wrong && `the GPU computed a wrong ${wrong} in the self-check`;
}

function install(name: BackendName, implementation: Kernels): void {
  installKernels(name, implementation);
  replaceStockMatMul(name);
}
