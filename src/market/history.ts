// What is known of each stock at each close. A "cell" is a stock-day, numbered day·N + stock.
import type { Market } from './market.ts';

export class History {
  readonly days: number;
  readonly stocks: number;
  /** The closes, with the last price carried over gaps. NaN before a stock's first price. For features only. */
  readonly carried: Float64Array;
  /** Each stock's first day with a price, or T if it has none. */
  readonly listed: Int32Array;
  private inHindsight?: History;

  constructor(readonly market: Market) {
    const [days, stocks] = [market.dates.length, market.symbols.length];
    const carried = market.closes.slice();
    const listed = new Int32Array(stocks).fill(days);
    for (let day = 0, cell = 0; day < days; day++) {
      for (let stock = 0; stock < stocks; stock++, cell++) {
        if (!Number.isNaN(carried[cell])) listed[stock] = Math.min(listed[stock], day);
        else if (day > 0) carried[cell] = carried[cell - stocks];
      }
    }
    [this.days, this.stocks, this.carried, this.listed] = [days, stocks, carried, listed];
  }

  /** The same market as it is known in hindsight. For scoring and trading only. */
  get outcomes(): History {
    const { outcomes: closes, ...market } = this.market;
    return (this.inHindsight ??= closes ? new History({ ...market, closes }) : this);
  }

  priced(cell: number): boolean {
    return this.market.closes[cell] > 0;
  }

  /** The return into a cell from the last price before it: 0 in a gap, and NaN up to the first price. */
  change(cell: number): number {
    return this.carried[cell] / this.carried[cell - this.stocks] - 1;
  }

  /** Whether the stock is in the market's universe on that day. */
  member(cell: number): boolean {
    return this.market.members?.[cell] !== 0;
  }

  /** The cells of the members that have a price on a day, and were listed at least `warmUp` days earlier. */
  active(day: number, warmUp: number): Int32Array {
    const cells = [];
    for (let stock = 0, cell = day * this.stocks; stock < this.stocks; stock++, cell++) {
      if (day - this.listed[stock] >= warmUp && this.priced(cell) && this.member(cell)) cells.push(cell);
    }
    return Int32Array.from(cells);
  }
}

/** The last `count` days. The first of them holds each stock's latest price by then, so gaps are carried as before. */
export function lastDays(market: Market, count: number): Market {
  const { dates, symbols, bars, index } = market;
  const first = dates.length - count;
  if (first <= 0) return market;
  const cut = <Grid extends Float64Array | Uint8Array>(grid: Grid) =>
    grid.slice((first * grid.length) / dates.length) as Grid;
  const closes = cut(market.closes);
  for (let stock = 0; stock < symbols.length; stock++) {
    for (let day = first - 1; day >= 0 && Number.isNaN(closes[stock]); day--)
      closes[stock] = market.closes[day * symbols.length + stock];
  }
  return {
    ...{ name: market.name, simulated: market.simulated, symbols, closes },
    dates: dates.slice(first),
    bars: bars && Object.fromEntries(Object.entries(bars).map(([field, values]) => [field, cut(values)])),
    members: market.members && cut(market.members),
    index: index && { ...index, closes: cut(index.closes), traded: index.traded && cut(index.traded) },
  };
}
