// The worker that scores runs, tests them and judges the claims. It keeps a copy of each run, and with it the
// bootstraps that it has made, so the page sends a run once and then names it by number.
import { simulateFalseAlarms } from '../evaluation/false-alarms.ts';
import { auditableDates } from '../analysis/audit.ts';
import type { ClaimRun, MarketKey } from '../analysis/claims/evidence.ts';
import { findFacts } from '../analysis/claims/facts.ts';
import type { Upload } from '../analysis/compare/table.ts';
import { forecastFromRows } from '../experiment/score.ts';
import { MarketCache, type MarketSource } from '../experiment/market-source.ts';
import type { Market } from '../market/market.ts';
import { readPredictionRows, type InputFile } from '../market/read/index.ts';
import { rule, type Docket } from './claims.ts';
import { compare, type Question } from './comparison.ts';

/** The numbers of what a question is about, oldest first. */
export type Exhibits = Record<'runs' | 'sweeps' | 'uploads', number[]>;

export class Analyst {
  private readonly kept = new Map<number, ClaimRun | Upload>();
  readonly falseAlarms = simulateFalseAlarms;
  readonly auditableDates = auditableDates;

  keep(number: number, exhibit: ClaimRun | Upload): void {
    this.kept.set(number, exhibit);
  }

  forget(numbers: number[]): void {
    for (const number of numbers) this.kept.delete(number);
  }

  compare(question: Question, { runs, sweeps, uploads }: Exhibits) {
    return compare(question, this.find<ClaimRun>(runs), this.find<ClaimRun>(sweeps), this.find<Upload>(uploads));
  }

  judge(docket: Docket, { runs, sweeps }: Exhibits) {
    return rule(docket, this.find<ClaimRun>(runs), this.find<ClaimRun>(sweeps));
  }

  async facts(key: MarketKey, source: MarketSource) {
    const { market, hash, cleaned } = await new MarketCache().open(source);
    const { name, dates, symbols } = market;
    return { described: { hash, cleaned, name, dates, symbols }, findings: await findFacts(key, market) };
  }

  async readPredictions(file: InputFile, market: Market, warmUp: number) {
    return forecastFromRows(market, await readPredictionRows(file), warmUp);
  }

  private find<Exhibit>(numbers: number[]): Exhibit[] {
    return numbers.map((number) => this.kept.get(number) as Exhibit);
  }
}
