// The step in jax-js, compiled by its jit. It has no dropout and no optimiser, which is in its favour.
import { blockUntilReady, defaultDevice, init, jit, nn, numpy as np, tree, valueAndGrad } from '@jax-js/jax';
import { causalBias, type Problem } from './problem.ts';

type Arrays = Record<string, np.Array>;

/** Gives the loss. An op consumes its arguments, so one that is used again is passed as `.ref`. */
export async function jaxStep({ settings, stocks, weights, ...batch }: Problem): Promise<() => Promise<number>> {
  const { d, heads, layers, length, k, lambda } = settings;
  await init('wasm');
  defaultDevice('wasm');
  const start: Arrays = Object.fromEntries(
    weights.map(({ name, shape, values }) => [name, np.array(values, { shape })]),
  );
  const data: Arrays = {
    x: np.array(batch.windows).reshape([batch.nextTokens.length, -1]),
    tokens: nn.oneHot(np.array(batch.nextTokens), k),
    labels: nn.oneHot(np.array(batch.labels), 2),
    causal: np.array(causalBias(length), { shape: [length, length] }),
  };

  const loss = (w: Arrays, { x, tokens, labels, causal }: Arrays) => {
    const linear = (h: np.Array, name: string) => np.matmul(h, w[`${name}.w`]).add(w[`${name}.b`]);
    const norm = (h: np.Array, name: string) =>
      nn.standardize(h, -1, { epsilon: 1e-5 }).mul(w[`${name}.w`]).add(w[`${name}.b`]);
    const attend = (h: np.Array, name: string, rows: number, bias?: np.Array) => {
      const byHead = (part: np.Array) => part.reshape([-1, rows, heads, d / heads]).transpose([0, 2, 1, 3]);
      const [q, keys, v] = np.split(linear(h, `${name}.qkv`), 3, 1).map(byHead);
      const scores = np.matmul(q, keys.transpose([0, 1, 3, 2])).mul((d / heads) ** -0.5);
      const mixed = np.matmul(nn.softmax(bias ? scores.add(bias) : scores, -1), v);
      return linear(mixed.transpose([0, 2, 1, 3]).reshape([-1, d]), `${name}.out`);
    };
    const crossEntropy = (logits: np.Array, hot: np.Array) => nn.logSoftmax(logits, -1).mul(hot).sum(-1).mean().neg();

    let h = linear(x, 'project');
    for (let layer = 0; layer < layers; layer++) {
      const name = `time.${layer}`;
      h = norm(h.ref.add(attend(h, name, length, causal.ref)), `${name}.norm`);
      h = norm(h.ref.add(linear(nn.relu(linear(h, `${name}.expand`)), `${name}.contract`)), `${name}.finalNorm`);
    }
    causal.dispose();
    const latest = h.ref.reshape([-1, length, d]).slice([], length - 1);
    const mixed = norm(latest.ref.add(attend(latest, 'stocks', stocks)), 'stocks.norm');
    return crossEntropy(linear(h, 'nextToken'), tokens).add(
      crossEntropy(linear(mixed, 'movement'), labels).mul(lambda),
    );
  };

  const compiled = jit((w: Arrays, data: Arrays) => valueAndGrad(loss)(w, data));
  return async () => {
    const [value, gradients] = await blockUntilReady(compiled(tree.ref(start), tree.ref(data)));
    tree.dispose(gradients);
    return value.jsAsync();
  };
}
