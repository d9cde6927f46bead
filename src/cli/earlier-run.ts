import { keyOf } from '../experiment/key.ts';
import { earlierMethodNote } from '../experiment/method.ts';
import type { PricesId, Run } from '../experiment/record.ts';
import type { Settings } from '../experiment/settings.ts';
import { regimeOf } from '../market/split.ts';

/** A run that release 0.1.0 computed differently: its key there, and a sentence on what has changed. */
export interface EarlierRun {
  key: string;
  note: string;
}

export async function earlierRunsOf(prices: PricesId, settings: Settings): Promise<EarlierRun[]> {
  // The recent regime validated on 6 months.
  const candidates = regimeOf(settings) === 'recent' ? [settings, { ...settings, validationMonths: 6 }] : [settings];
  const current = await keyOf(prices, settings);
  const runs: EarlierRun[] = [];
  for (const each of candidates) {
    const note = earlierMethodNote({ method: 1, settings: each, data: prices as Run['data'] });
    const key = note && (await keyOf(prices, each, 1));
    if (key && key !== current) runs.push({ key, note });
  }
  return runs;
}
