// A stock's neighbours on one day, and how sure each is.
import { InputError } from '../../common/errors.ts';
import { Random } from '../../common/random.ts';
import { quote, someOf } from '../../common/words.ts';
import { selectBackend, type BackendChoice } from '../../compute/backend.ts';
import { neighboursOf, type Neighbour } from '../../features/neighbours.ts';
import { cleanMarket } from '../../market/clean/index.ts';
import { History } from '../../market/history.ts';
import { lastDayUntil, type Market } from '../../market/market.ts';
import { methodOf, type Method, type MethodSettings } from './method.ts';
import { TOP } from './names.ts';

const RESAMPLES = 200;
const LONGEST_HOLIDAY_MS = 14 * 86_400_000;

export interface NearStock extends Neighbour {
  /** How often it is among the nearest `top` when the window's days are resampled, from 0 to 1. */
  share: number;
}

export interface Neighbourhood {
  symbol: string;
  /** The last trading day on or before the one asked for. */
  date: string;
  neighbours: ({ symbol: string } & Omit<NearStock, 'stock'>)[];
}

/** Every other member, nearest first. None if the stock is no member. */
export async function rankNeighbours(method: Method, stock: number, day: number, top = TOP): Promise<NearStock[]> {
  const embeddings = await method.embed(day);
  const ranked = neighboursOf(embeddings, 0, stock);
  const [counts, random] = [new Int32Array(embeddings.stocks), new Random(0)];
  for (let draw = 0; draw < RESAMPLES && ranked.length; draw++) {
    const resampled = await method.resample(embeddings, day, random);
    for (const near of neighboursOf(resampled, 0, stock).slice(0, top)) counts[near.stock]++;
  }
  return ranked.map((near) => ({ ...near, share: counts[near.stock] / RESAMPLES }));
}

/** The same by symbol and date. */
export async function findNeighbours(
  given: Market,
  symbol: string,
  date: string,
  settings: MethodSettings & { top?: number },
  backend: BackendChoice = 'auto',
): Promise<Neighbourhood> {
  const market = cleanMarket(given);
  const { symbols, dates } = market;
  const stock = symbols.indexOf(symbol);
  if (stock < 0) {
    const alike = symbols.find((other) => other.toUpperCase() === symbol.toUpperCase());
    const hint = alike ? `Did you mean ${quote(alike)}?` : `Choose one of ${someOf(symbols, 8)}.`;
    throw new InputError(`There is no stock ${quote(symbol)} in ${market.name}. ${hint}`);
  }
  const day = tradingDay(market, date);
  await selectBackend(backend);
  const method = methodOf(new History(market), settings);
  if (!(await method.embed(day)).members[stock]) {
    throw new InputError(
      `${symbol} has no embedding on ${dates[day]}: it must have been listed over ${method.days.fewest} trading days ` +
        'earlier, and have traded since. Choose another date.',
    );
  }
  const ranked = await rankNeighbours(method, stock, day, settings.top);
  return {
    symbol,
    date: dates[day],
    neighbours: ranked.map(({ stock, ...near }) => ({ symbol: symbols[stock], ...near })),
  };
}

/** The day that a date stands for: a holiday stands for the trading day before it. */
export function tradingDay(market: Market, date: string): number {
  const { dates } = market;
  const day = lastDayUntil(market, date);
  if (day < 0 || Date.parse(date) - Date.parse(dates[day]) > LONGEST_HOLIDAY_MS) {
    throw new InputError(
      `There are no prices around ${date}. Choose a trading day from ${dates[0]} to ${dates.at(-1)}.`,
    );
  }
  return day;
}
