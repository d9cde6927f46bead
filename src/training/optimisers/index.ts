import type { Recipe } from '../../models/contract.ts';
import { listParameters, type Parameters } from '../../models/parameters.ts';
import { Adam } from './adam.ts';
import { Muon, type Matrix } from './muon.ts';
import type { Optimiser, OptimiserState } from './optimiser.ts';

/** The recipe's optimiser for a network's parameters. */
export function optimiserFor(parameters: Parameters, recipe: Recipe, state: OptimiserState): Optimiser {
  const { rateFactors = [], muon } = recipe;
  const rates = new Float32Array(state.weights.length);
  const matrices: Matrix[] = [];
  let offset = 0;
  for (const [name, { shape, size }] of listParameters(parameters)) {
    rates.fill(rateFactors.find(([pattern]) => pattern.test(name))?.[1] ?? 1, offset, offset + size);
    if (muon?.layers.test(name)) {
      // A dense layer's last row is its bias, which stays on Adam.
      const [rows, columns] = [shape[0] - 1, shape[1]];
      matrices.push({ offset, rows, columns, rate: muon.rateFactor * Math.sqrt(Math.max(1, columns / rows)) });
      rates.fill(0, offset, offset + rows * columns);
    }
    offset += size;
  }
  return muon ? new Muon(state, { ...recipe, rates }, matrices) : new Adam(state, { ...recipe, rates });
}
