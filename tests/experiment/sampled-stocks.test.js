// The fast recipe trains on a few stocks of each day, and must still find what only other stocks reveal.
import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { scoreProbabilities } from '../../src/evaluation/scores.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { simulateMarket } from '../../src/market/simulate.ts';

/** Eight leaders share a move, which 24 followers repeat a day later. A follower's own past says nothing of it. */
function leadersAndFollowers() {
  const random = new Random(3);
  const dates = simulateMarket().dates.filter((date) => date > '2020');
  const prices = range(0, 32).map(() => 100);
  let today = 0;
  const closes = dates.flatMap(() => {
    const yesterday = today;
    today = random.normal();
    const moveOf = (stock) =>
      stock < 8 ? 0.9 * today + 0.4 * random.normal() : 0.6 * yesterday + 0.8 * random.normal();
    return prices.map((_, stock) => (prices[stock] *= Math.exp(moveOf(stock) / 100)));
  });
  const symbols = prices.map((_, stock) => `S${String(stock).padStart(2, '0')}`);
  return { name: 'Leaders', simulated: true, dates, symbols, closes: Float64Array.from(closes) };
}

test('CRAFT finds followers that trail their leaders by a day, which an LSTM on one stock cannot', async () => {
  const market = leadersAndFollowers();
  const aucOf = async (model) => {
    const settings = { model, testTo: '2025-12-31', w: 3, k: 50, length: 3, d: 32 };
    return scoreProbabilities((await runExperiment(market, settings, { backend: 'wasm' })).test).auc;
  };
  const [craft, lstm] = [await aucOf('craft'), await aucOf('lstm')];
  expect(craft).toBeGreaterThan(0.56);
  expect(lstm).toBeLessThan(0.52);
});
