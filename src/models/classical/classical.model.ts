// Each of these scores a stock's coming return, and gives a probability of 1 or 0: 1 that it rises if the score is above
// 0, and 1 that it beats the market if the score is above the day's median. None says how large a move will be.
import { mean } from '../../common/arrays.ts';
import { medianOfActive } from '../../targets/outcomes.ts';
import type { Model } from '../model.ts';
import { warmUpDays } from '../settings.ts';
import type { Study } from '../study.ts';
import { fitArma, forecastArma, overHorizon, type Arma } from './arma.ts';
import { fitGarch, forecastGarch } from './garch.ts';
import { changesOf, fitStocks, mapStocks, pricesOf } from './per-stock.ts';

const MOMENTUM_DAYS = 20;

type Scorer = (study: Study) => Promise<(cell: number) => number>;

const momentum: Scorer =
  async ({ history: { carried, stocks } }) =>
  (cell) =>
    carried[cell] / carried[cell - MOMENTUM_DAYS * stocks] - 1 || 0;

const reversal: Scorer =
  async ({ history }) =>
  (cell) =>
    -history.change(cell) || 0;

/** The forecast of the mean daily log return over the horizon, in per cent. */
function forecaster<Fit extends [...Arma, ...number[]]>(
  name: string,
  fit: (y: Float64Array) => Fit | undefined,
  forecast: (y: Float64Array, fit: Fit) => Float64Array,
): Scorer {
  const logReturns = (prices: Float64Array) => changesOf(prices, (price, before) => 100 * Math.log(price / before));
  return async (study) => {
    const { history, market, split } = study;
    const otherwise = 'the forecast is the mean training return, or 0 if there is none';
    const fits = await fitStocks(study, { name, otherwise, fit: (prices) => fit(logReturns(prices)) });
    const means: number[] = [];
    for (const [stock, symbol] of market.symbols.entries()) {
      const trainingMean = () =>
        Float64Array.of(mean(logReturns(pricesOf(history, stock, split.first, split.validation))) || 0);
      if (!fits[stock]) [means[stock]] = await study.learn(`mean return ${symbol}`, trainingMean);
    }
    const scores = mapStocks(history, (prices, stock) => {
      const fitted = fits[stock];
      if (!fitted) return prices.fill(means[stock]);
      return Float64Array.from([0, ...overHorizon(forecast(logReturns(prices), fitted), fitted, study.target.horizon)]);
    });
    return (cell) => scores[cell];
  };
}

function signOf(label: string, about: string, scorer: Scorer) {
  return {
    label,
    about,
    role: 'competitor',
    settings: {},
    targets: ['up', 'beats-market'],
    departures: () => ["The classical models' orders and look-backs are our choices: the paper gives none."],
    async fit(study) {
      const score = await scorer(study);
      const { history, settings, target } = study;
      const medians: number[] = [];
      const median = (day: number) => (medians[day] ??= medianOfActive(history, day, warmUpDays(settings), score));
      return (cell) => Number(score(cell) > (target.name === 'up' ? 0 : median(Math.floor(cell / history.stocks))));
    },
  } satisfies Model;
}

export const CLASSICAL = {
  arma: signOf('ARMA', 'The sign of an ARMA(1,1) forecast', forecaster('ARMA', fitArma, forecastArma)),
  'arima-garch': signOf(
    'ARIMA-GARCH',
    'The sign of an ARIMA(1,1,1) forecast, fitted with GARCH(1,1) errors',
    forecaster('ARIMA-GARCH', fitGarch, forecastGarch),
  ),
  momentum: signOf('Momentum', "The last 20 days' direction goes on", momentum),
  reversal: signOf('Reversal', "Today's move is undone", reversal),
};
