/** Daily closes of N stocks over T days. Plain data, so it crosses worker boundaries as it is. */
export interface Market {
  /** A file's name without its extensions, or the simulated market's label. */
  name: string;
  /** Whether the prices are invented. Every figure made from them must say so. */
  simulated: boolean;
  /** Every date on which any stock has a price, as YYYY-MM-DD, ascending. */
  dates: string[];
  /** Ascending by code unit. */
  symbols: string[];
  /** Adjusted closes, [T, N], all above zero. NaN where a stock has no price. */
  closes: Float64Array;
  /**
   * The rest of each day's bar, if it was asked for: only the fields that the files have, each [T, N]. Prices are on
   * the adjustment of the closes, and volumes are as written. NaN where a value or the day's close is missing.
   */
  bars?: Partial<Record<'open' | 'high' | 'low' | 'volume' | 'vwap', Float64Array>>;
  /** [T, N]: the volumes, roughly, which tell a real unchanged close from padding. NaN where there is none. */
  volumes?: Float32Array;
  /** [T, N]: 1 while a stock belongs to the universe, such as an index. Without it, every stock always does. */
  members?: Uint8Array;
  /** One per symbol, where known. */
  sectors?: (string | undefined)[];
  /** A market index on the same dates, [T]. NaN where it has no value. */
  index?: {
    name: string;
    closes: Float64Array;
    /** Its traded value, failing that its volume. Read along with `bars`. */
    traded?: Float64Array;
  };
  /**
   * From `cleanMarket`, if they differ from `closes`: the closes as they are known in hindsight, for scoring and trading.
   * `closes` then holds what was safe to believe on each day.
   */
  outcomes?: Float64Array;
  /** Present if `cleanMarket` changed anything. */
  cleaned?: {
    asRead: Market;
    /** The first date that it changed. */
    from: string;
    /** Sentences that say what it changed. */
    notes: string[];
  };
}

/** The first day on or after a date, or T if there is none. */
export function firstDayFrom(market: Pick<Market, 'dates'>, date: string): number {
  const day = market.dates.findIndex((each) => each >= date);
  return day < 0 ? market.dates.length : day;
}

/** The last day on or before a date, or −1 if there is none. */
export function lastDayUntil(market: Pick<Market, 'dates'>, date: string): number {
  return market.dates.findLastIndex((each) => each <= date);
}
