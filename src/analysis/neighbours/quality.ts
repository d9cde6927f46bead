// How good are a method's neighbours? This is an evaluation: it reads the days after each list was made.
import { mean, range } from '../../common/arrays.ts';
import { Random } from '../../common/random.ts';
import { nearestOfAll, type Neighbour } from '../../features/neighbours.ts';
import { correlation, removeMarket, returnsOf, standardise, totalsOf } from '../../features/steady.ts';
import type { History } from '../../market/history.ts';
import type { Method } from './method.ts';
import { LATER_DAYS, TOP } from './names.ts';

/** Means over the stocks and dates on which every method gives a list. NaN if there is nothing to average. */
export interface Quality {
  /** A neighbour's correlation with the stock over the next days, with the market removed. */
  later: number;
  sameSector: number;
  /** The share of a list that is gone from the next one. */
  turnover: number;
}

/** One for each method, and a last one for neighbours that are picked at random. */
export async function scoreMethods(history: History, methods: Method[]): Promise<{ dates: number; scores: Quality[] }> {
  const { sectors = [] } = history.market;
  const first = Math.max(...methods.map(({ days }) => days.fewest)) + 1;
  const days = range(first, history.days - LATER_DAYS + 1).filter((day) => (day - first) % LATER_DAYS === 0);
  const tallies = range(0, methods.length + 1).map(() => ({ later: [], sameSector: [], turnover: [] }) as Tally);
  let previous: Neighbour[][][] = [];

  for (const day of days) {
    const lists: Neighbour[][][] = [];
    for (const method of methods) lists.push(await nearestOfAll(await method.embed(day), TOP));
    const stocks = range(0, history.stocks).filter((stock) => lists.every((list) => list[stock].length));
    lists.push(randomLists(history.stocks, stocks, day));
    const later = laterReturns(history, stocks, day);

    lists.forEach((list, index) => {
      const tally = tallies[index];
      for (const stock of stocks) {
        const kept = previous[index]?.[stock] ?? [];
        for (const { stock: other } of list[stock]) {
          if (later.has(stock) && later.has(other)) tally.later.push(correlation(later.get(stock)!, later.get(other)!));
          if (sectors[stock] && sectors[other]) tally.sameSector.push(Number(sectors[stock] === sectors[other]));
          if (kept.length) tally.turnover.push(Number(!kept.some((near) => near.stock === other)));
        }
      }
    });
    previous = lists;
  }
  const scores = tallies.map(({ later, sameSector, turnover }) => ({
    later: mean(later),
    sameSector: mean(sameSector),
    turnover: mean(turnover),
  }));
  return { dates: days.length, scores };
}

type Tally = Record<keyof Quality, number[]>;

function randomLists(count: number, stocks: number[], day: number): Neighbour[][] {
  const lists = range(0, count).map((): Neighbour[] => []);
  new Random(day).shuffled(stocks).forEach((stock, place, order) => {
    const next = range(1, Math.min(TOP + 1, order.length)).map((ahead) => order[(place + ahead) % order.length]);
    lists[stock] = next.map((other) => ({ stock: other, distance: NaN }));
  });
  return lists;
}

/** Plain returns less their regression on the equally weighted market, for the stocks that trade on half the days. */
function laterReturns(history: History, stocks: number[], day: number): Map<number, Float64Array> {
  const rows = returnsOf(history.outcomes, stocks, day, day + LATER_DAYS).map((row) => {
    const { count, total } = totalsOf(row);
    return row.map((value) => value - total / count);
  });
  removeMarket(rows);
  const entries = stocks.map((stock, i) => [stock, standardise(rows[i])] as const);
  return new Map(entries.filter(([, row]) => totalsOf(row).count >= LATER_DAYS / 2));
}
