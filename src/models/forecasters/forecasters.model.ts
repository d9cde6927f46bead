import { competingNetwork } from '../competitor.ts';

export const FORECASTERS = {
  patchtst: competingNetwork('PatchTST', 'A Transformer over patches of the window', 0.25, 15),
  informer: competingNetwork('Informer', 'An encoder and decoder with ProbSparse attention and distilling', 2.1, 160),
  autoformer: competingNetwork('Autoformer', 'Trend and season, mixed by auto-correlation', 1.9, 160),
  fedformer: competingNetwork('FEDformer', 'Trend and season, mixed in the frequency domain', 2.4, 160),
};
