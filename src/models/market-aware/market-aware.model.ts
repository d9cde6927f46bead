import { competingNetwork } from '../competitor.ts';

export const MARKET_AWARE = {
  master: {
    ...competingNetwork('MASTER', 'Alpha158 gated by the market, with attention over time and stocks', 0.7, 7),
    readsBars: () => true,
  },
  matcc: {
    ...competingNetwork('MATCC', 'Alpha158 with market trend, an RWKV layer and attention over stocks', 1, 14),
    readsBars: () => true,
  },
};
