import type { Plugin } from 'vite';

const UNUSED = /@tensorflow[\\/]tfjs-(layers|data|converter|backend-webgl)[\\/]/;

/** Lets the bundler drop the parts of @tensorflow/tfjs that nothing here calls, though they register themselves. */
export function leanTensorFlow(): Plugin {
  return {
    name: 'lean-tensorflow',
    apply: 'build',
    transform: { filter: { id: UNUSED }, handler: (code) => ({ code, moduleSideEffects: false }) },
  };
}
