// A market with fat tails and volatility clusters, in which no stock changes sector unless it is told to.
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';

/**
 * Shocks are Student's t with 4 degrees of freedom. One level of volatility scales every return, and those
 * that `garch` lists (market, sectors, stocks) each have a GARCH process as well. On the day `movesOn`, the first stock changes sector,
 * and the second leaves its sector for none.
 */
export function roughMarket(seed, { stocks = 40, days = 520, sectors = 5, garch = [], movesOn } = {}) {
  const random = new Random(seed, 77);
  const student = () => random.normal() / Math.sqrt(-Math.log(random.uniform() * random.uniform()));
  const source = (kind) => {
    let variance = 1;
    return () => {
      const shock = Math.sqrt(variance) * student();
      if (garch.includes(kind)) variance = 0.05 + 0.08 * shock ** 2 + 0.87 * variance;
      return shock;
    };
  };
  const [market, bySector, own] = [
    source('market'),
    range(0, sectors).map(() => source('sectors')),
    range(0, stocks).map(() => source('stocks')),
  ];
  const betas = own.map(() => 0.6 + 0.8 * random.uniform());
  const closes = new Float64Array(days * stocks).fill(100);
  for (let day = 1, level = 0; day < days; day++) {
    level = 0.97 * level + 0.1 * random.normal();
    const [common, shocks] = [market(), bySector.map((next) => next())];
    own.forEach((next, stock) => {
      const shared = day >= movesOn && stock < 2 ? [shocks[2], student()][stock] : shocks[stock % sectors];
      const move = 0.008 * Math.exp(level) * (betas[stock] * common + 0.8 * shared + next());
      closes[day * stocks + stock] = closes[(day - 1) * stocks + stock] * Math.exp(move);
    });
  }
  const dates = range(0, days).map((day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10));
  const symbols = range(0, stocks).map((stock) => `S${String(stock).padStart(3, '0')}`);
  return { name: 'rough', simulated: true, dates, symbols, closes, sectors: symbols.map((_, i) => `G${i % sectors}`) };
}
