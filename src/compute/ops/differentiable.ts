import * as tf from '../tf.ts';

type Gradients<Name extends string> = Record<Name, () => tf.Tensor>;

interface Engine {
  runKernelFunc(call: {
    inputs: tf.NamedTensorMap;
    forwardFunc: (backend: unknown, save: tf.GradSaveFunc) => tf.Tensor;
    backwardsFunc: (dOut: tf.Tensor, saved: tf.Tensor[]) => Gradients<string>;
  }): tf.Tensor;
}

/**
 * Records a fused op on the tape. `forward` returns the result and then the tensors that `backward` needs. This is
 * the engine call behind `tf.customGrad`, which would also compute the gradients that nobody asks for.
 */
export function differentiable<Name extends string>(
  inputs: Record<Name, tf.Tensor>,
  forward: () => [out: tf.Tensor, ...saved: tf.Tensor[]],
  backward: (dOut: tf.Tensor, saved: tf.Tensor[]) => Gradients<Name>,
): tf.Tensor {
  return (tf.engine() as unknown as Engine).runKernelFunc({
    inputs,
    forwardFunc(_, save) {
      const [out, ...saved] = forward();
      save(saved);
      return out;
    },
    backwardsFunc: backward,
  });
}

/** The same numbers, as a tensor that no gradient passes through. */
export function untracked(x: tf.Tensor): tf.Tensor {
  return differentiable(
    {},
    () => [tf.clone(x)],
    () => ({}),
  );
}
