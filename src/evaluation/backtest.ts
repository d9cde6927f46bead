// Positions open at one close and are unwound at the next, so each is sold once a day.
import * as v from 'valibot';
import { range, sum } from '../common/arrays.ts';
import { numberFrom, oneOf } from '../common/schemas.ts';
import type { Forecast } from './forecast.ts';

export const TradingSchema = v.object({
  /** 'gate' is the paper's rule, 'sign' the released code's, which has no gate and no cost, and 'rank' ours. */
  rule: v.optional(oneOf(['gate', 'sign', 'rank']), 'gate'),
  gate: v.optional(numberFrom(0.5, 1), 0.6),
  costBps: v.optional(numberFrom(0, 1000), 6),
  /** Buys pay too. */
  bothSides: v.optional(v.boolean(), false),
  longOnly: v.optional(v.boolean(), false),
  /** Act on each prediction one close late. */
  delay: v.optional(v.boolean(), false),
});
export type Trading = v.InferOutput<typeof TradingSchema>;

export const PAPER_TRADING: Trading = v.getDefaults(TradingSchema);

/** China's A-shares are hard to sell short, so the paper trades the CSI 300 long only. */
export function isLongOnlyMarket(name: string): boolean {
  return name.toUpperCase() === 'CHN';
}

export function paperTrading({ name }: { name: string }): Trading {
  return { ...PAPER_TRADING, longOnly: isLongOnlyMarket(name) };
}

export interface TradingDay {
  /** In the forecast. */
  day: number;
  date: string;
  /** Fractions of the capital, by stock; below 0 for a short. */
  weights: Float64Array;
  beforeCosts: number;
  /** The sum of the weights that pay the cost, counted twice if buys pay too. */
  charged: number;
  net: number;
  /** The equal-weight return of the active stocks. */
  market: number;
}

/** The days that have a prediction, or on which a halted position is booked. */
export function backtest(forecast: Forecast, trading: Trading): TradingDay[] {
  const stocks = forecast.symbols.length;
  const [ours, market] = [new Book(forecast), new Book(forecast)];
  const row = <Values extends Float64Array | Uint8Array>(values: Values, day: number) =>
    values.subarray(day * stocks, (day + 1) * stocks) as Values;

  return forecast.dates.flatMap((date, day) => {
    const source = trading.delay ? day - 1 : day;
    const signal = source < 0 ? new Float64Array(stocks).fill(NaN) : row(forecast.probabilities, source);
    const [tradable, active] = [row(forecast.tradable, day), row(forecast.active, day)];
    const open = range(0, stocks).filter((stock) => tradable[stock] && signal[stock] >= 0);
    const weights = positions(signal, open, trading);
    const members = sum(active);

    const beforeCosts = ours.trade(day, weights);
    const marketReturn = market.trade(
      day,
      Float64Array.from(active, (member) => member && 1 / members),
    );
    if (!beforeCosts && row(forecast.probabilities, day).every(Number.isNaN)) return [];
    const charged = trading.rule === 'sign' ? 0 : sum(weights.map(Math.abs)) * (trading.bothSides ? 2 : 1);
    const net = beforeCosts - (charged * trading.costBps) / 10_000;
    return { day, date, weights, beforeCosts, charged, net, market: marketReturn };
  });
}

/** Each leg that is not empty carries the whole capital, but for the 'sign' rule's ±1/N. */
function positions(signal: Float64Array, open: number[], { rule, gate, longOnly }: Trading): Float64Array {
  const weights = new Float64Array(signal.length);
  for (const side of longOnly ? [1] : [1, -1]) {
    const add = (leg: number[], total: number) =>
      leg.forEach((stock) => (weights[stock] += (side * total) / leg.length));
    if (rule === 'gate') {
      add(
        open.filter((stock) => (side > 0 ? signal[stock] > gate : signal[stock] + gate < 1)),
        1,
      );
    } else if (rule === 'sign') {
      const leg = open.filter((stock) => signal[stock] > 0.5 === side > 0);
      add(leg, leg.length / open.length);
    } else if (open.length > 1) {
      // Stocks that tie at the edge of the fifth share what is left of it.
      const places = Math.max(1, Math.floor(open.length / 5));
      const edge = open.map((stock) => side * signal[stock]).sort((a, b) => b - a)[places - 1];
      const inside = open.filter((stock) => side * signal[stock] > edge);
      const tied = open.filter((stock) => side * signal[stock] === edge);
      add(inside, inside.length / places);
      add(tied, 1 - inside.length / places);
    }
  }
  return weights;
}

/** A position whose stock does not trade earns nothing, and books its move at its old weight when it next does. */
class Book {
  private readonly held: Float64Array;

  constructor(private readonly forecast: Forecast) {
    this.held = new Float64Array(forecast.symbols.length);
  }

  trade(day: number, weights: Float64Array): number {
    let earned = 0;
    weights.forEach((weight, stock) => {
      const change = this.forecast.returns[day * weights.length + stock];
      this.held[stock] += weight;
      if (Number.isNaN(change)) return;
      earned += this.held[stock] * change;
      this.held[stock] = 0;
    });
    return earned;
  }
}
