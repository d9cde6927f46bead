// The worker that scores runs, tests them and judges the claims. It keeps a copy of each run, and with it the
// bootstraps that it has made, so the page sends a run once and then refers to it by a number.
import { auditableDates } from '../analysis/audit.ts';
import type { ClaimRun } from '../analysis/claims/context.ts';
import { findFacts } from '../analysis/claims/facts.ts';
import type { MarketKey } from '../analysis/claims/paper.ts';
import type { Upload } from '../analysis/compare/table.ts';
import type { Dated } from '../evaluation/dating.ts';
import { simulateFalseAlarms } from '../evaluation/false-alarms.ts';
import { compareRules } from '../evaluation/rule-comparison.ts';
import { diagnoseSignal } from '../evaluation/signal.ts';
import { MarketCache, type MarketSource } from '../experiment/market-source.ts';
import { forecastFromFile } from '../experiment/score.ts';
import type { Market } from '../market/market.ts';
import { readPredictions, type InputFile, type ReadOptions } from '../market/read/index.ts';
import { type TargetChoice } from '../targets/target.ts';
import { outcomeOf } from './backtest.ts';
import { judge, type ClaimsRequest } from './claims.ts';
import { compare, type ComparisonRequest } from './comparison.ts';

/** The numbers of the runs and uploads that a request is about. */
export type InputIds = Record<'runs' | 'sweeps' | 'uploads', number[]>;

export class Analyst {
  private readonly kept = new Map<number, ClaimRun | Upload>();
  readonly falseAlarms = simulateFalseAlarms;
  readonly auditableDates = auditableDates;
  readonly outcome = outcomeOf;
  readonly compareRules = compareRules;
  readonly diagnoseSignal = diagnoseSignal;

  keep(id: number, input: ClaimRun | Upload): void {
    this.kept.set(id, input);
  }

  forget(ids: number[]): void {
    for (const id of ids) this.kept.delete(id);
  }

  compare(request: ComparisonRequest, { runs, sweeps, uploads }: InputIds) {
    return compare(request, this.find<ClaimRun>(runs), this.find<ClaimRun>(sweeps), this.find<Upload>(uploads));
  }

  judge(request: ClaimsRequest, { runs, sweeps }: InputIds) {
    return judge(request, this.find<ClaimRun>(runs), this.find<ClaimRun>(sweeps));
  }

  async facts(key: MarketKey, source: MarketSource) {
    return findFacts(key, (await new MarketCache().open(source)).market);
  }

  async readPredictions(
    file: InputFile,
    options: ReadOptions,
    market: Market,
    warmUp: number,
    dated?: Dated,
    target?: TargetChoice,
  ) {
    return forecastFromFile(market, await readPredictions(file, options), warmUp, dated, target);
  }

  private find<Input>(ids: number[]): Input[] {
    return ids.map((id) => this.kept.get(id) as Input);
  }
}
