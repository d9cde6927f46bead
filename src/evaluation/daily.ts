// A forecast summed up day by day. The stocks of a day move together, so a day is the unit of evidence.
import { TARGETS } from '../targets/target.ts';
import { backtest, type Trading } from './backtest.ts';
import { periodsAYear } from './calendar.ts';
import { accuracy, confusionOf, matthews, type Confusion } from './classification.ts';
import { callsOf, type Call, type Forecast } from './forecast.ts';
import { annualSharpe, maxDrawdown, totalReturn } from './performance.ts';

export interface Day extends Confusion {
  date: string;
  /** The portfolio's return after costs. NaN if the target has no backtest. */
  net: number;
  market: number;
  traded: boolean;
  /** Of the forecast's calendar, which a selection of its days no longer shows. */
  periodsAYear: number;
}

export const NOT_TRADED = { net: NaN, market: NaN, traded: false };

export const FIGURES = ['acc', 'mcc', 'asr', 'rmdd', 'totalReturn'] as const;
export type Figure = (typeof FIGURES)[number];

/** For each of the forecast's dates. Scores call no stock up or down, so their counts are 0. */
export function countsByDay(forecast: Forecast): (Confusion & { date: string })[] {
  const calls = forecast.dates.map((): Call[] => []);
  for (const call of forecast.ranksOnly ? [] : callsOf(forecast)) calls[call.day].push(call);
  return forecast.dates.map((date, day) => ({ date, ...confusionOf(calls[day]) }));
}

export function daysOf(forecast: Forecast, trading: Trading): Day[] {
  const [counts, periods] = [countsByDay(forecast), periodsAYear(forecast.dates)];
  if (!TARGETS[forecast.target].traded)
    return counts.filter(sizeOf).map((day) => ({ ...day, ...NOT_TRADED, periodsAYear: periods }));
  return backtest(forecast, trading).map(({ day, date, net, market, traded }) => {
    const { tp, tn, fp, fn } = counts[day];
    return { tp, tn, fp, fn, date, net, market, traded, periodsAYear: periods };
  });
}

export function figuresOf(days: Day[]): Record<Figure, number | null> {
  const [counts, returns] = [pooled(days), days.map((day) => day.net)];
  return {
    acc: sizeOf(counts) ? accuracy(counts) : null,
    mcc: sizeOf(counts) ? matthews(counts) : null,
    ...figuresOfReturns(returns, days[0]?.periodsAYear),
  };
}

/** All null where there was no backtest. */
export function figuresOfReturns(returns: number[], periodsAYear: number) {
  if (!returns.length || Number.isNaN(returns[0])) return { asr: null, rmdd: null, totalReturn: null };
  return { asr: annualSharpe(returns, periodsAYear), rmdd: maxDrawdown(returns), totalReturn: totalReturn(returns) };
}

export function pooled(parts: Confusion[]): Confusion {
  const counts = { tp: 0, tn: 0, fp: 0, fn: 0 };
  for (const { tp, tn, fp, fn } of parts) {
    counts.tp += tp;
    counts.tn += tn;
    counts.fp += fp;
    counts.fn += fn;
  }
  return counts;
}

export function sizeOf({ tp, tn, fp, fn }: Confusion): number {
  return tp + tn + fp + fn;
}

/** Each series on the dates that any of them has. On a day that it lacks, a series makes no call and earns nothing. */
export function onSameDays(series: Day[][]): Day[][] {
  const all = [...new Map(series.flat().map((day) => [day.date, day])).values()];
  all.sort((a, b) => (a.date < b.date ? -1 : 1));
  return series.map((days) => {
    const own = new Map(days.map((day) => [day.date, day]));
    return all.map(
      (day) => own.get(day.date) ?? { ...day, ...pooled([]), net: Number.isNaN(day.net) ? NaN : 0, traded: false },
    );
  });
}

/** The mean counts and returns of several seeds, which must be on the same days. More seeds add no stock-days. */
export function meanOverSeeds(seeds: Day[][]): Day[] {
  return seeds[0].map((first, index) => {
    const days = seeds.map((seed) => seed[index]);
    const day = { ...first, traded: days.some(({ traded }) => traded) };
    for (const key of ['tp', 'tn', 'fp', 'fn', 'net'] as const) {
      day[key] = days.reduce((total, each) => total + each[key], 0) / days.length;
    }
    return day;
  });
}
