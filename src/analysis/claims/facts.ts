// What the claims need to know of a market that takes no training: its token use and its neighbours.
import { isInputError, messageOf } from '../../common/errors.ts';
import { selectBackend } from '../../compute/backend.ts';
import type { Market } from '../../market/market.ts';
import { viewTokens } from '../tokens.ts';
import { findNeighbours } from '../neighbours/nearest.ts';
import { openStudy } from '../../experiment/run.ts';
import { DEFAULT_SETTINGS } from '../../experiment/settings.ts';
import type { MarketFacts } from './context.ts';
import type { MarketKey } from './paper.ts';
import { judgeClaims } from './judge.ts';

export interface Findings extends Pick<MarketFacts, 'symbols' | 'tokenUse' | 'neighbours'> {
  /** Why a fact could not be found, by the id of the claim that asked for it. */
  obstacles: Record<string, string>;
}

/** Finds whatever the claims ask of this market. */
export async function findFacts(key: MarketKey, market: Market): Promise<Findings> {
  await selectBackend('wasm');
  const found: Findings = { symbols: market.symbols, obstacles: {} };
  const markets = { [key]: { source: 'stand-in', symbols: market.symbols } };
  for (const { id, missingFacts } of judgeClaims({ runs: [], seeds: [], markets })) {
    for (const asked of missingFacts.filter((each) => each.market === key)) {
      try {
        if (asked.fact === 'tokenUse') found.tokenUse = (await viewTokens(openStudy(market, DEFAULT_SETTINGS))).counts;
        else
          (found.neighbours ??= []).push(
            await findNeighbours(market, asked.symbol, asked.date, DEFAULT_SETTINGS, 'wasm'),
          );
      } catch (error) {
        if (!isInputError(error)) throw error;
        found.obstacles[id] = `${key}: ${messageOf(error)}`;
      }
    }
  }
  return found;
}
