// What the Reproduce section computes, in a worker.
import type { ClaimInputs, ClaimRun, RequiredRun } from '../analysis/claims/context.ts';
import type { Findings } from '../analysis/claims/facts.ts';
import { judgeClaims, type Judgement } from '../analysis/claims/judge.ts';
import { isPreset, type MarketKey } from '../analysis/claims/paper.ts';
import { describePeriod } from '../analysis/compare/periods.ts';
import { messageOf } from '../common/errors.ts';
import type { Purpose } from '../experiment/bundle.ts';
import { identitiesOf } from '../experiment/key.ts';
import { missingRun, type MissingRun, type Prices } from './missing-run.ts';

/** The prices in this browser that are judged as one of the paper's markets. */
export interface JudgedMarket extends Findings {
  source: 'zenodo' | 'stand-in';
  prices: Prices;
  /** The same from the day on which the date presets begin. */
  presetPrices: Prices;
}

export interface ClaimsRequest extends Pick<ClaimInputs, 'plan' | 'seeds'> {
  markets: Partial<Record<MarketKey, JudgedMarket>>;
}

export interface ClaimResult extends Omit<Judgement, 'missing' | 'missingFacts'> {
  missing: MissingRun[];
  /** The markets that it needs, and that this browser does not have. */
  absent: MarketKey[];
  /** Why some of what it needs cannot be had from the markets that are here. */
  obstacles: string[];
}

export function judge(request: ClaimsRequest, runs: ClaimRun[], sweeps: ClaimRun[]): ClaimResult[] {
  const { markets } = request;
  const swept = new Set(sweeps.map((run) => identitiesOf(run).own));
  const orderOrObstacle = ({ market, settings }: RequiredRun, purpose: Purpose) => {
    try {
      return missingRun(markets[market]![isPreset(settings) ? 'presetPrices' : 'prices'], settings, purpose, swept);
    } catch (error) {
      return `${market}, ${describePeriod(settings)} cannot be run. ${messageOf(error)}`;
    }
  };

  // Claims share most of their runs, and one object for each keeps the answer small.
  const known: Record<string, MissingRun | string> = {};
  return judgeClaims({ ...request, runs, sweeps }).map(({ missing, missingFacts, ...judgement }) => {
    const purpose = judgement.validationOnly ? 'sweep' : 'run';
    const found = missing
      .filter(({ market }) => markets[market])
      .sort((a, b) => a.settings.seed - b.settings.seed)
      .map((run) => (known[JSON.stringify([run, purpose])] ??= orderOrObstacle(run, purpose)));
    const ofFacts = missingFacts.flatMap(({ market }) => markets[market]?.obstacles[judgement.id] ?? []);
    return {
      ...judgement,
      missing: found.filter((each) => typeof each !== 'string'),
      absent: [...new Set([...missing, ...missingFacts].map(({ market }) => market))].filter((key) => !markets[key]),
      obstacles: [...new Set([...found.filter((each) => typeof each === 'string'), ...ofFacts])],
    };
  });
}
