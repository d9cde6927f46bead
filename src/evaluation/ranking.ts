// One day's stocks in order of a value. A day is sorted once, and can then be ranked within any subset of its stocks.

export class Ranking {
  /** The stocks that have a value, lowest first. */
  private readonly order: Int32Array;

  readonly values: Float64Array;

  constructor(values: Float64Array) {
    this.values = values;
    const stocks = [...values.keys()].filter((stock) => !Number.isNaN(values[stock]));
    this.order = Int32Array.from(stocks.sort((a, b) => values[a] - values[b]));
  }

  /**
   * Visits the stocks that also have a value in `other`, lowest first. A stock and any that tie with it fill the places
   * from `first` up to `end`, out of `size`.
   */
  visit(other: Float64Array, each: (stock: number, first: number, end: number, size: number) => void): void {
    const { values } = this;
    const order = this.order.filter((stock) => !Number.isNaN(other[stock]));
    for (let first = 0, end = 1; first < order.length; first = end++) {
      while (end < order.length && values[order[end]] === values[order[first]]) end++;
      for (let place = first; place < end; place++) each(order[place], first, end, order.length);
    }
  }

  /** Spearman's correlation, over the stocks that both have. Null if either is constant there. */
  correlation(other: Ranking): number | null {
    const own = new Float64Array(this.values.length);
    let [ownSquares, otherSquares, products] = [0, 0, 0];
    this.visit(other.values, (stock, first, end, size) => {
      own[stock] = first + end - size;
      ownSquares += own[stock] ** 2;
    });
    other.visit(this.values, (stock, first, end, size) => {
      otherSquares += (first + end - size) ** 2;
      products += (first + end - size) * own[stock];
    });
    return ownSquares && otherSquares ? products / Math.sqrt(ownSquares * otherSquares) : null;
  }

  /**
   * Equal weights in each of `count` quantiles, lowest first, over the stocks that also have a value in `other`. Stocks
   * that tie, or that lie on a border, are shared between quantiles. Null if all of them tie.
   */
  quantileWeights(other: Float64Array, count: number): Float64Array[] | null {
    const weights = Array.from({ length: count }, () => new Float64Array(this.values.length));
    let varies = false;
    this.visit(other, (stock, first, end, size) => {
      varies ||= first > 0;
      for (let quantile = 0; quantile < count; quantile++) {
        const overlap = Math.min(end * count, (quantile + 1) * size) - Math.max(first * count, quantile * size);
        weights[quantile][stock] = Math.max(0, overlap) / size / (end - first);
      }
    });
    return varies ? weights : null;
  }
}
