// The step from stock TensorFlow.js ops, as one would first write it. Run it where our kernels are not installed.
import * as tf from '../src/compute/tf.ts';
import { causalBias, type Problem } from './problem.ts';

export function stockStep({ settings, stocks, weights, ...batch }: Problem, dropout = 0.1): () => tf.Tensor {
  const { d, heads, layers, length, k, lambda } = settings;
  const w = Object.fromEntries(weights.map(({ name, shape, values }) => [name, tf.variable(tf.tensor(values, shape))]));
  const x = tf.tensor(batch.windows, [batch.nextTokens.length, batch.windows.length / batch.nextTokens.length]);
  const [tokens, labels] = [tf.oneHot(batch.nextTokens, k), tf.oneHot(batch.labels, 2)].map((hot) => hot.toFloat());
  const causal = tf.tensor(causalBias(length), [length, length]);
  const optimiser = tf.train.adam(1e-3);

  const drop = (h: tf.Tensor) => tf.dropout(h, dropout);
  const linear = (h: tf.Tensor, name: string) => h.matMul(w[`${name}.w`]).add(w[`${name}.b`]);
  const norm = (h: tf.Tensor, name: string) => {
    const { mean, variance } = tf.moments(h, -1, true);
    return h.sub(mean).mul(variance.add(1e-5).rsqrt()).mul(w[`${name}.w`]).add(w[`${name}.b`]);
  };
  const attend = (h: tf.Tensor, name: string, rows: number, bias?: tf.Tensor) => {
    const byHead = (part: tf.Tensor) => part.reshape([-1, rows, heads, d / heads]).transpose([0, 2, 1, 3]);
    const [q, keys, v] = tf.split(linear(h, `${name}.qkv`), 3, 1).map(byHead);
    const scores = q.matMul(keys, false, true).mul((d / heads) ** -0.5);
    const mixed = drop(tf.softmax(bias ? scores.add(bias) : scores)).matMul(v);
    return linear(mixed.transpose([0, 2, 1, 3]).reshape([-1, d]), `${name}.out`);
  };
  const loss = () => {
    let h = linear(x, 'project');
    for (let layer = 0; layer < layers; layer++) {
      const name = `time.${layer}`;
      h = norm(h.add(drop(attend(h, name, length, causal))), `${name}.norm`);
      h = norm(h.add(drop(linear(drop(linear(h, `${name}.expand`).relu()), `${name}.contract`))), `${name}.finalNorm`);
    }
    const latest = h.reshape([-1, length * d]).slice([0, (length - 1) * d]);
    const mixed = norm(latest.add(attend(latest, 'stocks', stocks)), 'stocks.norm');
    const stockLoss = tf.losses.softmaxCrossEntropy(labels, linear(mixed, 'movement'));
    return tf.losses.softmaxCrossEntropy(tokens, linear(h, 'nextToken')).add<tf.Scalar>(stockLoss.mul(lambda));
  };

  return () =>
    tf.tidy(() => {
      const { value, grads } = tf.variableGrads(loss, Object.values(w));
      const size = tf.addN(Object.values(grads).map((gradient) => gradient.square().sum())).sqrt();
      const clip = tf.minimum(1, tf.div(5, size.add(1e-6)));
      optimiser.applyGradients(Object.entries(grads).map(([name, gradient]) => ({ name, tensor: gradient.mul(clip) })));
      return value;
    });
}
