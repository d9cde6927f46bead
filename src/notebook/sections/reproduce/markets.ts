// Which dataset stands for each of the paper's markets.
import { MARKET_KEYS, marketKeyOf, type MarketKey } from '../../../analysis/claims/evidence.ts';
import { DATE_PRESETS } from '../../../market/split.ts';
import { pricesFrom } from '../../stores/line-ups.ts';
import { askOwnAnalyst } from '../../jobs/analyst.ts';
import { data } from '../../stores/data.svelte.ts';
import { library } from '../../stores/library.svelte.ts';
import { defaultChoice, type DataChoice } from '../../../services/data-choice.ts';
import { messageOf } from '../../../common/errors.ts';
import type { Docket, Standing } from '../../../services/claims.ts';

export interface Candidate {
  key: MarketKey;
  source: Standing['source'];
  choice: DataChoice;
}

/** The paper's own file, whole. Failing that, a dataset of the market's name: the one on show, or else the newest. */
export function candidates(): Candidate[] {
  return MARKET_KEYS.flatMap((key): Candidate[] => {
    const paper = library.paperFile(key);
    if (paper) return [{ key, source: 'zenodo', choice: defaultChoice(paper.id) }];
    const { market, choice } = data.shown!;
    if (!market.simulated && marketKeyOf(market.name) === key) return [{ key, source: 'stand-in', choice }];
    const named = library.datasets.findLast(({ name }) => marketKeyOf(name.split('.')[0]) === key);
    return named ? [{ key, source: 'stand-in', choice: defaultChoice(named.id) }] : [];
  });
}

const known = new Map<string, Standing>();

/** A market that does not open is left out, and the others are still judged. */
export async function openCandidates(found: Candidate[]) {
  const [markets, problems]: [Docket['markets'], string[]] = [{}, []];
  for (const candidate of found) {
    await open(candidate).then(
      (standing) => marketKeyOf(standing.prices.name) === candidate.key && (markets[candidate.key] = standing),
      (error) => problems.push(`${candidate.key} did not open. ${messageOf(error)}`),
    );
  }
  return { markets, problems };
}

async function open({ key, source, choice }: Candidate): Promise<Standing> {
  const files = await library.sourceOf(choice);
  if (!known.has(files.key)) {
    const { described, findings } = await askOwnAnalyst((analyst) => analyst.facts(key, files));
    const prices = { ...described, choice };
    known.set(files.key, {
      ...findings,
      source,
      prices,
      presetPrices: await pricesFrom(prices, DATE_PRESETS.aaai24.trainFrom),
    });
  }
  return known.get(files.key)!;
}
