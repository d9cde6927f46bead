// Upstream also has key and value layers that its cores never read. They are left out.
import { linear } from '../../compute/ops/index.ts';
import type { Network } from '../contract.ts';
import { dense } from '../parameters.ts';
import { LOOK_BACK } from '../recurrent/returns.ts';
import { decompositionNetwork } from './decomposition.ts';
import { DECODED } from './embedding.ts';
import { fourierBlock, fourierCross, spectralWeights } from './fourier.ts';
import type { Size } from './parts.ts';

export function fedformer(size: Size): Network {
  const { d, heads } = size;
  const [long, short] = [LOOK_BACK, DECODED].map((length) => fourierBlock(length, heads));
  const recall = fourierCross(DECODED, LOOK_BACK, heads);
  const mixer = () => ({ query: dense(d, d), out: dense(d, d) });
  return decompositionNetwork(size, {
    parameters: {
      encoder: { layers: [mixer(), mixer()], spectral: spectralWeights(LOOK_BACK, size) },
      decoder: { ...mixer(), spectral: spectralWeights(DECODED, size) },
      cross: { ...mixer(), key: dense(d, d), spectral: spectralWeights(DECODED, size) },
    },
    positional: true,
    mixers: ({ encoder: { layers, spectral }, decoder, cross }) => ({
      encoder: (x, layer) => linear(long(x.through(layers[layer].query), spectral), layers[layer].out),
      decoder: (y) => linear(short(y.through(decoder.query), decoder.spectral), decoder.out),
      cross: (y, memory) =>
        linear(recall(linear(y, cross.query), linear(memory, cross.key), cross.spectral), cross.out),
    }),
  });
}
