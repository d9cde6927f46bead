import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { emptyForecast } from '../../src/evaluation/forecast.ts';
import { METHOD } from '../../src/experiment/method.ts';
import { essential, parseSettings } from '../../src/experiment/settings.ts';
import { History } from '../../src/market/history.ts';
import { UP } from '../../src/targets/target.ts';
import { marketOf } from '../support/markets.js';

const noise = new Random(1);
const market = marketOf(range(0, 61).map(() => range(0, 8).map(() => 100 + noise.normal())));
const history = new History(market);

/** Sixty days of eight stocks from 2024-01-02, each called rightly with a given chance. */
export function forecastWith(chance, seed, confidence = 0.8) {
  const [forecast, random] = [emptyForecast(history, UP, 1, 61, 0), new Random(seed)];
  const call = (change) => (change > 0 === random.uniform() < chance ? confidence : 1 - confidence);
  return { ...forecast, probabilities: forecast.returns.map(call) };
}

let made = 0;

export function runOf(settings, chance, options = {}) {
  const { name = 'USA', hash = name, barsHash, cleaned, simulated = false, confidence, ...rest } = options;
  return {
    method: METHOD,
    settings: essential(parseSettings(settings)),
    data: { name, hash, barsHash, cleaned, simulated, stocks: 8, from: '2016-01-04', to: '2025-02-28' },
    test: forecastWith(chance, made++, confidence),
    validation: { acc: 0.5, mcc: 0 },
    backend: { device: 'CPU' },
    seconds: { train: 1 },
    notes: [],
    ...rest,
  };
}
