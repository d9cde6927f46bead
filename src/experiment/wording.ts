// Sentences that the page, the terminal and reports share.
import type { Trading } from '../evaluation/backtest.ts';

export function describeTrading({ rule, gate, costBps, bothSides, longOnly, delay }: Trading): string {
  const cost = `${costBps} bps on each ${bothSides ? 'buy and sale' : 'sale'}`;
  const parts = {
    gate: [`the paper's rule, with a gate of ${gate.toFixed(2)}`, cost],
    sign: ["the released code's rule, ±1/N on every stock", 'no cost'],
    rank: ['our rank rule, on the top and bottom fifths', cost],
  }[rule];
  return [...parts, longOnly ? 'long-only' : 'long and short', ...(delay ? ['one day late'] : [])].join('; ');
}

export function provenance({ simulated }: { simulated: boolean }): string {
  return simulated ? 'simulated prices' : 'computed from real prices';
}

export const STAGE_LABELS: Record<string, string> = {
  codebook: 'Fitting the codebook',
  tokens: 'Assigning tokens',
  embeddings: 'Embedding the stocks',
  context: 'Mixing the global context',
  train: 'Training',
};

export function stageLabel(stage: string): string {
  return STAGE_LABELS[stage] ?? `Computing ${stage}`;
}
