// The weights and one batch of noise, for the rival implementations of the step.
import { Random } from '../src/common/random.ts';
import type { StepShape } from '../src/analysis/step-speed.ts';
import { parseSettings } from '../src/experiment/settings.ts';
import { VARIANTS } from '../src/models/craft/learners.ts';
import { craftNetwork } from '../src/models/craft/network.ts';
import { listParameters, startWeights } from '../src/models/parameters.ts';

export type Problem = ReturnType<typeof problemOf>;

/** Each of our parameters is split into `name.w` and `name.b`: a matrix or gains, and biases. */
export function problemOf({ stocks, days, settings: asked }: StepShape) {
  const settings = parseSettings({ ...asked });
  const network = craftNetwork(settings, VARIANTS.craft);
  const flat = startWeights(network.parameters, 0);
  let offset = 0;
  const weights = listParameters(network.parameters).flatMap(([name, { shape }]) => {
    const part = (suffix: string, shape: number[]) => {
      const values = flat.slice(offset, (offset += shape.reduce((size, side) => size * side)));
      return { name: `${name}.${suffix}`, shape, values };
    };
    return [part('w', [shape[0] - 1, shape[1]]), part('b', [shape[1]])];
  });

  const random = new Random(0);
  const [samples, rows] = [stocks * days, stocks * days * settings.length];
  return {
    ...{ settings, stocks, days, network, flat, weights },
    windows: new Float32Array(rows * 2 * (settings.w - 1)).map(() => random.normal()),
    nextTokens: new Int32Array(rows).map(() => random.below(settings.k)),
    labels: new Int32Array(samples).map(() => random.below(2)),
  };
}

/** Added to the scores of a causal attention. */
export function causalBias(length: number): Float32Array<ArrayBuffer> {
  return new Float32Array(length * length).map((_, i) => (i % length > Math.floor(i / length) ? -1e9 : 0));
}
