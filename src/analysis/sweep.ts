// The settings that can be varied one at a time, and their values.
import { identitiesOf, identityOf } from '../experiment/key.ts';
import type { Purpose } from '../experiment/bundle.ts';
import type { Run } from '../experiment/record.ts';
import { runReads } from '../models/catalogue.ts';

/** The values of k are ours. The others are those that the paper searches. */
export const SWEEPS = {
  k: { label: 'Tokens, k', values: [10, 25, 50, 100, 150, 200, 250, 300] },
  d: { label: 'Hidden size, d', values: [64, 128, 256] },
  lambda: { label: 'Movement weight, λ', values: [0.1, 0.3, 0.5, 0.7, 0.9] },
  learningRate: { label: 'Learning rate', values: [1e-4, 1e-3, 1e-2] },
  w: { label: 'Segment days, w', values: [5, 10, 20] },
  length: { label: 'Sequence days, L', values: [5, 10, 20] },
  layers: { label: 'Layers', values: [1, 2, 4] },
  heads: { label: 'Heads', values: [1, 2, 4] },
};

export type SweepName = keyof typeof SWEEPS;
export const SWEEP_NAMES = Object.keys(SWEEPS) as SweepName[];

/** Whether the run is one point of a sweep: one that was started as a sweep, or that has a run at every value. */
export function isInSweep({ data, settings, method }: Run, stored: { run: Run; purpose: Purpose }[]): boolean {
  return SWEEP_NAMES.some((name) => {
    const { values } = SWEEPS[name];
    if (!runReads(settings, name) || !values.includes(settings[name]!)) return false;
    const points = values.map((value) => {
      const identity = identityOf(data, { ...settings, [name]: value, seed: 0 }, method);
      return stored.filter(({ run }) => identitiesOf(run).anySeed === identity);
    });
    return points.every((seeds) => seeds.length) || points.flat().some(({ purpose }) => purpose === 'sweep');
  });
}
