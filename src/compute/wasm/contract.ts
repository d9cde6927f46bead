// Orders a contraction's loops so that the innermost ones are a matrix product, or failing that run along memory.
import type { Loop } from '../kernels.ts';
import type * as tf from '../tf.ts';
import type { WasmModule } from './module.ts';

export function contract(wasm: WasmModule, a: tf.Tensor, b: tf.Tensor, out: tf.Tensor, loops: Loop[]): void {
  if (!findProduct(loops) && findProduct(swapped(loops))) return contract(wasm, b, a, out, swapped(loops));
  const product = findProduct(loops);
  const inner = product ?? [findLine(loops)];
  const outer = loops.filter((loop) => !inner.includes(loop));
  const table = [...outer, ...inner].flatMap((loop) => [loop.count, 4 * loop.a, 4 * loop.b, 4 * loop.out]);

  const start = wasm.scratch(table.length + (product ? wasm.call.gemmScratch(product[1].count, product[2].count) : 0));
  const [first, second, result] = [a, b, out].map((tensor) => wasm.address(tensor));
  new Int32Array(wasm.heap.buffer, start, table.length).set(table);
  wasm.heap.fill(0, result, result + 4 * out.size);
  wasm.call.contract(outer.length, start, first, second, result, product ? start + 4 * table.length : 0);
}

const swapped = (loops: Loop[]) => loops.map((loop) => ({ ...loop, a: loop.b, b: loop.a }));

/** The loops m, n and k, such that each of the three matrices has a side that runs along memory. */
function findProduct(loops: Loop[]): Loop[] | undefined {
  const n = loops.findLast((loop) => loop.out === 1 && loop.b && !loop.a);
  if (!n) return undefined;
  for (const m of loops.filter((loop) => loop.a && loop.out && !loop.b)) {
    const k = loops.find(
      (loop) => loop.a && loop.b && !loop.out && [m.a, loop.a].includes(1) && [n.b, loop.b].includes(1),
    );
    if (k) return [m, n, k];
  }
}

function findLine(loops: Loop[]): Loop {
  return loops.findLast(({ a, b, out }) => Math.max(a, b, out) === 1) ?? loops.at(-1)!;
}
