// Who moved most between two dates, and toward whom.
import { mean, range } from '../../common/arrays.ts';
import { InputError } from '../../common/errors.ts';
import { selectBackend } from '../../compute/backend.ts';
import { LEVEL } from '../../evaluation/significance.ts';
import { correlation } from '../../features/steady.ts';
import { cleanMarket } from '../../market/clean/index.ts';
import { History } from '../../market/history.ts';
import type { Market } from '../../market/market.ts';
import { methodOf, type Method, type MethodSettings } from './method.ts';
import { gainOf } from './names.ts';
import { tradingDay } from './nearest.ts';
import { qValues } from './permutation.ts';
import { compareWindows, FEWEST_DAYS, testShifts, type Windows } from './shift-test.ts';

export interface StockShift {
  symbol: string;
  /** The root mean square change in its correlations with the other stocks, with the market removed. */
  size: number;
  /** The size that noise makes on average. */
  noise: number;
  /** The size above which p is under 5%, or null if none would be. */
  limit: number | null;
  p: number;
  /** The false discovery rate, which allows for testing every stock. */
  q: number;
}

export interface Shifts {
  /** The two trading days, the earlier first. */
  dates: string[];
  /** The days of returns before each, and how many lie in both windows. */
  window: number;
  sharedDays: number;
  /** The largest shift first. */
  stocks: StockShift[];
  /** Those that were not members on both dates, or traded on under half the days that are compared. */
  untested: string[];
}

/** By date, from the prices as they were read. */
export async function findShifts(given: Market, dates: string[], settings: MethodSettings): Promise<Shifts> {
  const history = new History(cleanMarket(given));
  const days = dates.map((date) => tradingDay(history.market, date));
  await selectBackend('wasm');
  return rankShifts(history, windowsOf(history, methodOf(history, settings), days));
}

/** Both windows are as long as the earlier can be. */
export function windowsOf({ market }: History, { days: { most, fewest } }: Method, days: number[]): Windows {
  const [first, second] = days.toSorted((a, b) => a - b);
  const [from, to] = [market.dates[first], market.dates[second]];
  if (first <= fewest)
    throw new InputError(`There are under ${fewest} days of returns before ${from}. Choose a later date.`);
  if (second - first < FEWEST_DAYS) {
    throw new InputError(
      `The windows before ${from} and ${to} are almost the same days. ` +
        `Choose dates at least ${FEWEST_DAYS} trading days apart.`,
    );
  }
  return { first, second, span: Math.min(most, first - 1) };
}

export async function rankShifts(history: History, windows: Windows): Promise<Shifts> {
  const { symbols, dates } = history.market;
  const { first, second, span } = windows;
  const shifts = (await testShifts(history, windows)).sort((a, b) => b.size - a.size);
  if (!shifts.length) {
    throw new InputError(
      `Fewer than two stocks traded on half the days before both ${dates[first]} and ${dates[second]}, ` +
        'so there are no correlations to compare.',
    );
  }
  const qs = qValues(shifts.map(({ p }) => p));
  const tested = new Set(shifts.map(({ stock }) => stock));
  return {
    dates: [dates[first], dates[second]],
    window: span,
    sharedDays: Math.max(0, span - (second - first)),
    stocks: shifts.map(({ stock, size, noise, p, critical }, i) => {
      const limit = critical(LEVEL);
      return { symbol: symbols[stock], size, noise, limit: limit < Infinity ? limit : null, p, q: qs[i] };
    }),
    untested: symbols.filter((_, stock) => !tested.has(stock)),
  };
}

export interface Change {
  name: string;
  /** Correlations with the market removed. */
  before: number;
  after: number;
  sector?: string;
}

export type Changes = Record<'stocks' | 'sectors', Change[]>;

/** A stock's correlation with each other stock, and its mean with each sector. Those it moved toward come first. */
export function changesOf(history: History, windows: Windows, stock: number): Changes {
  const { symbols, sectors = [] } = history.market;
  const compared = compareWindows(history, windows);
  const own = compared.stocks.indexOf(stock);
  const others = own < 0 ? [] : range(0, compared.stocks.length).filter((i) => i !== own);
  const stocks = others.map((i) => ({
    name: symbols[compared.stocks[i]],
    sector: sectors[compared.stocks[i]],
    before: correlation(compared.before[own], compared.before[i]),
    after: correlation(compared.after[own], compared.after[i]),
  }));
  const bySector = [...new Set(stocks.flatMap(({ sector }) => sector ?? []))].map((name) => {
    const inside = stocks.filter(({ sector }) => sector === name);
    return { name, before: mean(inside.map(({ before }) => before)), after: mean(inside.map(({ after }) => after)) };
  });
  const byGain = (a: Change, b: Change) => gainOf(b) - gainOf(a);
  return { stocks: stocks.sort(byGain), sectors: bySector.sort(byGain) };
}
