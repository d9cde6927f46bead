import type { TargetName } from '../targets/target.ts';
import type { Setting, WarmUpSettings } from './settings.ts';
import type { Study } from './study.ts';

/**
 * What a model says of itself. The page reads these on its main thread, so they must not import TensorFlow.js. A model
 * either has `fit`, or is a network, whose `Learner` is in the `learners.ts` of its folder.
 */
export interface Model {
  label: string;
  about: string;
  role: 'method' | 'ablation' | 'competitor' | 'baseline' | 'reference';
  /** Those that it reads, beside the warm-up's. Any others are put back to their defaults before it runs. */
  settings: Record<string, Setting>;
  /** Those of its settings that it does not read, given the others. They too are put back to their defaults. */
  ignores?(settings: WarmUpSettings): string[];
  /** The targets that a rule has an answer for, at any horizon. A model that learns from labels answers all of them. */
  targets?: TargetName[];
  /** Its results depend on the seed. */
  seeded?: boolean;
  /** It can share one run among several threads. */
  threaded?: boolean;
  /** It reads opens, highs, lows and volumes where the files have them. The catalogue's `readsBars` adds its formulas. */
  readsBars?(settings: WarmUpSettings): boolean;
  /** One of its predictions can be opened up, stage by stage. */
  inspectable?: boolean;
  /** The days before a close that a prediction at it reads. Absent if it may read all of them. */
  lookBack?(settings: WarmUpSettings): number;
  /** The floating-point operations of training on one stock-day, for estimates of time. Absent if it takes no time. */
  cost?(settings: WarmUpSettings, stocks: number): number;
  /** Sentences on how it differs from the model that the paper ran. */
  departures?(settings: WarmUpSettings): string[];
  /** Fits a model that needs no training loop, and returns the probability that it gives to a cell. */
  fit?(study: Study): Promise<(cell: number) => number>;
}
