// What do tokens add? One model is fitted twice: on raw segments, and on the centroids that they snap to.
import { InputError } from '../common/errors.ts';
import { compareAucs, type Estimate } from '../evaluation/auc-interval.ts';
import { runExperiment } from '../experiment/run.ts';
import type { Settings } from '../experiment/settings.ts';
import type { Market } from '../market/market.ts';

/** AUCs on the test days. The difference is tokens less raw segments. */
export interface TokenAblation extends Record<'tokens' | 'raw' | 'difference', Estimate> {
  days: number;
}

export async function ablateTokens(market: Market, settings: Partial<Settings>): Promise<TokenAblation> {
  const testOn = async (inputs: Settings['inputs']) =>
    (await runExperiment(market, { ...settings, inputs }, { backend: 'wasm' })).test;
  const [tokens, raw] = [await testOn('tokens'), await testOn('segments')];
  const found = compareAucs(tokens, raw);
  if (!found) throw new InputError('Every label in the test period is the same, so there is no AUC. Lengthen it.');
  return { tokens: found.a, raw: found.b, difference: found.difference, days: raw.dates.length };
}
