import { medianInPlace } from '../common/median.ts';
import { segmentCells, volatilityOf, type SegmentKind } from '../features/segments.ts';
import { summariseTokens } from '../features/token-summary.ts';
import type { Tokens } from '../features/tokens.ts';
import type { CraftSettings } from '../models/craft/craft.model.ts';
import { tokensOf } from '../models/craft/stages.ts';
import type { Study } from '../models/study.ts';

export interface TokenView extends Tokens {
  w: number;
  segments: SegmentKind;
  /** The share of the variance of each day's return that the token explains, oldest day first. */
  kept: number[];
  /** For scaled segments: that of each cell, and its median over the training days. */
  volatility?: { cells: Float32Array; usual: number };
  /** For each token, over the training days: its segments, those with a next close, and those that then rose. */
  counts: number[];
  followed: number[];
  rose: number[];
}

export async function viewTokens(study: Study<CraftSettings>): Promise<TokenView> {
  const { history, settings, split } = study;
  const { k, w, segments } = settings;
  const tokens = await tokensOf(study);
  const [counts, followed, rose] = [0, 0, 0].map(() => new Array<number>(k).fill(0));
  const lastTrained = (split.validation - 1) * history.stocks;
  const cells = segmentCells(history, w, split.first, split.validation);
  for (const cell of cells) {
    const token = tokens.ids[cell];
    const label = cell < lastTrained ? study.labels[cell] : -1;
    counts[token]++;
    if (label >= 0) followed[token]++;
    if (label > 0) rose[token]++;
  }
  const { kept } = summariseTokens(history, tokens.ids, cells, k, w);
  const each = segments === 'scaled' ? volatilityOf(history) : undefined;
  const volatility = each && { cells: each, usual: medianInPlace(Float64Array.from(cells).map((cell) => each[cell])) };
  return { ...tokens, w, segments, kept, volatility, counts, followed, rose };
}
