import { findGpu, GPU_NEEDS } from '#host';
import { GpuError, InputError, messageOf } from '../common/errors.ts';
import { installKernels, type Kernels } from './kernels.ts';
import { replaceStockMatMul } from './ops/mat-mul.ts';
import { differs, probe } from './self-check.ts';
import * as tf from './tf.ts';
import { wasmKernels } from './wasm/kernels.ts';
import { WasmModule } from './wasm/module.ts';

export type BackendName = 'wasm' | 'webgpu';
export type BackendChoice = BackendName | 'auto';

export interface Backend {
  name: BackendName;
  /** What does the work, in words. */
  device: string;
  /** Why this backend and not the other, in sentences. */
  reason: string;
  /** Under 'auto': the name of a real GPU, which runs time against Wasm. */
  realGpu?: string;
}

interface Adapter {
  adapter: GPUAdapter;
  label: string;
  software: boolean;
}

let wasm: Promise<WasmModule> | undefined;
let found: Promise<Adapter> | undefined;
let started: Promise<void> | undefined;

/** An adapter opens one device only. After a failure, the next use of WebGPU starts afresh. */
const forgetGpu = () => (found = started = undefined);

/** Makes a backend current in this thread. 'auto' gives Wasm, since only a run's timing can show a GPU to be faster. */
export async function selectBackend(choice: BackendChoice): Promise<Backend> {
  if (choice === 'wasm') return useWasm('You chose it.');
  if (choice === 'webgpu') {
    return useGpu('You chose it.').catch((error) => {
      const advice = `Use the Wasm backend. WebGPU needs ${GPU_NEEDS}.`;
      throw new InputError(`WebGPU cannot be used because ${messageOf(error)}. ${advice}`, 'bad-setting', ['backend']);
    });
  }
  const gpu = await adapter().catch(messageOf);
  if (typeof gpu === 'string') return useWasm(`Chosen because ${gpu}.`);
  const { label, software } = gpu;
  if (software) {
    return useWasm(
      `Chosen because the only WebGPU adapter (${label}) is emulated in software, which is many times slower.`,
    );
  }
  return {
    ...(await useWasm(`A run takes WebGPU on ${label} instead if its steps are faster there.`)),
    realGpu: label,
  };
}

export async function useWasm(reason: string): Promise<Backend> {
  const { relaxedSimd } = await (wasm ??= startWasm());
  await tf.setBackend('wasm');
  return { name: 'wasm', device: relaxedSimd ? 'Wasm SIMD with fused multiply-add' : 'Wasm SIMD', reason };
}

/** Rejects with a `GpuError` whose message is a clause, and then leaves Wasm current. */
export async function useGpu(reason: string): Promise<Backend> {
  await useWasm(reason);
  const gpu = await adapter();
  await (started ??= startGpu(gpu.adapter).catch(async (error) => {
    forgetGpu();
    await tf.setBackend('wasm');
    failToStart(error);
  }));
  await tf.setBackend('webgpu');
  return { name: 'webgpu', device: `WebGPU on ${gpu.label}`, reason };
}

/** Must come before any `selectBackend`. Without relaxed SIMD, the kernels are the ones that Safari runs. */
export function startWasm(allowRelaxedSimd = true): Promise<WasmModule> {
  return (wasm = WasmModule.load(allowRelaxedSimd).then((module) => {
    install('wasm', wasmKernels(module));
    return module;
  }));
}

function failToStart(cause: unknown): never {
  throw new GpuError(`the GPU failed to start (${messageOf(cause)})`, { cause });
}

function adapter(): Promise<Adapter> {
  if (!found) (found = findAdapter()).catch(forgetGpu);
  return found;
}

async function findAdapter(): Promise<Adapter> {
  const gpu = await findGpu().catch(failToStart);
  if (!gpu) throw new GpuError('WebGPU is not available here');
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' }).catch(failToStart);
  if (!adapter) throw new GpuError('no GPU adapter was found');
  if (!adapter.info) throw new GpuError('this version of WebGPU is too old to describe its adapter');
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const label = description || `${vendor} ${architecture}`.trim() || 'an unnamed GPU';
  return { adapter, label, software: isFallbackAdapter || architecture === 'swiftshader' };
}

/** Opens a device with the default limits, and makes it current with no check. */
export async function installGpu(adapter: GPUAdapter): Promise<void> {
  const { webgpuKernels } = await import('./webgpu/kernels.ts');
  const device = await adapter.requestDevice();
  void device.lost.then(forgetGpu);
  install('webgpu', webgpuKernels(device, adapter.info));
  await tf.setBackend('webgpu');
}

async function startGpu(adapter: GPUAdapter): Promise<void> {
  const expected = await probe();
  await installGpu(adapter);
  const results = await probe();
  const wrong = Object.keys(expected).find((name) => differs(results[name], expected[name]));
  if (wrong) throw new Error(`it computed a wrong ${wrong} in the self-check`);
}

function install(name: BackendName, implementation: Kernels): void {
  installKernels(name, implementation);
  replaceStockMatMul(name);
}
