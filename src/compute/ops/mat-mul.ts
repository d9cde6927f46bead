import { kernels, replaceStockKernel } from '../kernels.ts';
import * as tf from '../tf.ts';

/** Makes `tf.matMul` and its gradients run on our product. The stock one is ten times slower on a transposed operand. */
export function replaceStockMatMul(backendName: string): void {
  replaceStockKernel({
    kernelName: tf.BatchMatMul,
    backendName,
    kernelFunc: ({ inputs, attrs }) =>
      tf.tidy(() => {
        const { transposeA, transposeB } = attrs as unknown as tf.BatchMatMulAttrs;
        const operands = [inputs.a, inputs.b] as tf.Tensor[];
        const [outerA, outerB] = operands.map((operand) => operand.shape.slice(0, -2));
        const outer = tf.broadcast_util.assertAndGetBroadcastShape(outerA, outerB);
        const [a, b] = operands.map((operand) => tf.broadcastTo(operand, [...outer, ...operand.shape.slice(-2)]));
        const [m, k] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
        const [inner, n] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
        tf.util.assert(k === inner, () => `Cannot multiply [${a.shape}] by [${b.shape}].`);

        const out = kernels().empty([...outer, m, n]);
        kernels().product(a, b, out, { m, n, k, transposeA, transposeB, batch: tf.util.sizeFromShape(outer) });
        return out;
      }),
  });
}
