import { contract, linear, rearrange } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import type { Network, Recipe } from '../contract.ts';
import { movingMean, table } from '../layers.ts';
import { dense, Parameter, type Weights } from '../parameters.ts';
import { ending, endingParameters, MARKET_FEATURES, readWindows, STEPS, STOCK_FEATURES, widestOf } from './parts.ts';
import { rwkv, rwkvParameters } from './rwkv.ts';

/** The width and stride of the market's convolution. It has one output, which sees only the oldest days. */
const MARKET_DAYS = 5;
const OLDEST = table(MARKET_DAYS, STEPS, (row, from) => row === from);

const trend = movingMean(STEPS, 3);
const TREND = table(STEPS, STEPS, trend);
const SEASON = table(STEPS, STEPS, (row, from) => Number(row === from) - trend(row, from));

const RATES = { lowest: 2e-5, highest: 3e-4 };
const WARM_UP_EPOCHS = 11;
const CYCLE_EPOCHS = 15;

export const MATCC_RECIPE: Recipe = {
  epochs: 200,
  batch: { days: 1 },
  dropout: 0.5,
  learningRate: RATES.highest,
  schedule(done) {
    const epoch = Math.floor(done);
    const cycled = ((epoch - WARM_UP_EPOCHS) % CYCLE_EPOCHS) / CYCLE_EPOCHS;
    const height = epoch < WARM_UP_EPOCHS ? epoch / (WARM_UP_EPOCHS - 1) : (1 + Math.cos(Math.PI * cycled)) / 2;
    return height + ((1 - height) * RATES.lowest) / RATES.highest;
  },
  clip: { entries: 3 },
  decay: 1e-3,
  patience: 20,
};

const marketParameters = () => ({
  lift: dense(MARKET_FEATURES, STOCK_FEATURES),
  convolve: dense(MARKET_DAYS, STOCK_FEATURES),
  scale: dense(1, 1),
});

/** One vector for each sample, [S, 158], from the market's rows. */
function marketTrend(weights: Weights<ReturnType<typeof marketParameters>>, market: tf.Tensor): tf.Tensor {
  const lifted = linear(contract('t u, su m -> st m', OLDEST(), market), weights.lift);
  const [taps, bias] = tf.split(weights.convolve, [MARKET_DAYS, 1]);
  const convolved = contract('st c, t c -> s c', lifted, taps);
  const biased = tf.add(convolved, rearrange('o c -> s c', bias, { s: convolved.shape[0] }));
  return tf.reshape(linear(tf.reshape(biased, [-1, 1]), weights.scale), biased.shape);
}

/** Lin(8→8) */
const alongTime = () =>
  new Parameter([STEPS + 1, STEPS], (random, index) => (index < STEPS ** 2 ? 0.13 * random.uniform() - 0.05 : 0));

/** One layer along time for the season and one for the trend. Together they are one matrix and one bias. */
function recompose(weights: Record<'season' | 'trend', tf.Tensor>, x: tf.Tensor): tf.Tensor {
  const [[onSeason, seasonBias], [onTrend, trendBias]] = [weights.season, weights.trend].map((layer) =>
    tf.split(layer, [STEPS, 1]),
  );
  const whole = tf.add(tf.matMul(onSeason, SEASON(), true), tf.matMul(onTrend, TREND(), true));
  const bias = rearrange('o t -> st d', tf.add(seasonBias, trendBias), { s: x.shape[0] / STEPS, d: x.shape[1]! });
  return tf.add(contract('t u, su d -> st d', whole, x), bias);
}

export function matcc(d: number) {
  const parameters = {
    market: marketParameters(),
    embed: dense(STOCK_FEATURES, d),
    parts: { season: alongTime(), trend: alongTime() },
    rwkv: rwkvParameters(d),
    ...endingParameters(d),
  };

  const network: Network<Weights<typeof parameters>> = {
    parameters,
    length: STEPS,
    widest: widestOf(d),
    crossStock: true,

    forward(weights, batch, { dropout }) {
      const { stock, market } = readWindows(batch.windows);
      const x = tf.add(stock, rearrange('s c -> st c', marketTrend(weights.market, market), { t: STEPS }));
      const z = rwkv(weights.rwkv, recompose(weights.parts, linear(x, weights.embed)));
      return { movement: ending(weights, z, batch, dropout) };
    },
  };
  return network;
}
