import { beforeAll, describe, expect } from 'vitest';
import { selectBackend, startWasm } from '../../src/compute/backend.ts';
import * as tf from '../../src/compute/tf.ts';

const inBrowser = typeof window !== 'undefined';

// Chromium runs the build with relaxed SIMD, so Node takes the one without.
await startWasm(inBrowser);

/** Declares the same tests for Wasm and, in a browser, for WebGPU. A missing adapter fails them. */
export function onEveryBackend(title, declare) {
  describe.each(inBrowser ? ['wasm', 'webgpu'] : ['wasm'])(`${title} on %s`, (backend) => {
    beforeAll(async () => {
      await selectBackend(backend);
      expect(tf.getBackend()).toBe(backend);
    });
    declare(backend);
  });
}
