// The forecasters' parts of the fast recipe. They change how the weights are found, and not the networks.
import type { Tuning } from '../competitor.ts';

/** The window's mean joins the forecast with a weight of 1, so only the logit's factor can give it its sign and size. */
export const PATCHTST: Tuning = {
  startFactors: [[/^logit|^head/, 0]],
  rateFactors: [[/^layers/, 0.1]],
  logitRate: 8,
};

/** All stocks share a date and most of its move, so weights on the calendar would learn single days by heart. */
export const INFORMER: Tuning = {
  startFactors: [
    [/^head|calendar/, 0],
    [/contract/, 0.1],
  ],
  rateFactors: [
    [/^head/, 1],
    [/calendar|query|key/, 0.02],
    [/./, 0.15],
  ],
};

/** Its forecast also adds the window's mean. The spectral weights start next to 0, and have far to go. */
export const FEDFORMER: Tuning = {
  startFactors: [
    [/^logit/, 0.3],
    [/^head|trend|calendar/, 0],
    [/contract/, 0.1],
  ],
  rateFactors: [
    [/^head|trend/, 2],
    [/spectral/, 1],
    [/calendar/, 0.02],
    [/./, 0.15],
  ],
  logitRate: 2,
};

/** Its mixers start with a gain of 1, so that the days that they carry reach the head. */
export const AUTOFORMER: Tuning = {
  ...FEDFORMER,
  startFactors: [[/query|key/, 0], [/(value|out)$/, Math.sqrt(3)], ...FEDFORMER.startFactors],
  rateFactors: [[/query|key/, 0.02], ...FEDFORMER.rateFactors],
  start: lookTwoDaysBack,
};

/**
 * Autoformer has no encoding of positions, and no gradient reaches a lag that it has not chosen. So from a random start
 * its lags follow the noise of each window, and it cannot tell last week's days from earlier ones. Here channel 0 of each
 * row holds only the day before, and channel 1 the day after. With these as key and query, the best lag is always −2.
 */
function lookTwoDaysBack(weights: Record<string, Float32Array>): void {
  const d = weights.head.length - 1;
  for (const [name, values] of Object.entries(weights)) {
    if (/(values|out|contract)$/.test(name))
      for (let row = 0; row < values.length; row += d) values.fill(0, row, row + 2);
    if (name.endsWith('values')) values[0] = values[2 * d + 1] = 1;
    if (/coder.*key/.test(name)) values[0] = Math.sqrt(d);
    if (/coder.*query/.test(name)) values[d] = Math.sqrt(d);
  }
}
