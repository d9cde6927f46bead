import { bookedSplits, type BookedSplit } from './activity.ts';
import { backtest, type Trading } from './backtest.ts';
import { periodsAYear } from './calendar.ts';
import { accuracy, confusionOf, matthews, upRate } from './classification.ts';
import { callsOf, type Forecast } from './forecast.ts';
import { annualSharpe, maxDrawdown, totalReturn } from './performance.ts';

export interface Metrics {
  /** Null for scores, which call no stock up or down. */
  acc: number | null;
  mcc: number | null;
  /** Null when the returns are constant, as they are with no trades. */
  asr: number | null;
  /** A fraction. */
  rmdd: number;
  totalReturn: number;
  /** The accuracy of always saying "up", on the same stock-days. */
  alwaysUpAcc: number;
  stockDays: number;
  days: number;
  daysTraded: number;
  market: { asr: number | null; rmdd: number; totalReturn: number };
  /** What the Sharpe ratios are annualised by. */
  periodsAYear: number;
  suspectedSplits: BookedSplit[];
}

export function measure(forecast: Forecast, trading: Trading, days = backtest(forecast, trading)): Metrics {
  const calls = callsOf(forecast);
  const confusion = confusionOf(calls);
  const periods = periodsAYear(forecast.dates);
  const ofReturns = (returns: number[]) => ({
    asr: annualSharpe(returns, periods),
    rmdd: maxDrawdown(returns),
    totalReturn: totalReturn(returns),
  });
  return {
    acc: forecast.ranksOnly ? null : accuracy(confusion),
    mcc: forecast.ranksOnly ? null : matthews(confusion),
    ...ofReturns(days.map((day) => day.net)),
    alwaysUpAcc: upRate(confusion),
    stockDays: calls.length,
    days: days.length,
    daysTraded: days.filter((day) => day.traded).length,
    market: ofReturns(days.map((day) => day.market)),
    periodsAYear: periods,
    suspectedSplits: bookedSplits(forecast, days),
  };
}
