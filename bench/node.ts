import { withThreads } from '../src/cli/threads.ts';
import { installGpu } from '../src/compute/backend.ts';
import { overheadOf, runCase, type Case } from './cases.ts';

/** Dawn's null backend checks every call and runs no shader, so it needs no GPU and cannot pass the self-check. */
async function onNullBackend({ shape, seconds }: Case) {
  const { create, globals } = await import('webgpu');
  const gpu = create(['backend=null']);
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu } });
  await installGpu((await gpu.requestAdapter())!);
  return overheadOf(shape, seconds);
}

const asked: Case = JSON.parse(process.argv[2]);
const result =
  asked.who === 'overhead' ? onNullBackend(asked) : withThreads(asked.threads, (helpers) => runCase(asked, helpers));
console.log(JSON.stringify(await result));
process.exit(); // Dawn keeps the process alive
