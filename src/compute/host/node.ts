// What the compute layer needs from Node. `#host` in package.json picks this file or its twin for browsers.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { cpus, homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { StepTimeStore } from './step-times.ts';

/** Under Node, TensorFlow.js finds its Wasm binary by itself. */
export const wasmBinary: string | undefined = undefined;

/** Node 20 keeps relaxed SIMD behind a flag. Its compiler also runs out of registers in loops that it unrolls. */
export function enableRelaxedSimd(): void {
  setFlagsFromString('--experimental-wasm-relaxed-simd');
  setFlagsFromString('--no-wasm-loop-unrolling');
}

/** Looks where Vulkan's loader does. Without a driver, Dawn finds nothing and prints warnings that cannot be hushed. */
function hasVulkanDriver(): boolean {
  const { env } = process;
  if (env.VK_DRIVER_FILES || env.VK_ICD_FILENAMES || env.VK_ADD_DRIVER_FILES) return true;
  return [
    env.XDG_CONFIG_HOME || join(homedir(), '.config'),
    env.XDG_DATA_HOME || join(homedir(), '.local/share'),
    env.XDG_CONFIG_DIRS || '/etc/xdg',
    env.XDG_DATA_DIRS || '/usr/local/share:/usr/share',
    '/etc:/usr/local/etc:/run/opengl-driver/share', // the last is NixOS's
  ]
    .flatMap((folders) => folders.split(':'))
    .some((folder) => existsSync(join(folder, 'vulkan/icd.d')) && readdirSync(join(folder, 'vulkan/icd.d')).length);
}

export const GPU_NEEDS = "the package webgpu, a GPU's driver and, on Linux, Vulkan's loader (libvulkan1)";

/** WebGPU from Dawn, if that optional package is installed and loads on this system. */
export async function findGpu(): Promise<GPU | undefined> {
  if (process.platform === 'linux' && !hasVulkanDriver()) return undefined;
  const dawn = await import('webgpu').catch(() => undefined);
  if (!dawn) return undefined;
  Object.assign(globalThis, dawn.globals);
  // TensorFlow.js looks for navigator.gpu, and Node 20 has no navigator.
  const navigator = globalThis.navigator ?? Object.assign(globalThis, { navigator: {} }).navigator;
  return Object.assign(navigator, { gpu: navigator.gpu ?? dawn.create([]) }).gpu;
}

/** A cluster's computers share a home folder, so the name depends on the processor too. */
function fileFor(key: string): string {
  const name = createHash('sha256').update(`${cpus()[0]?.model} ${key}`).digest('hex').slice(0, 16);
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'craft-lab', `step-times-${name}.json`);
}

export const stepTimes: StepTimeStore = {
  get: async (key) => JSON.parse(await readFile(fileFor(key), 'utf8')),
  async set(key, times) {
    await mkdir(dirname(fileFor(key)), { recursive: true });
    await writeFile(fileFor(key), JSON.stringify(times));
  },
  inTurn: (work) => work(), // a command chooses once, before its runs start
};
