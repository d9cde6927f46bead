// A 2-D map of one day's embeddings, by t-SNE's forces. It reads only the distances between stocks, in which the signs
// and order of singular vectors cancel. Each map starts from the one before, and is then turned back onto it, so a
// stock moves only when its neighbours change.
import { mean } from '../../common/arrays.ts';
import { Random } from '../../common/random.ts';
import type { Embeddings } from '../../features/embeddings.ts';
import { squaredDistance } from '../../features/segments.ts';

export interface StockMap {
  stocks: number[];
  x: number[];
  y: number[];
}

/** Pairs visited in relaxing one map, which keeps a frame within some tens of milliseconds. */
const PAIR_BUDGET = 5e6;
const MOMENTUM = 0.7;
/** A weak pull to the centre, which keeps the gaps between clusters from dwarfing the clusters. */
const GRAVITY = 0.04;

export function layOut(embeddings: Embeddings, stocks: number[], previous?: StockMap): StockMap {
  const n = stocks.length;
  const links = neighbourLinks(embeddings, stocks);
  const before = stocks.map((stock) => previous?.stocks.indexOf(stock) ?? -1);
  const start = (axis: 'x' | 'y', salt: number) =>
    Float64Array.from(stocks, (stock, i) =>
      before[i] < 0 ? new Random(stock, salt).normal() / 10 : previous![axis][before[i]],
    );
  const [x, y] = [start('x', 0), start('y', 1)];

  const fresh = before.filter((index) => index < 0).length > n / 2;
  if (fresh) relax(x, y, links, 100, 4);
  relax(x, y, links, fresh ? 300 : Math.max(30, Math.min(150, (2 * PAIR_BUDGET) / n ** 2)), 1);
  const map = { stocks, x: [...x], y: [...y] };
  return fresh ? map : alignTo(map, previous!, before);
}

interface Link {
  from: number;
  to: number;
  /** A stock's links sum to 1. */
  weight: number;
}

function neighbourLinks({ vectors, rank }: Embeddings, stocks: number[]): Link[] {
  const count = Math.min(stocks.length - 1, Math.max(6, Math.round(Math.sqrt(stocks.length))));
  return stocks.flatMap((stock, from) => {
    const nearest: { to: number; distance: number }[] = [];
    stocks.forEach((other, to) => {
      const distance = squaredDistance(vectors, stock, vectors, other, rank);
      if (to === from || (nearest.length === count && distance >= nearest[count - 1].distance)) return;
      nearest.splice(nearest.findLastIndex((near) => near.distance <= distance) + 1, 0, { to, distance });
      nearest.length = Math.min(nearest.length, count);
    });
    const [least, most] = [nearest[0]?.distance, nearest.at(-1)?.distance];
    const weights = nearest.map(({ distance }) => Math.exp((-3 * (distance - least)) / (most! - least || 1)));
    return nearest.map(({ to }, index) => ({ from, to, weight: weights[index] / (count * mean(weights)) }));
  });
}

function relax(x: Float64Array, y: Float64Array, links: Link[], steps: number, pull: number): void {
  const n = x.length;
  const [vx, vy, pushX, pushY] = [0, 0, 0, 0].map(() => new Float64Array(n));
  for (let step = 0; step < steps && n > 1; step++) {
    let total = 0;
    for (let i = 0; i < n; i++) {
      let fx = 0;
      let fy = 0;
      for (let j = 0; j < i; j++) {
        const dx = x[i] - x[j];
        const dy = y[i] - y[j];
        const q = 1 / (1 + dx * dx + dy * dy);
        total += q;
        fx += q * q * dx;
        fy += q * q * dy;
        pushX[j] -= q * q * dx;
        pushY[j] -= q * q * dy;
      }
      pushX[i] = fx;
      pushY[i] = fy;
    }
    for (const { from, to, weight } of links) {
      const dx = x[to] - x[from];
      const dy = y[to] - y[from];
      const force = (0.5 * weight) / (1 + dx * dx + dy * dy);
      vx[from] += force * dx;
      vy[from] += force * dy;
      vx[to] -= force * dx;
      vy[to] -= force * dy;
    }
    const push = n / (2 * total * pull);
    for (let i = 0; i < n; i++) {
      x[i] += vx[i] += push * pushX[i] - (GRAVITY * x[i]) / Math.sqrt(n);
      y[i] += vy[i] += push * pushY[i] - (GRAVITY * y[i]) / Math.sqrt(n);
      vx[i] *= MOMENTUM;
      vy[i] *= MOMENTUM;
    }
  }
}

/** Centres a map, and turns it to lie as close to the previous one as it can (Procrustes). */
function alignTo(map: StockMap, previous: StockMap, before: number[]): StockMap {
  const [cx, cy] = [mean(map.x), mean(map.y)];
  const [x, y] = [map.x.map((value) => value - cx), map.y.map((value) => value - cy)];
  let [along, across] = [0, 0];
  before.forEach((j, i) => {
    if (j < 0) return;
    along += x[i] * previous.x[j] + y[i] * previous.y[j];
    across += x[i] * previous.y[j] - y[i] * previous.x[j];
  });
  const angle = Math.atan2(across, along);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { ...map, x: x.map((_, i) => cos * x[i] - sin * y[i]), y: x.map((_, i) => sin * x[i] + cos * y[i]) };
}
