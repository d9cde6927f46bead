// Quicker ways through some of TensorFlow.js's own Wasm kernels.
import { sum } from '../../common/arrays.ts';
import { replaceStockKernel } from '../kernels.ts';
import * as tf from '../tf.ts';
import type { WasmModule } from './module.ts';

export function hastenStockKernels(wasm: WasmModule): void {
  const { backend, call } = wasm;
  const isMatrix = ({ shape, dtype }: tf.TensorInfo) => shape.length === 2 && dtype === 'float32';

  // The tape clones every tensor that it saves, and the stock clone copies. Tensors are shared instead, as on WebGPU.
  shortCut(tf.Identity, ({ inputs }) => {
    const { dataId, shape, dtype } = inputs.x!;
    backend.incRef(dataId);
    return { dataId, shape, dtype };
  });

  function block(x: tf.TensorInfo, [top, left]: number[], [rows, columns]: number[]): tf.TensorInfo {
    const out = backend.makeOutput([rows, columns], x.dtype);
    const from = wasm.address(x) + 4 * (top * x.shape[1] + left);
    call.copyBlock(rows, columns, from, x.shape[1], wasm.address(out), columns);
    return out;
  }

  // The stock slice and split first copy their whole operand out of the heap, and they and the join go row by row.
  shortCut(tf.Slice, ({ inputs, attrs }) => {
    if (!isMatrix(inputs.x!)) return;
    const { begin, size } = attrs as unknown as tf.SliceAttrs;
    const [corner, shape] = tf.slice_util.parseSliceParams(inputs.x!, begin, size);
    return block(inputs.x!, corner, shape);
  });

  shortCut(tf.SplitV, ({ inputs, attrs }) => {
    const { numOrSizeSplits, axis } = attrs as unknown as tf.SplitVAttrs;
    const x = inputs.x!;
    if (axis !== 1 || !isMatrix(x)) return;
    const widths = tf.backend_util.prepareSplitSize(x, numOrSizeSplits, axis);
    return widths.map((width, index) => block(x, [0, sum(widths.slice(0, index))], [x.shape[0], width]));
  });

  shortCut(tf.Concat, ({ inputs, attrs }) => {
    const parts = inputs as unknown as tf.TensorInfo[];
    const [rows] = parts[0].shape;
    if (attrs?.axis !== 1 || !parts.every((part) => isMatrix(part) && part.shape[0] === rows)) return;
    const width = sum(parts.map((part) => part.shape[1]));
    const out = backend.makeOutput([rows, width], 'float32');
    let to = wasm.address(out);
    for (const part of parts) {
      call.copyBlock(rows, part.shape[1], wasm.address(part), part.shape[1], to, width);
      to += 4 * part.shape[1];
    }
    return out;
  });
}

/** The stock kernel still takes the calls for which `attempt` gives nothing. */
function shortCut(
  kernelName: string,
  attempt: (call: Parameters<tf.KernelFunc>[0]) => ReturnType<tf.KernelFunc> | undefined,
): void {
  const stock = tf.getKernel(kernelName, 'wasm');
  replaceStockKernel({ ...stock, kernelFunc: (call) => attempt(call) ?? stock.kernelFunc(call) });
}
