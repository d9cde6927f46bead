import { sum } from '../common/arrays.ts';

/**
 * Positions as fractions of the capital at the last close, by stock. A short is below 0. They are kept in tranches, which
 * take turns: one is rebalanced at each close, and the others are left as they are.
 */
export class Portfolio {
  private readonly tranches: Float64Array[];

  constructor(stocks: number, tranches: number) {
    this.tranches = Array.from({ length: tranches }, () => new Float64Array(stocks));
  }

  /** Of all the tranches together. */
  weights(): Float64Array {
    const total = new Float64Array(this.tranches[0].length);
    for (const tranche of this.tranches)
      for (let stock = 0; stock < total.length; stock++) total[stock] += tranche[stock];
    return total;
  }

  /** The capital that the tranche whose turn it is has tied up in stocks that cannot be traded, on each side. */
  stuck(tradable: Uint8Array): { long: number; short: number } {
    const { long, short } = exposureOf(this.tranches[0].filter((_, stock) => !tradable[stock]));
    return { long, short: -short };
  }

  /** Moves each of that tranche's stocks that can be traded to its target weight, and returns the changes. */
  rebalance(targets: Float64Array, tradable: Uint8Array): Float64Array {
    const [before] = this.tranches;
    this.tranches[0] = before.map((weight, stock) => (tradable[stock] ? targets[stock] : weight));
    return this.tranches[0].map((weight, stock) => weight - before[stock]);
  }

  /** Holds until the next close, and returns the gain. A stock with no price there (NaN) keeps its last value. */
  hold(returns: Float64Array): number {
    const changes = returns.map((change) => change || 0);
    const gain = sum(this.weights().map((weight, stock) => weight * changes[stock]));
    for (const tranche of this.tranches) {
      for (let stock = 0; stock < tranche.length; stock++)
        tranche[stock] = gain > -1 ? (tranche[stock] + tranche[stock] * changes[stock]) / (1 + gain) : 0;
    }
    this.tranches.push(this.tranches.shift()!);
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
