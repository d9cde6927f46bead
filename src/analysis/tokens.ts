import { segmentCells } from '../features/segments.ts';
import type { Tokens } from '../features/tokens.ts';
import type { CraftSettings } from '../models/craft/craft.model.ts';
import { tokensOf } from '../models/craft/stages.ts';
import type { Study } from '../models/study.ts';

export interface TokenView extends Tokens {
  w: number;
  /** For each token, over the training days: its segments, those with a next close, and those that then rose. */
  counts: number[];
  followed: number[];
  rose: number[];
}

export async function viewTokens(study: Study<CraftSettings>): Promise<TokenView> {
  const { history, settings, split } = study;
  const tokens = await tokensOf(study);
  const [counts, followed, rose] = [0, 0, 0].map(() => new Array<number>(settings.k).fill(0));
  const lastTrained = (split.validation - 1) * history.stocks;
  for (const cell of segmentCells(history, settings.w, split.first, split.validation)) {
    const token = tokens.ids[cell];
    const label = cell < lastTrained ? study.labels[cell] : -1;
    counts[token]++;
    if (label >= 0) followed[token]++;
    if (label > 0) rose[token]++;
  }
  return { ...tokens, w: settings.w, counts, followed, rose };
}
