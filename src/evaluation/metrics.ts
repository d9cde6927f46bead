import { type TargetChoice } from '../targets/target.ts';
import { bookedSplits, type BookedSplit } from './activity.ts';
import { backtest, type Trading } from './backtest.ts';
import { periodsAYear } from './calendar.ts';
import { accuracy, confusionOf, matthews, upRate } from './classification.ts';
import { figuresOfReturns } from './daily.ts';
import { callsOf, type Forecast } from './forecast.ts';
import { scoreProbabilities } from './scores.ts';
import { commonerLabel } from './trivial.ts';

export interface Metrics extends TargetChoice {
  /** Null for scores, which call no stock up or down. */
  acc: number | null;
  mcc: number | null;
  /** Null when the returns are constant, as they are with no trades. */
  asr: number | null;
  /** A fraction. This and the other figures of trading are null for a target that has no backtest. */
  rmdd: number | null;
  totalReturn: number | null;
  /** The accuracy of always giving the commoner label, on the same stock-days. */
  baselineAcc: number;
  /** That of always giving the label 1, such as "up". */
  alwaysUpAcc: number;
  stockDays: number;
  days: number;
  daysTraded: number;
  market: { asr: number | null; rmdd: number | null; totalReturn: number | null };
  /** What the Sharpe ratios are annualised by. */
  periodsAYear: number;
  suspectedSplits: BookedSplit[];
}

export function measure(forecast: Forecast, trading: Trading, days = backtest(forecast, trading)): Metrics {
  const calls = callsOf(forecast);
  const confusion = confusionOf(calls);
  const periods = periodsAYear(forecast.dates);
  const ofReturns = (returns: number[]) => figuresOfReturns(returns, periods);
  return {
    target: forecast.target,
    horizon: forecast.horizon,
    acc: forecast.ranksOnly ? null : accuracy(confusion),
    mcc: forecast.ranksOnly ? null : matthews(confusion),
    ...ofReturns(days.map((day) => day.net)),
    baselineAcc: commonerLabel(upRate(confusion), forecast).acc,
    alwaysUpAcc: upRate(confusion),
    stockDays: calls.length,
    days: days.length,
    daysTraded: days.filter((day) => day.traded).length,
    market: ofReturns(days.map((day) => day.market)),
    periodsAYear: periods,
    suspectedSplits: bookedSplits(forecast, days),
  };
}

/** What `--json` says of any forecast, whatever its target. */
export function headlineScores(forecast: Forecast) {
  const { auc, meanRankIc } = scoreProbabilities(forecast);
  return { auc, meanRankIc, baselineAcc: commonerLabel(upRate(confusionOf(callsOf(forecast))), forecast).acc };
}
