import { deriveSeed } from '../common/random.ts';

/**
 * One dropout mask, which is hashed wherever it is needed and never stored. In 32-bit arithmetic, element i is
 * dropped if h < threshold as signed numbers, where h = i·0x9e3779b1 + seed, then h ← (h ^ h >>> 16)·0x21f0aaad, then
 * h ← (h ^ h >>> 15)·0x735a2d97. Kept elements are multiplied by `scale`, which is 1 only when nothing is dropped.
 */
export interface Mask {
  seed: number;
  threshold: number;
  scale: number;
}

export const KEEP_ALL: Mask = { seed: 0, threshold: -(2 ** 31), scale: 1 };

/** Gives a fresh mask at each call: one for each dropout site of a forward pass. */
export type Dropout = () => Mask;

export const noDropout: Dropout = () => KEEP_ALL;

/** The masks of a seed that is given as a function follow its later values. */
export function seededDropout(rate: number, seed: number | (() => number)): Dropout {
  if (rate === 0) return noDropout;
  let sites = 0;
  const threshold = Math.floor((rate - 0.5) * 2 ** 32);
  return () => {
    const site = sites++;
    return {
      get seed() {
        return deriveSeed(typeof seed === 'number' ? seed : seed(), site) | 0;
      },
      threshold,
      scale: 1 / (1 - rate),
    };
  };
}
