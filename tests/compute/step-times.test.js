import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stepTimes } from '../../src/compute/host/node.ts';

test("Node keeps each key's step times in the user's cache folder", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'craft-lab-'));
  vi.stubEnv('XDG_CACHE_HOME', folder);
  onTestFinished(() => (vi.unstubAllEnvs(), rmSync(folder, { recursive: true })));
  await stepTimes.set('["a/b", 1]', { wasm: 12, webgpu: 3 });
  await stepTimes.set('["a/b", 2]', { wasm: 7, webgpu: 3 });
  expect(await stepTimes.get('["a/b", 1]')).toEqual({ wasm: 12, webgpu: 3 });
  expect(readdirSync(join(folder, 'craft-lab'))).toHaveLength(2);
});
