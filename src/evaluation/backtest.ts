// Positions are taken at the close at which a prediction is made, and held for the forecast's horizon. Over h days,
// each close opens a tranche with 1/h of the capital, in place of the one that is h days old.
import * as v from 'valibot';
import { range, sum } from '../common/arrays.ts';
import { numberFrom, oneOf } from '../common/schemas.ts';
import { TARGETS } from '../targets/target.ts';
import type { Forecast } from './forecast.ts';
import { exposureOf, Portfolio } from './portfolio.ts';
import { RULE_NAMES, ruleOf, type Side } from './rules.ts';

/** Weights that should sum to 1 may miss it by this much. */
const ROUNDING = 1e-12;

export const TradingSchema = v.object({
  rule: v.optional(oneOf(RULE_NAMES), 'gate'),
  gate: v.optional(numberFrom(0.5, 1), 0.6),
  costBps: v.optional(numberFrom(0, 1000), 6),
  /** Buys pay too. */
  bothSides: v.optional(v.boolean(), false),
  longOnly: v.optional(v.boolean(), false),
  /** Act on each prediction one close late. */
  delay: v.optional(v.boolean(), false),
});
export type Trading = v.InferOutput<typeof TradingSchema>;

export const PAPER_TRADING: Trading = v.getDefaults(TradingSchema);

/** China's A-shares are hard to sell short, so the paper trades the CSI 300 long only. */
export function isLongOnlyMarket(name: string): boolean {
  return name.toUpperCase() === 'CHN';
}

export function paperTrading({ name }: { name: string }): Trading {
  return { ...PAPER_TRADING, longOnly: isLongOnlyMarket(name) };
}

/** Scores cannot be traded by a rule that needs probabilities, so the rank rule takes its place. */
export function tradingFor({ ranksOnly }: Pick<Forecast, 'ranksOnly'>, trading: Trading): Trading {
  return ranksOnly && !ruleOf(trading).byRank ? { ...trading, rule: 'rank' } : trading;
}

/** Amounts are fractions of the capital at the close before. */
export interface TradingDay {
  /** In the forecast. */
  day: number;
  date: string;
  /** What is held into the day, by stock, with any position that is stuck in a halt. Below 0 for a short. */
  weights: Float64Array;
  /** Whether the rule took or kept a position. */
  traded: boolean;
  /** Purchases plus sales, counting only the change in a position that is kept. */
  turnover: number;
  beforeCosts: number;
  /** The amount that pays the cost. */
  charged: number;
  net: number;
  /** The return of equal weights in the active stocks. */
  market: number;
}

/** The days that have a prediction, or on which anything is earned or paid. None if the target is not traded. */
export function backtest(forecast: Forecast, asked: Trading): TradingDay[] {
  if (!TARGETS[forecast.target].traded) return [];
  const trading = tradingFor(forecast, asked);
  const { dates, symbols, horizon } = forecast;
  const [ours, market] = [new Portfolio(symbols.length, horizon), new Portfolio(symbols.length, horizon)];
  const row = <Values extends Float64Array | Uint8Array>(values: Values, day: number) =>
    values.subarray(day * symbols.length, (day + 1) * symbols.length) as Values;
  const hasPredictions = (day: number) => day >= 0 && row(forecast.probabilities, day).some((p) => !Number.isNaN(p));
  const [lag, none] = [Number(trading.delay), new Float64Array(symbols.length)];
  let heldUntil = 0;

  return dates.flatMap((date, day) => {
    const [tradable, active, returns] = [
      row(forecast.tradable, day),
      row(forecast.active, day),
      row(forecast.returns, day),
    ];
    const share = Math.max(0, 1 / horizon - market.stuck(tradable).long) / sum(active);
    market.rebalance(
      Float64Array.from(active, (member) => member && share),
      tradable,
    );
    const marketReturn = market.hold(returns);

    const targets =
      day < lag ? none : targetsOf(row(forecast.probabilities, day - lag), tradable, ours, trading, 1 / horizon);
    if (targets.some(Boolean)) heldUntil = day + horizon;
    const opening = ours.rebalance(targets, tradable);
    const weights = ours.weights();
    const beforeCosts = ours.hold(returns);
    // With nothing to act on next, the oldest tranche is closed today. At the very end all are, halted stocks too.
    const closed =
      day + 1 === dates.length
        ? ours.weights().map((weight) => -weight)
        : hasPredictions(day + 1 - lag)
          ? none
          : ours.rebalance(none, row(forecast.tradable, day + 1));
    const closing = closed.map((change) => change * (1 + beforeCosts));

    const sold = -exposureOf(opening).short - exposureOf(closing).short;
    const turnover = sum(opening.map(Math.abs)) + sum(closing.map(Math.abs));
    const charged = {
      positions: sum(targets.map(Math.abs)) * (trading.bothSides ? 2 : 1),
      trades: trading.bothSides ? turnover : sold,
      nothing: 0,
    }[ruleOf(trading).charges];
    if (!beforeCosts && !charged && !hasPredictions(day)) return [];
    const [net, traded] = [beforeCosts - (charged * trading.costBps) / 10_000, day < heldUntil];
    return { day, date, weights, traded, turnover, beforeCosts, charged, net, market: marketReturn };
  });
}

/** The weights that the rule wants in the stocks that can be traded, from a tranche's capital that is not stuck in the others. */
function targetsOf(
  probabilities: Float64Array,
  tradable: Uint8Array,
  held: Portfolio,
  trading: Trading,
  capital: number,
): Float64Array {
  const [rule, stuck] = [ruleOf(trading), held.stuck(tradable)];
  const open = range(0, tradable.length).filter((stock) => tradable[stock] && !Number.isNaN(probabilities[stock]));
  const signals = open.map((stock) => probabilities[stock]);
  const targets = new Float64Array(tradable.length);
  for (const side of (trading.longOnly ? [1] : [1, -1]) as Side[]) {
    const tiedUp = rule.sharedCapital ? stuck.long + stuck.short : side > 0 ? stuck.long : stuck.short;
    const free = tiedUp < capital - ROUNDING ? capital - tiedUp : 0;
    rule.leg(signals, side, trading.gate).forEach((share, place) => (targets[open[place]] += side * share * free));
  }
  return targets;
}
