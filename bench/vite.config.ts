import { defineConfig } from 'vite';
import { assemblyScript } from '../scripts/assemblyscript.ts';

const input = { node: 'bench/node.ts', helper: 'workers/helper.node.ts' };

export default defineConfig(({ isSsrBuild }) => ({
  root: isSsrBuild ? '.' : 'bench',
  logLevel: 'error',
  publicDir: false,
  plugins: [assemblyScript()],
  worker: { format: 'es', plugins: () => [assemblyScript()] },
  build: isSsrBuild
    ? { outDir: 'build/bench-node', rolldownOptions: { input, output: { chunkFileNames: '[name]-[hash].js' } } }
    : { outDir: '../build/bench-page', emptyOutDir: true },
  preview: {
    host: '127.0.0.1',
    port: 0,
    // jax-js needs these for its threads. Ours do not.
    headers: { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' },
  },
}));
