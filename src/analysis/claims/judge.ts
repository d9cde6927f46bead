// A verdict on each of the paper's claims, from the runs and facts that are given.
import { groupBy } from '../../common/arrays.ts';
import { identitiesOf } from '../../experiment/key.ts';
import { METHOD } from '../../experiment/method.ts';
import type { PricesId } from '../../experiment/record.ts';
import { craftAgainstStrongest } from '../compare/pairs.ts';
import { compareRuns, scenarioKey } from '../compare/table.ts';
import { all, atLeast, tally, type Check, type Verdict } from './checks.ts';
import { ClaimContext, type ClaimInputs, type ClaimRun, type MissingFact, type RequiredRun } from './context.ts';
import { CLAIMS, type Claim, type Part } from './list.ts';
import { isPreset, MARKET_KEYS, marketKeyOf } from './paper.ts';

export type { ClaimInputs } from './context.ts';

export interface Judgement extends Pick<Claim, 'id' | 'title' | 'paper' | 'rule' | 'validationOnly'> {
  verdict: Verdict;
  /** Ours beside the paper's: a figure with its spread, or a count of checks, for each part that has been run. */
  summary: Check[];
  /** Every check, run or not. */
  checks: Check[];
  /** Two rows of its own runs to test in Compare, by their keys. Absent if their test scores must stay unseen. */
  pair?: { scenario: string; a: string; b: string; runOfA: string };
  /** What today's method lacks, even if the verdict is from an earlier one. */
  missing: RequiredRun[];
  missingFacts: MissingFact[];
  /** Between the set-up of what was run and the paper's. */
  differences: string[];
}

/** A claim is judged by one version of the method: an earlier one only while it has no run that needs today's. */
export function judgeClaims(given: ClaimInputs): Judgement[] {
  const everyRun = [...(given.sweeps ?? []), ...given.runs];
  const inputs = { ...given, markets: { ...marketsOfRuns(everyRun), ...given.markets } };
  const [listed, withSweeps] = [given.runs, everyRun].map((runs) => groupBy(runs, (run) => identitiesOf(run).anySeed));
  const earlierMethod = Math.max(0, ...everyRun.map(({ method }) => method).filter((method) => method < METHOD));

  return CLAIMS.map(({ parts: partsOf, assumes, ...claim }) => {
    const judgeBy = (method: number) => {
      const context = new ClaimContext(inputs, claim.validationOnly ? withSweeps : listed, method);
      return { context, parts: partsOf(context), used: [...context.used] };
    };
    const current = judgeBy(METHOD);
    const earlier = earlierMethod ? judgeBy(earlierMethod) : current;
    const hasEarlier = earlier.used.some((run) => !current.context.used.has(run));
    const byEarlier = hasEarlier && current.used.every((run) => earlier.context.used.has(run));
    const { context, parts, used } = byEarlier ? earlier : current;
    if (hasEarlier && !byEarlier) context.differences.add('Runs from an earlier method are not counted.');
    if (assumes) context.differences.add(assumes);

    const summaries = parts.map(summarise);
    return {
      ...claim,
      verdict: all(summaries.map((part) => part.verdict)),
      summary: summaries
        .filter((part) => part.verdict !== 'not run')
        .map((part) => (byEarlier ? { ...part, label: `${part.label} (earlier method)` } : part)),
      checks: parts.flatMap((part) => part.checks),
      ...(used.length > 0 && !claim.validationOnly && { pair: firstPair(used, inputs) }),
      missing: [...current.context.missing.values()],
      missingFacts: context.missingFacts,
      differences: [...context.differences],
    };
  });
}

/** In the claim's first scenario: CRAFT and its strongest competitor, or else the first two rows. */
function firstPair(used: ClaimRun[], { markets = {} }: ClaimInputs): Judgement['pair'] {
  const [runs] = groupBy(used, ({ data, settings }) => scenarioKey(data, settings)).values();
  const prices = Object.values(markets).flatMap(({ prices, presetPrices }) =>
    [prices ?? [], presetPrices ?? []].flat(),
  );
  const [scenario] = compareRuns(runs, [], undefined, prices);
  const [{ a, b } = { a: scenario.rows[0], b: scenario.rows[1] }] = craftAgainstStrongest([scenario]);
  const runOfA = identitiesOf(runs.find(({ test }) => test === a.seeds[0].forecast)!).own;
  return { scenario: scenario.key, a: a.key, b: b.key, runOfA };
}

/** For a market whose prices are not given, takes the prices that most of the runs with its name were made on. */
function marketsOfRuns(runs: ClaimRun[]): ClaimInputs['markets'] {
  const entries = MARKET_KEYS.map((key) => {
    const named = runs.filter(({ data }) => !data.simulated && marketKeyOf(data.name) === key);
    const [prices, presetPrices] = [false, true].map((preset) =>
      commonestPrices(named.filter(({ settings }) => isPreset(settings) === preset).map(({ data }) => data)),
    );
    return [key, { source: 'runs', prices, presetPrices }];
  });
  return Object.fromEntries(entries);
}

/** The closes that occur most often, with the bars and the cleaning that most often go with them. */
export function commonestPrices(all: PricesId[]): PricesId | undefined {
  const commonest = (some: PricesId[], hashOf: (prices: PricesId) => string | undefined) =>
    [...groupBy(some.filter(hashOf), (prices) => hashOf(prices)!)]
      .sort(([x, ofX], [y, ofY]) => ofY.length - ofX.length || x.localeCompare(y))
      .at(0)?.[1] ?? [];
  const same = commonest(all, ({ hash }) => hash);
  const [withBars, whenCleaned] = [
    commonest(same, (each) => each.barsHash),
    commonest(same, (each) => each.cleaned?.hash),
  ];
  return same[0] && { hash: same[0].hash, barsHash: withBars[0]?.barsHash, cleaned: whenCleaned[0]?.cleaned };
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
