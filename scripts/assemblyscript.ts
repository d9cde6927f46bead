import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

const SUFFIX = '?assemblyscript';
const CACHE = fileURLToPath(new URL('../node_modules/.cache/assemblyscript', import.meta.url));

// The module runs inside TensorFlow.js's memory, so it may own neither a heap nor static data.
const FLAGS =
  '-O3 --debug --converge --noAssert --importMemory --runtime stub --use abort= --enable simd --disableWarning'.split(
    ' ',
  );

/** Lets `import { plain, relaxed } from './entry.ts?assemblyscript'` give two Wasm binaries, in base 64. */
export function assemblyScript(): Plugin {
  return {
    name: 'assemblyscript',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return;
      const entry = id.slice(0, -SUFFIX.length);
      const files = readdirSync(dirname(entry)).map((name) => join(dirname(entry), name));
      files.forEach((file) => this.addWatchFile(file));

      const hash = createHash('sha256').update(FLAGS.join());
      files.forEach((file) => hash.update(readFileSync(file)));
      const cached = join(CACHE, `${hash.digest('hex')}.js`);
      if (!existsSync(cached)) {
        const plain = await compile(entry, FLAGS);
        const relaxed = await compile(entry, [...FLAGS, '--enable', 'relaxed-simd']);
        mkdirSync(CACHE, { recursive: true });
        writeFileSync(cached, `export const plain = '${plain}';\nexport const relaxed = '${relaxed}';\n`);
      }
      return readFileSync(cached, 'utf8');
    },
  };
}

async function compile(entry: string, flags: string[]): Promise<string> {
  const asc = await import('assemblyscript/asc');
  const outputs = new Map<string, Uint8Array | string>();
  const { error, stderr } = await asc.main([entry, ...flags, '--outFile', 'wasm', '--textFile', 'text'], {
    // TypeScript's tools reject a decorator on a function, so the source has it as a comment.
    readFile: (name) => (existsSync(name) ? readFileSync(name, 'utf8').replaceAll('// @inline', '@inline') : null),
    writeFile: (name, contents) => void outputs.set(name, contents),
  });
  if (error) throw new Error(`${error.message}\n${stderr.toString()}`);
  if (String(outputs.get('text')).includes('(data ')) {
    throw new Error('The kernels hold static data, which would overwrite the memory of TensorFlow.js.');
  }
  return Buffer.from(outputs.get('wasm')!).toString('base64');
}
