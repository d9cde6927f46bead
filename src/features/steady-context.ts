// The global context by the steady method: g[i] = Σ_j α[i,j]·z[j] over stock i's nearest others, with α in proportion to
// the square of their correlation. Neighbours are found on the first trading day of each month, from earlier days.
import { sum } from '../common/arrays.ts';
import type { History } from '../market/history.ts';
import type { Embeddings } from './embeddings.ts';
import { nearestOfAll } from './neighbours.ts';
import type { Points } from './segments.ts';
import { embedSteady } from './steady.ts';

const NEIGHBOURS = 10;

/** For each stock, the weights of its neighbours, which sum to 1. Only a positive correlation earns one. */
export async function steadyWeights(embeddings: Embeddings): Promise<{ stock: number; weight: number }[][]> {
  return (await nearestOfAll(embeddings, NEIGHBOURS)).map((nearest) => {
    const correlations = nearest.map(({ distance }) => 1 - distance ** 2 / 2).filter((value) => value > 0);
    const total = sum(correlations.map((value) => value ** 2));
    return correlations.map((value, place) => ({ stock: nearest[place].stock, weight: value ** 2 / total }));
  });
}

/** The context of each cell, [T, N, width]. A stock with no neighbour that trades on the day keeps its own z. */
export async function steadyContext(history: History, { values, width }: Points): Promise<Float32Array> {
  const { stocks, days } = history;
  const month = (day: number) => history.market.dates[day].slice(0, 7);
  const context = values.slice();
  let weights: Awaited<ReturnType<typeof steadyWeights>> = [];
  for (let day = 1; day < days; day++) {
    if (month(day) !== month(day - 1)) weights = await steadyWeights(embedSteady(history, day));
    weights.forEach((neighbours, stock) => {
      const to = (day * stocks + stock) * width;
      let total = 0;
      for (const neighbour of neighbours) {
        const cell = day * stocks + neighbour.stock;
        if (!history.priced(cell) || !history.member(cell)) continue;
        // A running weighted mean, whose first term replaces z.
        const share = neighbour.weight / (total += neighbour.weight);
        for (let c = 0; c < width; c++) context[to + c] += share * (values[cell * width + c] - context[to + c]);
      }
    });
  }
  return context;
}
