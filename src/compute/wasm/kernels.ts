import type { Mask } from '../dropout.ts';
import { FUNCTIONS, type Attention, type Kernels, type NormTensors, type Recurrent } from '../kernels.ts';
import * as tf from '../tf.ts';
import { contract } from './contract.ts';
import { wasmView, type WasmModule } from './module.ts';
import { product } from './product.ts';
import { hastenStockKernels } from './stock.ts';

export function wasmKernels(wasm: WasmModule): Kernels {
  const { backend, call } = wasm;
  const at = (...tensors: (tf.Tensor | undefined)[]) => tensors.map((tensor) => (tensor ? wasm.address(tensor) : 0));
  const hashed = (mask: Mask) => [mask.seed, mask.threshold, mask.scale];
  const normed = (tensors: NormTensors) => at(tensors.x, tensors.update, tensors.affine);
  const twoRows = (x: tf.Tensor) => wasm.scratch(2 * (x.shape[1]! + 4));

  hastenStockKernels(wasm);

  function attention(qkv: tf.Tensor, dOut: tf.Tensor | undefined, result: tf.Tensor, spec: Attention): void {
    const [rows, columns] = qkv.shape;
    const size = columns / 3 / spec.heads;
    const scratch = wasm.scratch(call.attentionScratch(spec.length, size));
    const shape = [rows, spec.heads, size, spec.length, Number(spec.causal), spec.scale];
    call.attention(...shape, ...hashed(spec.mask), ...at(qkv, spec.groups, dOut, result), scratch);
  }

  function layer(
    run: typeof call.recurrent,
    states: tf.Tensor,
    { cell, length }: Recurrent,
    tensors: tf.Tensor[],
  ): void {
    const [rows, size] = states.shape;
    const scratch = wasm.scratch((2 * states.size) / length + call.gemmScratch(4 * size, 4 * size));
    run(Number(cell === 'lstm'), rows / length, length, size, ...at(...tensors), scratch);
  }

  return {
    empty: (shape, dtype = 'float32') => tf.engine().makeTensorFromTensorInfo(backend.makeOutput(shape, dtype)),
    copy(from, fromOffset, to, toOffset, count) {
      const start = wasm.address(from) + 4 * fromOffset;
      wasm.heap.copyWithin(wasm.address(to) + 4 * toOffset, start, start + 4 * count);
    },
    pace: async () => {},
    read: async <Values>(tensor: tf.Tensor) => tensor.dataSync() as Values,
    accumulate: (total, x, scale = 1) => call.addScaled(...at(total, x), scale, x.size),
    product: (a, b, out, spec) => product(wasm, a, b, out, spec),
    contract: (a, b, out, loops) => contract(wasm, a, b, out, loops),
    pointwise(x, dOut, result, { name, mask }) {
      call.pointwise(FUNCTIONS.indexOf(name), x.size, ...hashed(mask), ...at(x, dOut, result));
    },
    markLargest: (x, marks, count) => call.markLargest(...x.shape, count, ...at(x, marks)),
    recurrent(projected, { affine, trace, previous }, out, spec) {
      layer(call.recurrent, out, spec, [projected, affine, trace, previous, out]);
    },
    recurrentGradient({ affine, trace, previous }, dOut, { dProjected, dRecurrent }, spec) {
      layer(call.recurrentGradient, dOut, spec, [affine, trace, previous, dOut, dProjected, dRecurrent]);
    },
    attention: (qkv, out, spec) => attention(qkv, undefined, out, spec),
    attentionGradient: attention,
    addNorm(inputs, out, mask) {
      call.addNorm(...out.shape, ...hashed(mask), ...normed(inputs), ...at(out), twoRows(out));
    },
    addNormGradient(inputs, dOut, gradients, mask) {
      const tensors = [...normed(inputs), ...at(dOut), ...normed(gradients)];
      call.addNormGradient(...dOut.shape, ...hashed(mask), ...tensors, twoRows(dOut));
    },
    crossEntropy(logits, labels, losses, gradient, weight) {
      call.crossEntropy(...logits.shape, wasmView(weight)[0], ...at(logits, labels, losses, gradient), twoRows(logits));
    },
    adam(gradient, weights, first, second, { maxNorm, maxEntry, decay, beta1, beta2, rate, epsilon }, rates) {
      const tensors = at(gradient, weights, first, second, rates);
      call.adam(weights.size, maxNorm, maxEntry, decay, beta1, beta2, rate, epsilon, ...tensors);
    },
    argMaxLinear(x, affine, best) {
      const [rows, inputs] = x.shape;
      const outputs = affine.shape[1]!;
      const scratch = wasm.scratch(call.argMaxScratch(inputs, outputs));
      call.argMaxLinear(rows, inputs, outputs, ...at(x, affine, best), scratch);
    },
    rollingSvd(values, included, out, { span, rank, flat }) {
      const [steps, series] = included.shape;
      const scratch = wasm.scratch(call.svdScratch(series, span, rank));
      call.rollingSvd(steps, series, span, rank, flat, ...at(values, included, out), scratch);
    },
  };
}
