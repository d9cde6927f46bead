import { defineConfig } from 'vite';
import { assemblyScript } from './scripts/assemblyscript.ts';
import { leanTensorFlow } from './scripts/lean-tensorflow.ts';

export default defineConfig({
  plugins: [assemblyScript(), leanTensorFlow()],
  publicDir: false,
  // Every thread loads TensorFlow.js, and the part in use loads in half the time.
  ssr: { noExternal: [/^@tensorflow\//, 'seedrandom', 'long'], resolve: { mainFields: ['module', 'main'] } },
  define: { __dirname: 'import.meta.dirname' },
  build: {
    ssr: true,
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
