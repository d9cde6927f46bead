import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { assemblyScript } from './scripts/assemblyscript.ts';
import { launchOptions } from './scripts/chromium.js';

/** These run on Wasm in Node, and on both backends in Chromium. */
const ON_EVERY_BACKEND = 'tests/**/*.backends.test.js';
const IN_CHROMIUM_ONLY = 'tests/**/*.webgpu.test.js';

export default defineConfig({
  plugins: [assemblyScript()],
  optimizeDeps: {
    include: [
      '@tensorflow/tfjs',
      '@tensorflow/tfjs-backend-wasm',
      '@tensorflow/tfjs-backend-webgpu',
      'comlink',
      'hash-wasm',
      'fflate',
      'valibot',
    ],
  },
  test: {
    testTimeout: 180_000,
    hookTimeout: 60_000,
    projects: [
      { extends: true, test: { name: 'node', include: ['tests/**/*.test.js'], exclude: [IN_CHROMIUM_ONLY] } },
      {
        extends: true,
        test: {
          name: 'chromium',
          include: [ON_EVERY_BACKEND, IN_CHROMIUM_ONLY],
          browser: {
            enabled: true,
            headless: true,
            screenshotFailures: false,
            provider: playwright({ launchOptions }),
            instances: [{ browser: 'chromium' }],
          },
        },
      },
    ],
  },
});
