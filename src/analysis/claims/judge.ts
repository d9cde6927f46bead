// A verdict on each of the paper's claims, from the runs and facts at hand.
import { all, atLeast, tally, type Check, type Verdict } from './checks.ts';
import { Evidence, indexRuns, type ClaimInputs, type ClaimRun, type MissingFact, type MissingRun } from './evidence.ts';
import { CLAIMS, type Claim, type Part } from './list.ts';

export { GENERAL_RULES, type Check, type Verdict } from './checks.ts';
export { MARKET_KEYS, marketKeyOf, PAPER_MARKETS } from './evidence.ts';
export type { ClaimInputs, MarketFacts, MarketKey, MissingFact, MissingRun } from './evidence.ts';

export interface Judgement extends Pick<Claim, 'id' | 'title' | 'paper' | 'rule' | 'validationOnly'> {
  verdict: Verdict;
  /** Ours beside the paper's: a figure with its spread, or a count of checks, for each part that has been run. */
  summary: Check[];
  /** Every check, run or not. */
  checks: Check[];
  /** One of the runs that it rests on, unless their test scores must stay unseen. */
  example?: Pick<ClaimRun, 'data' | 'settings'>;
  missing: MissingRun[];
  missingFacts: MissingFact[];
  /** Between the set-up of what was run and the paper's. */
  differences: string[];
}

export function judgeClaims(inputs: ClaimInputs): Judgement[] {
  const withSweeps = { ...inputs, runs: [...(inputs.sweeps ?? []), ...inputs.runs] };
  const [index, wholeIndex] = [inputs, withSweeps].map(({ runs }) => indexRuns(runs));
  return CLAIMS.map(({ parts: partsOf, assumes, ...claim }) => {
    const evidence = claim.validationOnly ? new Evidence(withSweeps, wholeIndex) : new Evidence(inputs, index);
    const parts = partsOf(evidence);
    const summaries = parts.map(summarise);
    const { first } = evidence;
    return {
      ...claim,
      verdict: all(summaries.map((part) => part.verdict)),
      summary: summaries.filter((part) => part.verdict !== 'not run'),
      checks: parts.flatMap((part) => part.checks),
      ...(first && !claim.validationOnly && { example: { data: first.data, settings: first.settings } }),
      missing: [...evidence.missing.values()],
      missingFacts: evidence.missingFacts,
      differences: [...evidence.differences, ...(assumes ? [assumes] : [])],
    };
  });
}

function summarise({ label, checks, needed = checks.length, inShort }: Part): Check {
  if (checks.length === 1) return checks[0];
  const verdict = atLeast(
    needed,
    checks.map((check) => check.verdict),
  );
  const [count, values] = [`${tally(checks)}; ${needed} needed`, checks.flatMap(({ value }) => value ?? [])];
  return inShort && values.length
    ? { label, verdict, ours: inShort(values), spread: count }
    : { label, verdict, ours: count, spread: '' };
}
