import { svelte } from '@sveltejs/vite-plugin-svelte';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { assemblyScript } from './scripts/assemblyscript.ts';
import { leanTensorFlow } from './scripts/lean-tensorflow.ts';
import { listFolder } from './src/cli/listing.ts';
import { SERVED_LIST } from './src/market/served.ts';

/** Tells the page which files public/datasets holds. */
function datasetList(): Plugin {
  const list = () => JSON.stringify(listFolder(fileURLToPath(new URL('public/datasets', import.meta.url))));
  return {
    name: 'dataset-list',
    configureServer: (server) => void server.middlewares.use(`/${SERVED_LIST}`, (_, response) => response.end(list())),
    generateBundle() {
      this.emitFile({ type: 'asset', fileName: SERVED_LIST, source: list() });
    },
  };
}

/** The page only lists the models, and workers fit them. This keeps a second TensorFlow.js out of the page's build. */
function withoutModelCode(): Plugin {
  return {
    name: 'without-model-code',
    apply: 'build',
    enforce: 'pre',
    resolveId: (id, importer, { kind }) =>
      kind === 'dynamic-import' && importer?.endsWith('.model.ts') ? { id, external: true } : null,
  };
}

export default defineConfig({
  base: './',
  plugins: [
    svelte({ configFile: false }),
    assemblyScript(),
    datasetList(),
    withoutModelCode(),
    VitePWA({
      strategies: 'injectManifest',
      srcDir: 'workers',
      filename: 'sw.ts',
      injectRegister: 'script-defer',
      manifest: false,
      injectManifest: {
        globPatterns: ['index.html', 'registerSW.js', 'assets/*.{js,css,wasm,woff2,svg}'],
        rollupFormat: 'iife',
      },
    }),
  ],
  define: { global: 'globalThis' }, // plotly.js's sources expect Node's name for it
  worker: {
    format: 'es',
    plugins: () => [assemblyScript(), leanTensorFlow()],
    // WebKit runs a worker's entry a second time when a lazy chunk imports it, so the entry holds nothing to share.
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [{ name: 'shared', tags: ['$initial'], test: (id) => !/[\\/]workers[\\/]lab\.ts/.test(id) }],
        },
      },
    },
  },
  build: { target: 'es2022', chunkSizeWarningLimit: 1500, rolldownOptions: { checks: { bundlerTimings: false } } },
});
