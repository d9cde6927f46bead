import { InputError } from '../../common/errors.ts';
import { quote, someOf } from '../../common/words.ts';
import { selectBackend, type BackendChoice } from '../../compute/backend.ts';
import { embed, type EmbeddingSettings } from '../../features/embeddings.ts';
import { neighboursOf } from '../../features/neighbours.ts';
import { cleanMarket } from '../../market/clean/index.ts';
import { History } from '../../market/history.ts';
import { lastDayUntil, type Market } from '../../market/market.ts';

export interface Neighbourhood {
  symbol: string;
  /** The last trading day on or before the one asked for. */
  date: string;
  neighbours: { symbol: string; distance: number }[];
}

const LONGEST_HOLIDAY_MS = 14 * 86_400_000;

/** A stock's neighbours on one date, nearest first. */
export async function findNeighbours(
  given: Market,
  symbol: string,
  date: string,
  settings: EmbeddingSettings,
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
  const day = lastDayUntil(market, date);
  if (day < 0 || Date.parse(date) - Date.parse(dates[day]) > LONGEST_HOLIDAY_MS) {
    throw new InputError(
      `There are no prices around ${date}. Choose a trading day from ${dates[0]} to ${dates.at(-1)}.`,
    );
  }
  await selectBackend(backend);
  const embeddings = await embed(new History(market), settings, day, day + 1);
  if (!embeddings.members[stock]) {
    throw new InputError(
      `${symbol} has no embedding on ${dates[day]}: it must have been listed over ${settings.window} trading days ` +
        'earlier, and have traded since. Choose another date.',
    );
  }
  const neighbours = neighboursOf(embeddings, 0, stock).map(({ stock, distance }) => ({
    symbol: symbols[stock],
    distance,
  }));
  return { symbol, date: dates[day], neighbours };
}
