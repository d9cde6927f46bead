// The two-axis network. As in the released code: post-norm layers, an inner size of 4d and no positional encoding.
import { addNorm, attention, compose, feedForward, lastSteps, linear } from '../../compute/ops/index.ts';
import type { Network } from '../contract.ts';
import { dense, norm, type Weights } from '../parameters.ts';
import type { CraftSettings } from './craft.model.ts';
import type { Variant } from './stages.ts';

export function craftNetwork(settings: CraftSettings, variant: Variant) {
  const { k, w, d, heads, layers, length, lambda } = settings;
  const mixer = () => ({
    qkv: dense(d, 3 * d, Math.sqrt(6 / (4 * d)), 0),
    out: dense(d, d, d ** -0.5, 0),
    norm: norm(d),
  });
  const layer = { ...mixer(), expand: dense(d, 4 * d), contract: dense(4 * d, d), finalNorm: norm(d) };
  const parameters = {
    project: dense((variant.context ? 2 : 1) * (w - 1) + (settings.features?.length ?? 0), d),
    time: new Array<typeof layer>(layers).fill(layer), // the layers start as copies of one another
    nextToken: variant.tokens ? dense(d, k) : undefined,
    stocks: variant.stockAttention ? mixer() : undefined,
    movement: dense(d, 2),
  };

  const network: Network<Weights<typeof parameters>> = {
    parameters,
    length,
    widest: length * Math.max(4 * d, k),
    crossStock: true,
    movementWeight: variant.tokens ? lambda : 1,

    forward({ project, time, nextToken, stocks, movement }, { windows, days }, { dropout, movementOnly, watch }) {
      let h = linear(windows, project); // [S·L, d]
      time.forEach((layer, index) => {
        // The first layer reads the narrow inputs directly, which is the same function for less work.
        const qkv = index === 0 ? linear(windows, compose(project, layer.qkv)) : linear(h, layer.qkv);
        watch?.(`time.${index}`, qkv);
        let mixed = attention(qkv, { heads, length, causal: true, mask: dropout() });
        // From the last attention on, only the token head reads the earlier days.
        if (movementOnly && index === layers - 1) [h, mixed] = [lastSteps(h, length), lastSteps(mixed, length)];
        h = addNorm(h, linear(mixed, layer.out), layer.norm, dropout());
        h = addNorm(h, feedForward(h, layer.expand, layer.contract, dropout()), layer.finalNorm, dropout());
      });

      let latest = movementOnly ? h : lastSteps(h, length); // [S, d]
      if (stocks) {
        const qkv = linear(latest, stocks.qkv);
        watch?.('stocks', qkv);
        latest = addNorm(latest, linear(attention(qkv, { heads, ...days, mask: dropout() }), stocks.out), stocks.norm);
      }
      return {
        movement: linear(latest, movement),
        tokens: nextToken && !movementOnly ? linear(h, nextToken) : undefined,
      };
    },
  };
  return network;
}
