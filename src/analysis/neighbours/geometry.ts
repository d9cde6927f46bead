// What the notebook shows of one day's correlations and embeddings.
import { mean, range, sum } from '../../common/arrays.ts';
import { dailyReturns, embed, type Embeddings, type EmbeddingSettings } from '../../features/embeddings.ts';
import { membersOn, neighboursOf } from '../../features/neighbours.ts';
import { squaredDistance } from '../../features/segments.ts';
import type { History } from '../../market/history.ts';

const TOP = 5;
const SPECTRUM = 20;
const HEAT_MAP_STOCKS = 48;
const TAUS = range(-24, 5).map((step) => 10 ** (step / 8));
/** The effective number of neighbours is averaged over at most this many stocks. */
const SAMPLED_STOCKS = 100;

export interface NearStock {
  stock: number;
  distance: number;
  /** Pearson's, over the same window. */
  correlation: number;
}

export async function nearestStocks(
  history: History,
  settings: EmbeddingSettings,
  stock: number,
  day: number,
): Promise<NearStock[]> {
  const nearest = neighboursOf(await embed(history, settings, day, day + 1), 0, stock).slice(0, TOP);
  if (!nearest.length) return [];
  const [own, ...others] = unitReturns(history, settings.window, day, [stock, ...nearest.map((near) => near.stock)]);
  return nearest.map((near, index) => ({ ...near, correlation: dot(own, others[index]) }));
}

export interface Timeline {
  days: number[];
  /** The stocks most often in the top five, each with its place on each of those days, or null. */
  rows: { stock: number; places: (number | null)[] }[];
}

export function topFiveTimeline(embeddings: Embeddings, stock: number, most: number): Timeline {
  const total = embeddings.members.length / embeddings.stocks;
  const stride = Math.ceil(total / 480);
  const days = range(0, total).filter(
    (day) => (total - 1 - day) % stride === 0 && embeddings.members[day * embeddings.stocks + stock],
  );
  const places = new Map<number, (number | null)[]>();
  days.forEach((day, column) => {
    for (const [place, near] of neighboursOf(embeddings, day, stock).slice(0, TOP).entries()) {
      if (!places.has(near.stock)) places.set(near.stock, new Array(days.length).fill(null));
      places.get(near.stock)![column] = place + 1;
    }
  });
  const rows = [...places].map(([stock, places]) => ({
    stock,
    places,
    seen: places.flatMap((place, column) => (place ? column : [])),
  }));
  const frequent = rows.sort((a, b) => b.seen.length - a.seen.length).slice(0, most);
  return { days, rows: frequent.sort((a, b) => mean(a.seen) - mean(b.seen)) };
}

export interface Structure {
  /** The picked stocks and those nearest to them, with their correlations. */
  heatMap: { stocks: number[]; correlations: number[][] };
  /** Each leading singular value's share of their total. */
  spectrum: number[];
}

export async function structureOn(
  history: History,
  settings: EmbeddingSettings,
  picked: number[],
  day: number,
): Promise<Structure | undefined> {
  const embeddings = await embed(history, settings, day, day + 1);
  const members = membersOn(embeddings, 0);
  if (members.length < 2) return undefined;

  const unit = unitReturns(history, settings.window, day, members);
  const shown = chained(embeddings, around(embeddings, picked, HEAT_MAP_STOCKS)).map((stock) => members.indexOf(stock));
  const correlations = shown.map((a) => shown.map((b) => dot(unit[a], unit[b])));

  const rank = Math.min(Math.max(SPECTRUM, settings.rank), settings.window - 1, members.length);
  const { vectors } = await embed(history, { ...settings, rank }, day, day + 1);
  const trace = sum(unit.map((returns) => dot(returns, returns)));
  const spectrum = range(0, rank).map((c) => {
    const projected = range(0, settings.window).map((t) =>
      sum(members.map((stock, i) => vectors[stock * rank + c] * unit[i][t])),
    );
    return dot(projected, projected) / trace;
  });

  return { heatMap: { stocks: shown.map((index) => members[index]), correlations }, spectrum };
}

/** The effective number of neighbours, 1/Σα², averaged over stocks: along a range of τ, and at the chosen one. */
export interface Effective {
  members: number;
  tau: number;
  chosen: number;
  taus: number[];
  counts: number[];
}

export async function effectiveOn(
  history: History,
  settings: EmbeddingSettings & { tau: number },
  day: number,
): Promise<Effective | undefined> {
  const embeddings = await embed(history, settings, day, day + 1);
  const members = membersOn(embeddings, 0);
  if (!members.length) return undefined;
  const [chosen, ...counts] = effectiveCounts(embeddings, members, [settings.tau, ...TAUS]);
  return { members: members.length, tau: settings.tau, chosen, taus: TAUS, counts };
}

/** Up to `most` members of one day's embeddings, those nearest to a picked stock first. */
export function around(embeddings: Embeddings, picked: number[], most: number): number[] {
  const { vectors, rank } = embeddings;
  const members = membersOn(embeddings, 0);
  const centres = picked.filter((stock) => members.includes(stock));
  const placed = members.map((stock) => ({
    stock,
    distance: Math.min(1e9, ...centres.map((centre) => squaredDistance(vectors, stock, vectors, centre, rank))),
  }));
  return placed
    .sort((a, b) => a.distance - b.distance)
    .slice(0, most)
    .map(({ stock }) => stock);
}

/** In an order that shows clusters as blocks: each stock is the nearest to the last few before it. */
function chained({ vectors, rank }: Embeddings, [first, ...others]: number[]): number[] {
  const chain = [first];
  const gap = (stock: number) =>
    sum(chain.slice(-3).map((link) => squaredDistance(vectors, stock, vectors, link, rank)));
  while (others.length) chain.push(others.sort((a, b) => gap(b) - gap(a)).pop()!);
  return chain;
}

function effectiveCounts({ vectors, rank }: Embeddings, members: number[], taus: number[]): number[] {
  const rows = members
    .filter((_, index) => index % Math.ceil(members.length / SAMPLED_STOCKS) === 0)
    .map((stock) => Float64Array.from(members, (other) => squaredDistance(vectors, stock, vectors, other, rank)));
  const count = (row: Float64Array, tau: number) => {
    let [total, squares] = [0, 0];
    for (let j = 0; j < row.length; j++) {
      const weight = Math.exp(-row[j] / tau);
      total += weight;
      squares += weight * weight;
    }
    return (total * total) / squares;
  };
  return taus.map((tau) => mean(rows.map((row) => count(row, tau))));
}

/** The window's returns, centred and of unit length, so that their dot products are correlations. */
function unitReturns(history: History, span: number, day: number, stocks: number[]): number[][] {
  const returns = dailyReturns(history, day - span, day);
  return stocks.map((stock) => {
    const series = range(0, span).map((t) => returns[t * history.stocks + stock]);
    const centre = mean(series);
    const length = Math.hypot(...series.map((value) => value - centre));
    return series.map((value) => (length > 1e-7 ? (value - centre) / length : 0));
  });
}

const dot = (a: number[], b: number[]) => a.reduce((total, value, index) => total + value * b[index], 0);
