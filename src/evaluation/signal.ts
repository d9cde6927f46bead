// How well a score ranks each day's stocks. Only the order of a day's `probabilities` is read, so they may be any
// real numbers, with NaN for none.
import { mean, range, sum } from '../common/arrays.ts';
import { Moments } from '../features/moments.ts';
import type { Market } from '../market/market.ts';
import { TARGETS, type TargetChoice } from '../targets/target.ts';
import type { Forecast } from './forecast.ts';
import { criticalValue } from './normal.ts';
import { blocksIn, leastDays, overlapOf, widening } from './overlap.ts';
import { Ranking } from './ranking.ts';
import { LEVEL, neweyWestError, neweyWestLag } from './significance.ts';

export const QUANTILES = 5;
export const DECAY_DAYS = 20;

/** The mean of a daily series, with its Newey–West standard error. Each is null where it is undefined. */
export interface DailyMean {
  mean: number | null;
  error: number | null;
  t: number | null;
  days: number;
}

export interface RankIc extends DailyMean {
  /** For each of the forecast's dates. Null where the scores or the outcomes are all the same. */
  daily: (number | null)[];
}

/** A sector's mean share of the top quantile, of the bottom one, and of all the stocks that have a score. */
export interface SectorExposure {
  sector: string;
  top: number;
  bottom: number;
  all: number;
}

export interface SignalDiagnostics extends TargetChoice {
  dates: string[];
  ic: RankIc;
  /** The rank IC with the return of the 1st, 2nd, … 20th day after the prediction, each day on its own. Empty if not traded. */
  decay: DailyMean[];
  /** Each quantile's outcome over the horizon, less the mean of all five. The lowest scores come first. */
  quantiles: DailyMean[];
  /** The top quantile's outcome less the bottom one's. */
  spread: DailyMean;
  /** Of a portfolio that is long the top quantile and short the bottom one, on equal weights in the active stocks. */
  beta: number | null;
  /** From the most bought to the most sold. Empty if no stock has a sector. */
  sectors: SectorExposure[];
}

/** `sectors` has one entry for each of the forecast's symbols. */
export function diagnoseSignal(forecast: Forecast, sectors: (string | undefined)[] = []): SignalDiagnostics {
  const { dates, target, horizon } = forecast;
  const [overlap, { traded }] = [overlapOf(forecast), TARGETS[target]];
  const dayReturns = forecast.returns.map((change, cell) => (forecast.tradable[cell] ? change : NaN));
  const [scores, returns, outcomes] = [forecast.probabilities, dayReturns, forecast.outcomes].map((all) =>
    rankDays(forecast, all),
  );
  const { beta, sectors: shares } = exposures(forecast, scores, sectors);
  const byQuantile = scores.flatMap((ranking, day) => {
    const { values } = outcomes[day];
    const weights = ranking.quantileWeights(values, QUANTILES);
    return weights ? [weights.map((each) => gain(each, values))] : [];
  });
  const overDays = (pick: (quantiles: number[]) => number) => dailyMean(byQuantile.map(pick), overlap);
  return {
    dates,
    target,
    horizon,
    ic: correlate(scores, outcomes, overlap),
    decay: range(0, traded ? DECAY_DAYS : 0).map((lag) => dailyMean(correlate(scores, returns.slice(lag), 1).daily)),
    quantiles: range(0, QUANTILES).map((quantile) => overDays((day) => day[quantile] - mean(day))),
    spread: overDays((day) => day[QUANTILES - 1] - day[0]),
    beta: traded ? beta : null,
    sectors: shares,
  };
}

/** The sector of each of a forecast's stocks. */
export function sectorsOf({ symbols }: Forecast, market: Pick<Market, 'symbols' | 'sectors'>) {
  const known = new Map(market.symbols.map((symbol, stock) => [symbol, market.sectors?.[stock]]));
  return symbols.map((symbol) => known.get(symbol));
}

/** Each day's Spearman correlation of the scores with the target's outcomes. */
export function rankIc(forecast: Forecast): RankIc {
  return correlate(
    rankDays(forecast, forecast.probabilities),
    rankDays(forecast, forecast.outcomes),
    overlapOf(forecast),
  );
}

/** Bartlett's weights fade, so the lags reach twice as far as the outcomes overlap. */
export function dailyMean(series: (number | null)[], overlap = 1): DailyMean {
  const values = series.filter((value) => value !== null);
  const [days, lag] = [values.length, Math.max(2 * overlap, neweyWestLag(values.length))];
  const error = days > 2 * lag ? neweyWestError(values, lag) : null;
  return { mean: days ? mean(values) : null, error, t: error && mean(values) / error, days };
}

/** How far from 0 the t-statistic of a `DailyMean` must be for the 5% level. Null with too few days. */
export function criticalT(days: number, overlap: number, tries = 1): number | null {
  if (overlap > 1 && days < leastDays(overlap)) return null;
  const blocks = blocksIn(days, overlap);
  return criticalValue(LEVEL / 2 / tries, blocks) * widening(days, overlap) * (overlap > 1 ? 1 + 1 / blocks : 1);
}

/** The least-squares slope of a portfolio's daily returns on the market's. */
export function betaOf(days: { net: number; market: number }[]): number | null {
  const moments = new Moments();
  for (const { net, market } of days) moments.add(net, market);
  return Number.isFinite(moments.slope()) ? moments.slope() : null;
}

function rankDays({ dates, symbols }: Forecast, values: Float64Array): Ranking[] {
  return dates.map((_, day) => new Ranking(values.subarray(day * symbols.length, (day + 1) * symbols.length)));
}

function correlate(scores: Ranking[], outcomes: Ranking[], overlap: number): RankIc {
  const daily = outcomes.map((outcome, day) => scores[day].correlation(outcome));
  return { daily, ...dailyMean(daily, overlap) };
}

/** A stock with no return keeps its value. */
const gain = (weights: Float64Array, returns: Float64Array) => sum(weights.map((w, i) => w * (returns[i] || 0)));

function exposures(
  { symbols, tradable, active, returns }: Forecast,
  scores: Ranking[],
  sectors: (string | undefined)[],
) {
  const totals = new Map<string, SectorExposure>();
  const totalOf = symbols.map((_, stock) => {
    const sector = sectors[stock] ?? 'No sector';
    if (!totals.has(sector)) totals.set(sector, { sector, top: 0, bottom: 0, all: 0 });
    return totals.get(sector)!;
  });
  const days = scores.flatMap((ranking, day) => {
    const cells = [day * symbols.length, (day + 1) * symbols.length];
    const open = Float64Array.from(tradable.subarray(...cells), (flag) => flag || NaN);
    const weights = ranking.quantileWeights(open, QUANTILES);
    if (!weights) return [];
    const [bottom, top] = [weights[0], weights[QUANTILES - 1]];
    ranking.visit(open, (stock, _first, _end, size) => {
      totalOf[stock].top += top[stock];
      totalOf[stock].bottom += bottom[stock];
      totalOf[stock].all += 1 / size;
    });
    const [changes, members] = [returns.subarray(...cells), Float64Array.from(active.subarray(...cells))];
    return { net: gain(top, changes) - gain(bottom, changes), market: gain(members, changes) / sum(members) };
  });
  const shares = [...totals.values()]
    .filter(({ all }) => all && sectors.some(Boolean))
    .map(({ sector, top, bottom, all }) => ({
      sector,
      top: top / days.length,
      bottom: bottom / days.length,
      all: all / days.length,
    }));
  return { beta: betaOf(days), sectors: shares.sort((a, b) => b.top - b.bottom - (a.top - a.bottom)) };
}
