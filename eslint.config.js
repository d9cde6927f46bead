import js from '@eslint/js';
import imports from 'eslint-plugin-import-x';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Data flows down this list, so a folder may import only those before it. */
const LAYERS = [
  ...['common', 'compute', 'market', 'features', 'formulas', 'targets', 'models', 'training', 'evaluation'],
  ...['experiment', 'analysis', 'reporting', 'services'],
];
const FRONT_ENDS = ['notebook', 'cli'];
/** The same, within src/notebook. */
const PAGE_LAYERS = ['stores', 'jobs', 'charts', 'widgets', 'sections', 'shell'];

const forbid = (folder, others, ...patterns) => ({
  files: [`src/${folder}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: `^(\\.\\./)+(${others.join('|')})/`, message: `${folder}/ must not depend on it.` },
          ...patterns,
        ],
      },
    ],
  },
});

/** The rule against cycles reads only a file's top level, so it is given a component's script alone. */
const scriptParser = {
  parseForESLint: (text, options) =>
    ts.parser.parseForESLint(/<script.*>\n([^]*?)<\/script>/.exec(text)?.[1] ?? '', options),
};

export default defineConfig(
  { ignores: ['dist', 'build', 'test-results', 'tests/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['src/**'],
    plugins: { imports },
    settings: {
      'import-x/extensions': ['.ts', '.svelte'],
      'import-x/parsers-next': [
        { extensions: ['.ts'], parser: ts.parser },
        { extensions: ['.svelte'], parser: scriptParser },
      ],
    },
    rules: { 'imports/no-cycle': ['error', { ignoreExternal: true }] },
  },
  LAYERS.map((layer, index) => forbid(layer, [...LAYERS.slice(index + 1), ...FRONT_ENDS])),
  PAGE_LAYERS.map((layer, index) => forbid(`notebook/${layer}`, [...PAGE_LAYERS.slice(index + 1), 'cli'])),
  forbid('notebook/sections', ['shell', 'cli'], {
    regex: '^\\.\\./\\w|/sections/',
    message: 'No section imports another.',
  }),
  forbid('cli', ['notebook']),
  {
    files: LAYERS.map((layer) => `src/${layer}/**`),
    rules: { 'no-restricted-globals': ['error', 'window', 'document', 'localStorage', 'indexedDB'] },
  },
);
