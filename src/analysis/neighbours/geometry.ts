// What the notebook shows of one day's correlations and embeddings.
import { mean, range, sum } from '../../common/arrays.ts';
import type { Embeddings } from '../../features/embeddings.ts';
import { membersOn } from '../../features/neighbours.ts';
import { squaredDistance } from '../../features/segments.ts';
import { steadyWeights } from '../../features/steady-context.ts';
import { singularVectors, type Method } from './method.ts';
import { TOP } from './names.ts';
import { rankNeighbours } from './nearest.ts';

const SPECTRUM = 20;
const HEAT_MAP_STOCKS = 48;
const TAUS = range(-24, 5).map((step) => 10 ** (step / 8));
/** The effective number of neighbours is averaged over at most this many stocks. */
const SAMPLED_STOCKS = 100;

/** A stock's nearest, each with its correlation over the same window. */
export async function nearestStocks(method: Method, stock: number, day: number) {
  const nearest = (await rankNeighbours(method, stock, day)).slice(0, TOP);
  if (!nearest.length) return [];
  const returns = method.returns(await method.embed(day), day);
  return nearest.map((near) => ({ ...near, correlation: correlationOf(returns, stock, near.stock) }));
}

export interface Structure {
  /** The picked stocks and those nearest to them, with their correlations. */
  heatMap: { stocks: number[]; correlations: number[][] };
  /** Each leading singular value's share of their total. */
  spectrum: number[];
  /** The Marchenko–Pastur edge: about the largest share that uncorrelated returns would give. */
  noiseEdge: number;
}

export async function structureOn(method: Method, picked: number[], day: number, rank: number) {
  const embeddings = await method.embed(day);
  const members = membersOn(embeddings, 0);
  if (members.length < 2) return undefined;
  const returns = method.returns(embeddings, day);
  const shown = chained(embeddings, around(embeddings, picked, HEAT_MAP_STOCKS));
  const correlations = shown.map((a) => shown.map((b) => correlationOf(returns, a, b)));

  const { stocks, rank: span, vectors: byStock } = returns;
  const count = Math.min(Math.max(SPECTRUM, rank), span - 1, members.length);
  const byDay = byStock.map((_, i) => byStock[(i % stocks) * span + Math.floor(i / stocks)]);
  const { vectors } = await singularVectors(byDay, embeddings.members, count);
  const trace = sum(members.map((stock) => correlationOf(returns, stock, stock))) || 1;
  const spectrum = range(0, count).map((c) => {
    const projection = (t: number) =>
      sum(members.map((stock) => vectors[stock * count + c] * byStock[stock * span + t]));
    return sum(range(0, span).map((t) => projection(t) ** 2)) / trace;
  });
  const noiseEdge = (1 + Math.sqrt(trace / span)) ** 2 / trace;
  return { heatMap: { stocks: shown, correlations }, spectrum, noiseEdge } satisfies Structure;
}

/** How many stocks a context draws on: 1/Σα², averaged over stocks. */
export interface Effective {
  members: number;
  count: number;
  /** For the paper's weights: the chosen τ, and the count along a range of them. */
  byTau?: { tau: number; taus: number[]; counts: number[] };
  /** For the steady weights: the mean weight of the nearest, the next, and so on. */
  byPlace?: number[];
}

/** Of the paper's weights at `tau`, and without one, of the steady weights. */
export async function effectiveOn(method: Method, day: number, tau?: number): Promise<Effective | undefined> {
  const embeddings = await method.embed(day);
  const members = membersOn(embeddings, 0);
  if (!members.length) return undefined;
  if (tau) {
    const [count, ...counts] = effectiveCounts(embeddings, members, [tau, ...TAUS]);
    return { members: members.length, count, byTau: { tau, taus: TAUS, counts } };
  }
  const rows = (await steadyWeights(embeddings)).filter((row) => row.length);
  const places = range(0, Math.max(0, ...rows.map((row) => row.length)));
  return {
    members: members.length,
    count: mean(rows.map((row) => 1 / sum(row.map(({ weight }) => weight ** 2)))),
    byPlace: places.map((place) => mean(rows.map((row) => row[place]?.weight ?? 0))),
  };
}

/** Up to `most` members of one day's embeddings, those nearest to a picked stock first. */
function around(embeddings: Embeddings, picked: number[], most: number): number[] {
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

function correlationOf({ vectors, rank }: Embeddings, a: number, b: number): number {
  return sum(range(0, rank).map((t) => vectors[a * rank + t] * vectors[b * rank + t]));
}
