// A release may change what a run computes. Each run records its version of the method, so that it goes on predicting
// what it did, and each change says which runs it touches, so that all others keep their keys.
import { cleanMarket, marketAsRead } from '../market/clean/index.ts';
import type { Market } from '../market/market.ts';
import { periodOf, regimeOf, REGIMES, type Period } from '../market/split.ts';
import { readsSetting } from '../models/catalogue.ts';
import type { PricesId, Run } from './record.ts';
import type { Settings } from './settings.ts';

/** The version that new runs follow. Release 0.1.0's is 1. */
export const METHOD = 3;

const CLEANING = 2;

interface MethodChange {
  version: number;
  /** Ends the sentence "This run is from an earlier method, which…". */
  before: string;
  /** What it adds to the key of a run whose numbers it changes, and otherwise nothing. */
  mark(prices: PricesId, settings: Settings): string;
}

const CHANGES: MethodChange[] = [
  {
    version: CLEANING,
    before: 'used every price as it was read, with any stray dates, padding, errors and non-members',
    mark(prices, { testTo, horizon }) {
      const cleaning = cleaningOf(prices, testTo, horizon);
      return cleaning && `cleaned ${cleaning}`;
    },
  },
  {
    version: 3,
    before: 'had the first fast recipe, on whole days with Adam',
    mark: (_, { model, recipe }) => (recipe === 'fast' && readsSetting(model, 'recipe') ? 'fast recipe 2' : ''),
  },
];

export const RECENT_IN_METHOD_1 = {
  ...REGIMES.recent,
  label: `${REGIMES.recent.label}, with release 0.1.0's 6-month validation`,
  validationMonths: 6,
};

/** One of today's periods, as a version of the method defined it. */
export function periodInMethod(period: Period, method: number): Period {
  return periodOf(method === 1 && regimeOf(period) === 'recent' ? RECENT_IN_METHOD_1 : period);
}

/** Empty if cleaning changed nothing up to this date. Outcomes over a longer horizon run on past it. */
export function cleaningOf({ cleaned }: PricesId, date: string, horizon = 1): string {
  return cleaned && (cleaned.from <= date || horizon > 1) ? cleaned.hash : '';
}

/** What sets a run of this version apart from release 0.1.0's. Runs with other marks must never be pooled. */
export function methodMarks(prices: PricesId, settings: Settings, method = METHOD): string[] {
  return CHANGES.flatMap((change) => (change.version <= method && change.mark(prices, settings)) || []);
}

/**
 * A sentence for a run that would come out otherwise today. An earlier run does not know whether its prices need
 * cleaning, so give them if they are at hand.
 */
export function earlierMethodNote(run: Pick<Run, 'method' | 'data' | 'settings'>, prices = run.data as PricesId) {
  const { method, settings } = run;
  const differences = CHANGES.filter((change) => change.version > method && change.mark(prices, settings));
  const clauses = differences.map((change) => change.before);
  const isEarlierRecent = Object.entries(periodOf(RECENT_IN_METHOD_1)).every(
    ([name, value]) => settings[name as keyof Period] === value,
  );
  if (method === 1 && isEarlierRecent) clauses.push('validated the recent regime on 6 months in place of 3');
  return clauses.length ? `This run is from an earlier method, which ${clauses.join(', and ')}.` : undefined;
}

/** The prices as a run of this version sees them. */
export function marketForMethod(market: Market, method: number): Market {
  return method < CLEANING ? { ...marketAsRead(market), members: undefined } : cleanMarket(market);
}
