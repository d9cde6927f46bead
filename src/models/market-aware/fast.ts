// MASTER's and MATCC's parts of the fast recipe. They change how the weights are found, and not the networks.
import type { Tuning } from '../competitor.ts';
import { STEPS } from './parts.ts';

/**
 * At the full rate, noisy labels teach the inner layers to drown their input, and every stock gets the same probability.
 * So these start small and move slowly. The market's features are the same for all stocks, and would let the network learn
 * single days by heart, so they start with no effect.
 */
export const MASTER_TUNING: Tuning = {
  startFactors: [
    [/^gate|^market\.scale/, 0],
    [/qkv|contract/, 0.1],
    [/^embed|^head/, 0.3],
  ],
  rateFactors: [
    [/^market/, 0.02],
    [/^time|^rwkv|^stocks|^pool/, 0.05],
    [/^gate/, 0.1],
    [/^parts/, 0.2],
    [/^embed/, 0.4],
  ],
};

/** Its two layers along time start as the identity. Upstream's random start blurs the last day into the seven before. */
export const MATCC_TUNING: Tuning = {
  ...MASTER_TUNING,
  start(weights) {
    for (const layer of [weights['parts.season'], weights['parts.trend']]) {
      layer.fill(0);
      for (let step = 0; step < STEPS; step++) layer[step * STEPS + step] = 1;
    }
  },
};
