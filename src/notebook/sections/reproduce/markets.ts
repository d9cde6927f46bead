// Which dataset is judged as each of the paper's markets.
import type { Findings } from '../../../analysis/claims/facts.ts';
import { MARKET_KEYS, marketKeyOf, type MarketKey } from '../../../analysis/claims/paper.ts';
import { messageOf } from '../../../common/errors.ts';
import { DATE_PRESETS } from '../../../market/split.ts';
import type { ClaimsRequest, JudgedMarket } from '../../../services/claims.ts';
import { defaultChoice, type DataChoice } from '../../../services/data-choice.ts';
import { askOwnAnalyst } from '../../jobs/analyst.ts';
import { data } from '../../stores/data.svelte.ts';
import { library } from '../../stores/library.svelte.ts';
import { describePrices } from '../../stores/prices.ts';

export interface Candidate {
  key: MarketKey;
  source: JudgedMarket['source'];
  /** Absent while the user has yet to pick one of several stand-ins. */
  choice?: DataChoice;
  /** The ids of the datasets to pick from, if there are several. */
  options?: string[];
}

/** The paper's own file, whole. Failing that, a stand-in of the market's name: on show, picked, or the only one. */
export function candidates(picked: string[]): Candidate[] {
  return MARKET_KEYS.flatMap((key): Candidate | [] => {
    const paper = library.paperFile(key);
    if (paper) return { key, source: 'zenodo', choice: defaultChoice(paper.id) };
    const { market, choice } = data.shown!;
    if (!market.simulated && marketKeyOf(market.name) === key) return { key, source: 'stand-in', choice };
    const ids = library.datasets.filter(({ name }) => marketKeyOf(name.split('.')[0]) === key).map(({ id }) => id);
    if (ids.length < 2) return ids.length ? { key, source: 'stand-in', choice: library.choiceOf(ids[0]) } : [];
    const id = ids.find((each) => picked.includes(each));
    return { key, source: 'stand-in', choice: id ? library.choiceOf(id) : undefined, options: ids };
  });
}

/** By the key of the market's source. */
const findings: Record<string, Findings> = {};

/** A market that does not open is left out, and the others are still judged. */
export async function openCandidates(found: Candidate[]) {
  const [markets, problems]: [ClaimsRequest['markets'], string[]] = [{}, []];
  for (const { key, source, choice } of found) {
    if (!choice) continue;
    try {
      const prices = await describePrices(choice, true);
      if (prices.simulated) continue;
      const files = await library.sourceOf(choice);
      const facts = (findings[`${key} ${files.key}`] ??= await askOwnAnalyst((analyst) => analyst.facts(key, files)));
      const presetPrices = await describePrices(choice, true, DATE_PRESETS.aaai24.trainFrom);
      markets[key] = { ...facts, source, prices, presetPrices };
    } catch (error) {
      problems.push(`${key} did not open. ${messageOf(error)}`);
    }
  }
  return { markets, problems };
}
