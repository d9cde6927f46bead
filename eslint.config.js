import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Data flows down this list, so a layer may import only the layers before it. */
const LAYERS = ['common', 'compute', 'market', 'features', 'models', 'training', 'evaluation', 'experiment'];
const FRONT_ENDS = ['notebook', 'cli'];

const forbid = (layer, others) => ({
  files: [`src/${layer}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      { patterns: [{ regex: `^(\\.\\./)+(${others.join('|')})/`, message: `${layer}/ must not depend on it.` }] },
    ],
  },
});

export default defineConfig(
  { ignores: ['dist', 'build', 'test-results', 'tests/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  LAYERS.map((layer, index) => forbid(layer, [...LAYERS.slice(index + 1), ...FRONT_ENDS])),
  forbid('notebook', ['cli']),
  forbid('cli', ['notebook']),
  {
    files: LAYERS.map((layer) => `src/${layer}/**`),
    rules: { 'no-restricted-globals': ['error', 'window', 'document', 'localStorage', 'indexedDB'] },
  },
);
