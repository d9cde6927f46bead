// Installs what is missing, builds the notebook, and serves it with the arguments given.
import { root } from './install.js';

const { build } = await import('vite');
console.error('Building the notebook…');
await build({ root, logLevel: 'error' });

process.argv.splice(2, 0, 'serve');
await import('../bin/craft-lab.js');
