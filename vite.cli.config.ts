import { readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';
import { assemblyScript } from './scripts/assemblyscript.ts';
import { leanTensorFlow } from './scripts/lean-tensorflow.ts';

/** TensorFlow.js looks for this file beside its own code. */
const wasmBinary: Plugin = {
  name: 'wasm-binary',
  async buildStart() {
    const fileName = 'tfjs-backend-wasm-simd.wasm';
    const { id } = (await this.resolve(`@tensorflow/tfjs-backend-wasm/dist/${fileName}`))!;
    this.emitFile({ type: 'asset', fileName, source: readFileSync(id) });
  },
};

export default defineConfig({
  plugins: [assemblyScript(), leanTensorFlow(), wasmBinary],
  publicDir: false,
  // One self-contained build, which every thread loads in half the time of the packages themselves. Dawn is native.
  ssr: { noExternal: true, external: ['webgpu'], resolve: { mainFields: ['module', 'main'] } },
  define: { __dirname: 'import.meta.dirname' },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    license: { fileName: 'licenses.md' },
    target: 'node20',
    outDir: 'build/cli',
    rolldownOptions: {
      input: {
        main: 'src/cli/main.ts',
        api: 'src/cli/api.ts',
        helper: 'workers/helper.node.ts',
        runner: 'workers/runner.node.ts',
      },
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
});
