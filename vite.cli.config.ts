import { defineConfig } from 'vite';
import { assemblyScript } from './scripts/assemblyscript.ts';

export default defineConfig({
  plugins: [assemblyScript()],
  publicDir: false,
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'build/cli',
    rolldownOptions: {
      input: { main: 'src/cli/main.ts', helper: 'workers/helper.node.ts' },
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
});
