// A mistyped price is a huge move that the next prices undo. Scoring may use hindsight to leave it out. A model may not, so
// it is shielded from every huge move, in a way that needs no later day.

/** A move by more than this factor, either way, is a bad price if it is undone. */
const SUSPECT = 1.8;
/** A move by more than this factor would swamp a model's inputs. */
export const HUGE = 4;
/** Bad prices may come this many in a row. */
const LONGEST_RUN = 10;
/** A move is undone by an opposite one that leaves at most this share of its logarithm. */
const UNDONE = 0.15;
/** A first or last price has only one neighbour. Real stocks do end in a crash, but not in one by this factor. */
const BEYOND_ANY_CRASH = 50;

const exceeds = (ratio: number, factor: number) => ratio > factor || ratio < 1 / factor;

/** The stocks that ever move by a suspect factor from one price to the next. */
export function suspectStocks(closes: Float64Array, stocks: number): number[] {
  const last = new Float64Array(stocks).fill(NaN);
  const found = new Set<number>();
  for (let start = 0; start < closes.length; start += stocks) {
    for (let stock = 0, cell = start; stock < stocks; stock++, cell++) {
      if (exceeds(closes[cell] / last[stock], SUSPECT)) found.add(stock);
      if (closes[cell] > 0) last[stock] = closes[cell];
    }
  }
  return [...found];
}

/** In hindsight: the places of the bad prices in one stock's series. */
export function badPrices(prices: number[]): number[] {
  const ratio = (place: number) => prices[place] / prices[place - 1];
  const isImpossible = (place: number) => ratio(place) > HUGE || ratio(place) < 1 / BEYOND_ANY_CRASH;
  const bad = [];
  for (let place = 1; place < prices.length; place++) {
    if (!exceeds(ratio(place), SUSPECT)) continue;
    const undoes = (later: number) =>
      Math.abs(Math.log(ratio(place) * ratio(later))) <= UNDONE * Math.abs(Math.log(ratio(place)));
    let back = place + 1;
    while (back <= place + LONGEST_RUN && !undoes(back)) back++;
    if (back <= place + LONGEST_RUN) while (place < back) bad.push(place++);
    else if (place === prices.length - 1 && isImpossible(place)) bad.push(place);
    else if (place === 1 && isImpossible(place)) bad.push(0);
  }
  return bad;
}

/**
 * What a model sees of one stock's series. On the day of a huge move it sees the price before. If the next price confirms
 * a fall, it sees that. It never sees a huge rise, which has no bound: the prices after one are scaled down to join up.
 */
export function withoutHugeMoves(prices: number[]): number[] {
  let [believed, scale] = [prices[0], 1];
  return prices.map((price, place) => {
    if (exceeds(price / believed, HUGE)) {
      const before = prices[place - 1];
      if (before === believed || exceeds(price / before, HUGE)) return believed * scale;
      if (before > believed) scale *= believed / before;
    }
    return (believed = price) * scale;
  });
}
