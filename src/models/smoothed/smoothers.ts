// The five smoothers over a whole market. Each gives [T, N] prices, laid out like `History.carried`.
import { count } from '../../common/words.ts';
import { fitStocks, mapStocks } from '../classical/per-stock.ts';
import type { Study } from '../study.ts';
import {
  arimaForecasts,
  exponentialAverage,
  fitArima,
  fitKalman,
  haarDenoised,
  kalmanLevels,
  movingAverage,
} from './filters.ts';

type Smoother = (study: Study) => Promise<Float64Array>;

/** Returns are taken of the result, so the raw price stands in for a smoothed one that is not above 0. */
export function smoother(smooth: (prices: Float64Array, stock: number) => Float64Array): Smoother {
  return async (study) => {
    let replaced = 0;
    const grid = mapStocks(study.history, (prices, stock) =>
      smooth(prices, stock).map((value, t) => {
        if (value > 0) return value;
        replaced++;
        return prices[t];
      }),
    );
    if (replaced) {
      study.notes.push(
        `On ${count(replaced, 'stock-day')} the smoothed price was not above 0, so the close stands in.`,
      );
    }
    return grid;
  };
}

function fitted<Fit extends number[]>(
  name: string,
  fit: (prices: Float64Array) => Fit | undefined,
  smooth: (prices: Float64Array, fit: Fit) => Float64Array,
): Smoother {
  return async (study) => {
    const fits = await fitStocks(study, { name, fit, otherwise: 'those prices are not smoothed' });
    return smoother((prices, stock) => (fits[stock] ? smooth(prices, fits[stock]) : prices))(study);
  };
}

export const SMOOTHERS = {
  'ma-lstm': smoother(movingAverage),
  'ema-lstm': smoother(exponentialAverage),
  'arima-lstm': fitted('ARIMA', fitArima, arimaForecasts),
  'wavelet-lstm': smoother(haarDenoised),
  'kalman-lstm': fitted('Kalman', fitKalman, kalmanLevels),
};
