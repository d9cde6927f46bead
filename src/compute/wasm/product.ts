import type { Product } from '../kernels.ts';
import type * as tf from '../tf.ts';
import type { WasmModule } from './module.ts';

export function product(wasm: WasmModule, a: tf.Tensor, b: tf.Tensor, out: tf.Tensor, spec: Product): void {
  const { m, n, k, relu } = spec;
  const operands: Addresses = [wasm.address(a), wasm.address(b), wasm.address(out)];
  if (!trySparse(wasm, operands, spec)) dense(wasm, operands, spec);
  if (relu) wasm.call.reluDropout(operands[2], 0, m * n, relu.seed, relu.threshold, relu.scale);
  if (spec.columnSums) wasm.call.columnSums(operands[1], k, n, operands[2] + 4 * m * n);
}

type Addresses = [a: number, b: number, out: number];

function dense(wasm: WasmModule, [a, b, out]: Addresses, spec: Product): void {
  const { m, n, k, batch = 1, gate } = spec;
  const aSteps = spec.transposeA ? [4, 4 * m] : [4 * k, 4];
  const bSteps = spec.transposeB ? [4, 4 * k] : [4 * n, 4];
  const bias = spec.bias ? b + 4 * k * n : 0;
  const scratch = wasm.scratch(wasm.call.gemmScratch(n, k));
  for (let i = 0; i < batch; i++, a += 4 * m * k, b += 4 * k * n) {
    wasm.call.gemm(m, n, k, a, ...aSteps, b, ...bSteps, out + 4 * i * m * n, 4 * n, bias, 0, scratch);
  }
  if (gate) wasm.call.applyGate(out, wasm.address(gate.open), m * n, gate.scale);
}

/** Runs the product on the kernels that skip zeros, if it has zeros and its shape suits them. */
function trySparse(wasm: WasmModule, [a, b, out]: Addresses, spec: Product): boolean {
  const { m, n, k, gate, sparse, transposeA, transposeB } = spec;
  const { call } = wasm;
  if (!(gate || sparse)) return false;
  const [sparseSide, denseSide] = gate ? [n, k] : sparse === 'b' ? [n, m] : [transposeA ? m : k, n];
  if (denseSide % 32 || sparseSide % 16) return false;

  if (gate) {
    call.gatedProduct(m, n, k, a, b, wasm.address(gate.open), gate.scale, out);
  } else if (sparse === 'b') {
    const flipped = wasm.scratch(m * n + 256);
    call.sparseTransposedProduct(n, m, k, b, a, flipped, flipped + 4 * m * n);
    call.transpose(n, m, flipped, out);
  } else if (transposeA) {
    call.sparseTransposedProduct(m, n, k, a, b, out, wasm.scratch(256));
  } else {
    // An aligned copy of B, and after it the bias or zeros.
    const rows = wasm.scratch((k + 1) * n);
    const heap = wasm.heap;
    heap.fill(0, rows + 4 * k * n, rows + 4 * (k + 1) * n);
    if (transposeB) call.transpose(n, k, b, rows);
    else heap.copyWithin(rows, b, b + 4 * (spec.bias ? k + 1 : k) * n);
    call.sparseProduct(m, n, k, a, rows, rows + 4 * k * n, out);
  }
  return true;
}
