// How often the label was true after each token on the training days.
import { tokensOf } from '../craft/stages.ts';
import type { TokenSettings } from '../settings.ts';
import type { Study } from '../study.ts';
import { baseRate, trainingSamples } from './table.ts';

/** Each token starts with this many samples at the base rate, so that a rare one says little. */
const PRIOR_SAMPLES = 20;

export async function fit(study: Study<TokenSettings>) {
  const { ids } = await tokensOf(study);
  const rates = await study.learn('rates', () => {
    const samples = trainingSamples(study);
    const counts = new Float64Array(study.settings.k).fill(PRIOR_SAMPLES);
    const hits = new Float64Array(study.settings.k).fill(PRIOR_SAMPLES * baseRate(samples));
    samples.rows.forEach((cell, i) => {
      counts[ids[cell]]++;
      hits[ids[cell]] += samples.labels[i];
    });
    return hits.map((count, token) => count / counts[token]);
  });
  return (cell: number) => rates[ids[cell]];
}
