// One setting varied at a time, and judged on validation days alone.
import { mean, sampleDeviation } from '../common/arrays.ts';
import { identitiesOf, identityOf } from '../experiment/key.ts';
import type { Purpose } from '../experiment/bundle.ts';
import type { Run } from '../experiment/record.ts';
import { readsSetting } from '../models/catalogue.ts';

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
    if (!readsSetting(settings.model, name) || !values.includes(settings[name]!)) return false;
    const points = values.map((value) => {
      const identity = identityOf(data, { ...settings, [name]: value, seed: 0 }, method);
      return stored.filter(({ run }) => identitiesOf(run).anySeed === identity);
    });
    return points.every((seeds) => seeds.length) || points.flat().some(({ purpose }) => purpose === 'sweep');
  });
}

export interface Trial {
  market: string;
  value: number;
  /** Absent until the run has finished. */
  validation?: Run['validation'];
}

export interface SweepPoint {
  value: number;
  mean: number;
  /** Over seeds; 0 with one. */
  deviation: number;
}

export interface SweepSummary {
  curves: { market: string; points: SweepPoint[] }[];
  /** The mean over markets, at the values whose runs have all finished. */
  overall: SweepPoint[];
  /** The best of those. The smallest value wins a tie. */
  choice?: SweepPoint;
}

export function summariseSweep(trials: Trial[], metric: keyof Run['validation']): SweepSummary {
  const distinct = <Key extends 'market' | 'value'>(key: Key) => [...new Set(trials.map((trial) => trial[key]))];
  const values = distinct('value').sort((a, b) => a - b);
  const point = (value: number, scores: number[]) => ({
    value,
    mean: mean(scores),
    deviation: scores.length > 1 ? sampleDeviation(scores) : 0,
  });

  const curves = distinct('market').map((market) => ({
    market,
    points: values.flatMap((value) => {
      const scores = trials.flatMap((trial) =>
        trial.market === market && trial.value === value ? (trial.validation?.[metric] ?? []) : [],
      );
      return scores.length ? point(value, scores) : [];
    }),
  }));
  const overall = values
    .filter((value) => trials.every((trial) => trial.value !== value || trial.validation))
    .map((value) =>
      point(
        value,
        curves.flatMap(({ points }) => points.find((each) => each.value === value)?.mean ?? []),
      ),
    );
  return { curves, overall, choice: overall.toSorted((a, b) => b.mean - a.mean)[0] };
}
