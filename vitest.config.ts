import { defineConfig } from 'vitest/config';
import { assemblyScript } from './scripts/assemblyscript.ts';

export default defineConfig({
  plugins: [assemblyScript()],
  test: { include: ['tests/**/*.test.js'], testTimeout: 120_000 },
});
