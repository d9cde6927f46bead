import { entropyOf } from '../features/token-summary.ts';
import type { SampleData } from './pieces.ts';

/** The losses of a model that knows only how common each label and each token is in training. */
export interface NoSkill {
  movement: number;
  /** Null for a network that predicts no token. */
  tokens: number | null;
}

export function noSkillLosses({ history, labels, inputs: { tokens } }: SampleData, cells: Int32Array): NoSkill {
  const trained = cells.filter((cell) => labels[cell] >= 0);
  const entropy = (classOf: (cell: number) => number) => {
    const counts: number[] = [];
    for (const cell of trained) counts[classOf(cell)] = (counts[classOf(cell)] ?? 0) + 1;
    return entropyOf(Float64Array.from(counts, (count) => count ?? 0));
  };
  return {
    movement: entropy((cell) => labels[cell]),
    tokens: tokens ? entropy((cell) => tokens[cell + history.stocks]) : null,
  };
}
