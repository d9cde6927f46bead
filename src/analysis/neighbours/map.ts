// A 2-D map of the market on any day. Maps on fixed days form a chain from the start of the prices, each moved on from
// the last, and any other day's is moved on from the one before it. So a map depends on nothing but the prices up to
// its day and the method, and a stock moves only when its neighbours change.
import { mean, range } from '../../common/arrays.ts';
import { Random } from '../../common/random.ts';
import type { Embeddings } from '../../features/embeddings.ts';
import { membersOn, nearestOfAll } from '../../features/neighbours.ts';
import { squaredDistance } from '../../features/segments.ts';
import { mergeClusters } from '../../features/ward.ts';
import { relax } from './layout.ts';
import type { Method } from './method.ts';

export interface StockMap {
  stocks: number[];
  x: number[];
  y: number[];
  /** For each dot: its cluster, and the dots that are its neighbours, nearest first. */
  clusters: number[];
  nearest: number[][];
  /** The stock at the middle of each cluster. */
  centres: number[];
}

const MOST_CLUSTERS = 7;
const MAPS_PER_WINDOW = 12;
/** From one map of the chain to the next. A small market takes fewer, since its dots have less far to go. */
const MOST_STEPS = 24;

export class MapSeries {
  private readonly chain: StockMap[] = [];

  constructor(private readonly method: Method) {}

  async on(day: number): Promise<StockMap> {
    const { most, fewest } = this.method.days;
    const spacing = Math.max(5, Math.round(most / MAPS_PER_WINDOW));
    const since = day - fewest - 1;
    const last = Math.floor(since / spacing);
    const today = await this.method.embed(day);
    const steps = Math.min(MOST_STEPS, Math.ceil(Math.sqrt((today.stocks * spacing) / 3)));
    for (let link = this.chain.length; link <= last; link++) {
      const embeddings = await this.method.embed(fewest + 1 + link * spacing);
      this.chain[link] = await moveOn(this.chain[link - 1], embeddings, steps);
    }
    return moveOn(this.chain[last], today, Math.ceil((steps * (since % spacing)) / spacing));
  }
}

async function moveOn(previous: StockMap | undefined, embeddings: Embeddings, steps: number): Promise<StockMap> {
  const stocks = membersOn(embeddings, 0);
  const [dots, dotsBefore] = [stocks, previous?.stocks ?? []].map(
    (list) => new Map(list.map((stock, i) => [stock, i])),
  );
  const lists = await nearestOfAll(embeddings, Math.min(15, Math.max(6, Math.round(Math.sqrt(stocks.length)))));
  const nearest = stocks.map((stock) => lists[stock].map((near) => dots.get(near.stock)!));

  // A newcomer starts beside its nearest neighbour that was on the map.
  const origins = stocks.map((stock) =>
    dotsBefore.get([stock, ...lists[stock].map((near) => near.stock)].find((each) => dotsBefore.has(each))!),
  );
  const [x, y] = (['x', 'y'] as const).map((axis, salt) =>
    Float64Array.from(stocks, (stock, i) => {
      const offset = dotsBefore.has(stock) ? 0 : (new Random(stock, salt).uniform() - 0.5) / 3;
      return (previous?.[axis][origins[i]!] ?? 0) + offset;
    }),
  );
  const fresh = dotsBefore.size < stocks.length / 2;
  if (fresh) relax(x, y, nearest, 100, 4);
  relax(x, y, nearest, fresh ? 300 : steps);

  const count = Math.min(MOST_CLUSTERS, Math.round(Math.sqrt(stocks.length)));
  const inherited = origins.map((origin) => previous?.clusters[origin!] ?? 0);
  const isWhole = range(0, count).every((cluster) => inherited.indexOf(cluster) < inherited.lastIndexOf(cluster));
  const clusters = refineClusters(embeddings, stocks, isWhole ? inherited : clustersOnMap(x, y, count), count);
  return { stocks, x: [...x], y: [...y], nearest, ...clusters };
}

/** By Ward's rule on the dots' places. */
function clustersOnMap(x: Float64Array, y: Float64Array, count: number): number[] {
  const places = Float64Array.from([...x].flatMap((_, i) => [x[i], y[i]]));
  const means = mergeClusters({ sizes: x.map(() => 1), means: places.slice() }, count);
  return range(0, x.length).map((i) => least(range(0, count), (c) => squaredDistance(places, i, means, c, 2)));
}

/** One step of k-means on the embeddings, so that a cluster keeps its colour from one map to the next. */
function refineClusters({ vectors, rank }: Embeddings, stocks: number[], before: number[], count: number) {
  const means = range(0, count).map((cluster) => {
    const inside = stocks.filter((_, i) => before[i] === cluster);
    return range(0, rank).map((c) => mean(inside.map((stock) => vectors[stock * rank + c])));
  });
  const distance = (stock: number, cluster: number) => squaredDistance(vectors, stock, means[cluster], 0, rank);
  const clusters = stocks.map((stock) => least(range(0, count), (cluster) => distance(stock, cluster)));
  const centreOf = (cluster: number) =>
    least(
      stocks.filter((_, i) => clusters[i] === cluster),
      (stock) => distance(stock, cluster),
    );
  return { clusters, centres: range(0, count).map(centreOf) };
}

function least(items: number[], cost: (item: number) => number): number {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs.filter(Number.isFinite)))];
}
