import { sum } from '../common/arrays.ts';

/** Positions as fractions of the capital at the last close, by stock. A short is below 0. */
export class Portfolio {
  weights: Float64Array;

  constructor(stocks: number) {
    this.weights = new Float64Array(stocks);
  }

  /** The capital that is tied up in stocks that cannot be traded, on each side. */
  stuck(tradable: Uint8Array): { long: number; short: number } {
    const { long, short } = exposureOf(this.weights.filter((_, stock) => !tradable[stock]));
    return { long, short: -short };
  }

  /** Moves each stock that can be traded to its target weight, and returns the changes. */
  rebalance(targets: Float64Array, tradable: Uint8Array): Float64Array {
    const before = this.weights;
    this.weights = before.map((weight, stock) => (tradable[stock] ? targets[stock] : weight));
    return this.weights.map((weight, stock) => weight - before[stock]);
  }

  /** Holds until the next close, and returns the gain. A stock with no price there (NaN) keeps its last value. */
  hold(returns: Float64Array): number {
    const gains = this.weights.map((weight, stock) => weight * (returns[stock] || 0));
    const gain = sum(gains);
    this.weights = this.weights.map((weight, stock) => (gain > -1 ? (weight + gains[stock]) / (1 + gain) : 0));
    return gain;
  }
}

/** The sums of the values above 0 and below it. */
export function exposureOf(weights: Float64Array): { long: number; short: number } {
  let [long, short] = [0, 0];
  for (const weight of weights) {
    if (weight > 0) long += weight;
    else short += weight;
  }
  return { long, short };
}
