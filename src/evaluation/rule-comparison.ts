// The trading rules side by side, and the paper's at every gate, each beside what the same predictions earn by luck.
import { mean, range, sampleDeviation } from '../common/arrays.ts';
import { backtest, type Trading } from './backtest.ts';
import type { Interval } from './bootstrap.ts';
import { periodsAYear } from './calendar.ts';
import type { Forecast } from './forecast.ts';
import { criticalValue } from './normal.ts';
import { leastDays } from './overlap.ts';
import { annualSharpe, totalReturn } from './performance.ts';
import { RULE_NAMES, ruleOf } from './rules.ts';
import { betaOf } from './signal.ts';
import { LEVEL } from './significance.ts';

export const GATES = { min: 0.5, max: 0.75, step: 0.005 };

/** A prediction is made from the returns before it, so it is not moved to within this many days of its own. */
const NEARBY_DAYS = 20;
/** Large forecasts get fewer shuffles, and get them at fewer gates. */
const SHUFFLES = { least: 12, most: 40, cells: 1_000_000, gateCells: 100_000 };

export interface RuleResult {
  trading: Trading;
  days: number;
  daysTraded: number;
  /** Positions taken, counting each stock on each day. */
  positions: number;
  totalReturn: number;
  asr: number | null;
  beta: number | null;
  /** The shuffled predictions' mean return; and their Sharpe ratios' mean, deviation and 95% range. */
  shuffled?: { totalReturn: number; asr: number; deviation: number; range: Interval };
}

export interface RuleComparison {
  /** The paper's first. */
  rules: RuleResult[];
  /** From one half up to the first gate that passes nothing. */
  gates: RuleResult[];
  market: Pick<RuleResult, 'totalReturn' | 'asr'>;
  shuffles: number;
}

/** Every rule gets the costs and limits of `trading`. */
export function compareRules(forecast: Forecast, trading: Trading, withShuffles = true): RuleComparison {
  const [cells, periods] = [forecast.probabilities.length, periodsAYear(forecast.dates)];
  const shuffles = withShuffles ? shufflesOf(forecast) : [];
  const gates: RuleResult[] = [];
  for (const step of range(0, Math.round((GATES.max - GATES.min) / GATES.step) + 1)) {
    if (!withShuffles || forecast.ranksOnly || gates.at(-1)?.daysTraded === 0) break;
    gates.push(resultOf(forecast, { ...trading, rule: 'gate', gate: +(GATES.min + step * GATES.step).toFixed(3) }));
  }
  const traded = gates.filter(({ daysTraded }) => daysTraded);
  const stride = Math.ceil(traded.length / Math.max(3, SHUFFLES.gateCells / cells));
  const names = RULE_NAMES.filter((rule) => !forecast.ranksOnly || ruleOf({ rule }).byRank);
  const rules = names.map((rule) => resultOf(forecast, { ...trading, rule }));
  for (const result of [...rules, ...traded.filter((_, i) => i % stride === 0 || i === traded.length - 1)])
    if (result.daysTraded)
      result.shuffled = luckOf(
        shuffles.map((shuffled) => resultOf(shuffled(), result.trading)),
        periods,
      );

  const market = backtest(forecast, trading).map((day) => day.market);
  const asr = annualSharpe(market, periods);
  return { rules, gates, market: { totalReturn: totalReturn(market), asr }, shuffles: shuffles.length };
}

function resultOf(forecast: Forecast, trading: Trading): RuleResult {
  const days = backtest(forecast, trading);
  const [returns, traded] = [days.map(({ net }) => net), days.filter((day) => day.traded)];
  let positions = 0;
  for (const { weights } of traded) for (const weight of weights) if (weight) positions++;
  return {
    trading,
    days: days.length,
    daysTraded: traded.length,
    positions,
    totalReturn: totalReturn(returns),
    asr: annualSharpe(returns, periodsAYear(forecast.dates)),
    beta: traded.length ? betaOf(days) : null,
  };
}

/**
 * The predictions moved on by some number of days, wrapping round at the end. Unlike dealing the days at random, this
 * keeps their turnover, and so their costs.
 */
function shufflesOf(forecast: Forecast): (() => Forecast)[] {
  const { dates, symbols, probabilities, horizon } = forecast;
  const margin = Math.min(NEARBY_DAYS + horizon, Math.ceil(dates.length / 4));
  const shifts = dates.length - 2 * margin + 1;
  const wanted = Math.max(SHUFFLES.least, Math.min(SHUFFLES.most, Math.floor(SHUFFLES.cells / probabilities.length)));
  // Shifts that are less than a horizon apart share most of their positions, and would seem to vary too little.
  const hasEnough = shifts >= SHUFFLES.least && dates.length >= leastDays(horizon);
  const count = hasEnough ? Math.min(Math.floor(shifts / horizon), wanted) : 0;
  return range(0, count).map((draw) => () => {
    const cut = (margin + Math.floor((draw * shifts) / count)) * symbols.length;
    const moved = new Float64Array(probabilities.length);
    moved.set(probabilities.subarray(cut));
    moved.set(probabilities.subarray(0, cut), moved.length - cut);
    return { ...forecast, probabilities: moved };
  });
}

/** Predictions that change slowly are alike when moved, so the deviation is at least a Sharpe ratio's standard error. */
function luckOf(results: RuleResult[], periods: number): RuleResult['shuffled'] {
  const ratios = results.flatMap(({ asr }) => asr ?? []);
  if (ratios.length < 2) return undefined;
  const spread = Math.max(sampleDeviation(ratios), Math.sqrt(periods / results[0].days));
  const [asr, deviation] = [mean(ratios), spread * Math.sqrt(1 + 1 / ratios.length)];
  const reach = criticalValue(LEVEL / 2, ratios.length) * deviation;
  const totalReturn = mean(results.map((result) => result.totalReturn));
  return { totalReturn, asr, deviation, range: [asr - reach, asr + reach] };
}
