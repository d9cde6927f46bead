// MASTER's 63 market features: 21 for each of three indices. A market has at most one index, so its 21 are repeated.
import { range } from '../common/arrays.ts';
import type { Market } from '../market/market.ts';
import { Moments } from './moments.ts';
import type { Points } from './segments.ts';

/** In days. Alpha158 has the same. */
export const WINDOWS = [5, 10, 20, 30, 60];

const INDICES = 3;

/** [T, 63]. Missing values are NaN. */
export function marketFeatures(market: Market): Points {
  const { index } = market;
  const proxy = equalWeightProxy(market);
  const returns = index?.closes.map((close, day) => close / index.closes[day - 1] - 1) ?? proxy.returns;
  const traded = index?.traded ?? proxy.traded;

  const rows = market.dates.map((_, day) => {
    const ofWindows = WINDOWS.flatMap((n) => {
      const [ofReturns, ofTraded] = [new Moments(), new Moments()];
      for (const earlier of range(Math.max(0, day - n + 1), day + 1)) {
        ofReturns.add(returns[earlier]);
        ofTraded.add(traded[earlier]);
      }
      return [
        ofReturns.mean(),
        ofReturns.deviation(),
        ofTraded.mean() / traded[day],
        ofTraded.deviation() / traded[day],
      ];
    });
    return range(0, INDICES).flatMap(() => [returns[day], ...ofWindows]);
  });
  return { values: Float32Array.from(rows.flat()), width: rows[0].length };
}

/** The mean return of the members priced on both days, and the sum of close × volume. */
function equalWeightProxy({ dates, symbols, closes, bars, members }: Market) {
  const stocks = symbols.length;
  const [returns, traded] = [new Float64Array(dates.length), new Float64Array(dates.length)];
  for (let day = 0; day < dates.length; day++) {
    const [ofReturns, ofTraded] = [new Moments(), new Moments()];
    for (let cell = day * stocks; cell < (day + 1) * stocks; cell++) {
      if (members?.[cell] === 0) continue;
      if (day) ofReturns.add(closes[cell] / closes[cell - stocks] - 1);
      if (bars?.volume) ofTraded.add(closes[cell] * bars.volume[cell]);
    }
    [returns[day], traded[day]] = [ofReturns.mean(), ofTraded.mean() * ofTraded.count];
  }
  return { returns, traded };
}
