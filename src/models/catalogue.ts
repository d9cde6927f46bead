// Every model's name. Its code is found by `registry.ts`, in a file called `*.model.ts` that exports `models`.

export interface Entry {
  label: string;
  /** Decides which settings it reads. 'craft' and 'network' are trained; a 'rule' is deterministic and runs once. */
  kind: 'craft' | 'network' | 'rule';
  role: 'method' | 'ablation' | 'competitor' | 'reference';
  about: string;
  /** It reads opens, highs, lows and volumes where the files have them. */
  bars?: boolean;
  /** Roughly, a network's time for an epoch on Wasm, as a multiple of the default CRAFT's. Only for estimates. */
  cost?: { light: number; upstream: number };
}

const ablation = (label: string, about: string): Entry => ({ label, about, kind: 'craft', role: 'ablation' });
const network = (label: string, about: string, light = 1.2, upstream = light): Entry => ({
  label,
  about,
  kind: 'network',
  role: 'competitor',
  cost: { light, upstream },
});
const classical = (label: string, about: string): Entry => ({ label, about, kind: 'rule', role: 'competitor' });

export const CATALOGUE = {
  craft: { label: 'CRAFT', kind: 'craft', role: 'method', about: 'Tokens, global context and attention on two axes' },
  'craft-cc': ablation('CRAFT −CC', 'Raw segments in place of tokens, and no token loss'),
  'craft-gc': ablation('CRAFT −GC', 'No global context'),
  'craft-sa': ablation('CRAFT −SA', 'No attention across stocks'),
  lstm: network('LSTM', 'Two LSTM layers over 20 returns'),
  alstm: network('ALSTM', 'Two recurrent layers, with attention over time'),
  patchtst: network('PatchTST', 'A Transformer over patches of the window', 0.25, 15),
  informer: network('Informer', 'An encoder and decoder with ProbSparse attention and distilling', 2.6, 160),
  autoformer: network('Autoformer', 'Trend and season, mixed by auto-correlation', 2.1, 160),
  fedformer: network('FEDformer', 'Trend and season, mixed in the frequency domain', 2.7, 160),
  master: {
    ...network('MASTER', 'Alpha158 gated by the market, with attention over time and stocks', 0.7, 7),
    bars: true,
  },
  matcc: {
    ...network('MATCC', 'Alpha158 with market trend, an RWKV layer and attention over stocks', 1.3, 14),
    bars: true,
  },
  'ma-lstm': network('MA+LSTM', 'An LSTM on a 5-day moving average'),
  'ema-lstm': network('EMA+LSTM', 'An LSTM on a 5-day exponential average'),
  'arima-lstm': network('ARIMA+LSTM', 'An LSTM on ARIMA(1,1,1) forecasts'),
  'wavelet-lstm': network('Wavelet+LSTM', 'An LSTM on prices denoised by Haar wavelets'),
  'kalman-lstm': network('Kalman+LSTM', 'An LSTM on the level of a Kalman filter'),
  arma: classical('ARMA', 'The sign of an ARMA(1,1) forecast'),
  'arima-garch': classical('ARIMA-GARCH', 'The sign of an ARIMA(1,1,1) forecast, fitted with GARCH(1,1) errors'),
  momentum: classical('Momentum', "The last 20 days' direction goes on"),
  reversal: classical('Reversal', "Today's move is undone"),
  'always-up': { label: 'Always up', kind: 'rule', role: 'reference', about: 'Says that every stock will rise' },
} satisfies Record<string, Entry>;

export type ModelName = keyof typeof CATALOGUE;

export const MODEL_NAMES = Object.keys(CATALOGUE) as ModelName[];

export function entryOf(name: ModelName): Entry {
  return CATALOGUE[name];
}
