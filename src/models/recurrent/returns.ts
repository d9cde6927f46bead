import type { Points } from '../../features/segments.ts';
import { columnMoments, standardise } from '../../features/standardise.ts';
import type { Study } from '../study.ts';

/** The days in a window of returns. */
export const LOOK_BACK = 20;

/** The daily returns of prices [T, N], standardised over all stocks and training days. A missing return counts as 0. */
export async function standardReturns(study: Study, prices: Float64Array): Promise<Points> {
  const { stocks } = study.history;
  const values = new Float32Array(prices.length);
  for (let cell = stocks; cell < prices.length; cell++) values[cell] = prices[cell] / prices[cell - stocks] - 1 || 0;
  const returns = { values, width: 1 };
  standardise(returns, await study.learn('moments', () => columnMoments(returns, study.trainingCells())));
  return returns;
}
