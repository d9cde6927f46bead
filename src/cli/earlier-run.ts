import { keyOf } from '../experiment/key.ts';
import { earlierMethodNote, periodInMethod } from '../experiment/method.ts';
import type { PricesId, Run } from '../experiment/record.ts';
import type { Settings } from '../experiment/settings.ts';

/** A run that release 0.1.0 computed differently: its key there, and a sentence on what has changed. */
export interface EarlierRun {
  key: string;
  note: string;
}

export async function earlierRunsOf(prices: PricesId, settings: Settings): Promise<EarlierRun[]> {
  const then = { ...settings, ...periodInMethod(settings, 1) };
  const candidates = then.validationMonths === settings.validationMonths ? [settings] : [settings, then];
  const current = await keyOf(prices, settings);
  const runs: EarlierRun[] = [];
  for (const each of candidates) {
    const note = earlierMethodNote({ method: 1, settings: each, data: prices as Run['data'] });
    const key = note && (await keyOf(prices, each, 1));
    if (key && key !== current) runs.push({ key, note });
  }
  return runs;
}
