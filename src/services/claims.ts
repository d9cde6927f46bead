// The Reproduce section's sums, which run in a worker.
import { messageOf } from '../common/errors.ts';
import type { ClaimRun } from '../analysis/claims/evidence.ts';
import type { Findings } from '../analysis/claims/facts.ts';
import {
  judgeClaims,
  type ClaimInputs,
  type Judgement,
  type MarketKey,
  type MissingRun,
} from '../analysis/claims/judge.ts';
import { describePeriod } from '../analysis/compare/table.ts';
import { identitiesOf, identityOf } from '../experiment/key.ts';
import { DATE_PRESETS } from '../market/split.ts';
import { wantedOn, type Prices, type Wanted } from './wanted.ts';
import type { Purpose } from '../experiment/bundle.ts';

/** What stands for one of the paper's markets in this browser. */
export interface Standing extends Findings {
  source: 'zenodo' | 'stand-in';
  prices: Prices;
  /** The same from the day on which the date presets begin. */
  presetPrices: Prices;
}

export interface Docket extends Pick<ClaimInputs, 'plan' | 'seeds'> {
  markets: Partial<Record<MarketKey, Standing>>;
}

export interface Ruling extends Omit<Judgement, 'missing' | 'missingFacts'> {
  wanted: Wanted[];
  /** The markets that it needs, and that this browser does not have. */
  absent: MarketKey[];
  /** Why some of what it needs cannot be had from the markets that are here. */
  obstacles: string[];
}

export function rule({ markets, plan, seeds }: Docket, runs: ClaimRun[], sweeps: ClaimRun[]): Ruling[] {
  const facts = Object.entries(markets).map(([key, { source, prices, tokenUse, neighbours }]) => [
    key,
    { source, hash: prices.hash, symbols: prices.symbols, tokenUse, neighbours },
  ]);
  const swept = new Set(sweeps.map((run) => identitiesOf(run).own));

  // Claims share most of their runs, and one object for each keeps the answer small.
  const known = new Map<string, Wanted | string>();
  const lookUp = (run: MissingRun, purpose: Purpose) => {
    const key = JSON.stringify([run, purpose]);
    if (!known.has(key)) known.set(key, wantedOrWhyNot(markets[run.market]!, run, purpose, swept));
    return known.get(key)!;
  };

  const judgements = judgeClaims({ runs, sweeps, plan, seeds, markets: Object.fromEntries(facts) });
  return judgements.map(({ missing, missingFacts, ...judgement }) => {
    const found = missing
      .filter(({ market }) => markets[market])
      .sort((a, b) => a.settings.seed - b.settings.seed)
      .map((run) => lookUp(run, judgement.validationOnly ? 'sweep' : 'run'));
    const ofFacts = missingFacts.flatMap(({ market }) => markets[market]?.obstacles[judgement.id] ?? []);
    return {
      ...judgement,
      wanted: found.filter((each) => typeof each !== 'string'),
      absent: [...new Set([...missing, ...missingFacts].map(({ market }) => market))].filter((key) => !markets[key]),
      obstacles: [...new Set([...found.filter((each) => typeof each === 'string'), ...ofFacts])],
    };
  });
}

function wantedOrWhyNot(standing: Standing, { market, settings }: MissingRun, purpose: Purpose, swept: Set<string>) {
  const period = describePeriod(settings);
  const prices = Object.values(DATE_PRESETS).some(({ label }) => label === period)
    ? standing.presetPrices
    : standing.prices;
  try {
    return { ...wantedOn(prices, settings, purpose), ...(swept.has(identityOf(prices, settings)) && { work: 0 }) };
  } catch (error) {
    return `${market}, ${period} cannot be run. ${messageOf(error)}`;
  }
}
