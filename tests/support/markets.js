import { range } from '../../src/common/arrays.ts';
import { simulateMarket } from '../../src/market/simulate.ts';

const DAY_MS = 86_400_000;

/** A market from rows of closes, one row a day from 2024-01-01, with null for no price. */
export function marketOf(rows) {
  return {
    name: 'test',
    simulated: true,
    dates: rows.map((_, day) => new Date(Date.UTC(2024, 0, 1) + day * DAY_MS).toISOString().slice(0, 10)),
    symbols: rows[0].map((_, stock) => `S${String(stock).padStart(2, '0')}`),
    closes: Float64Array.from(rows.flat(), (close) => close ?? NaN),
  };
}

/** Some dates and stocks of a market. */
export function cutMarket(market, { from = '', to = '9', keep = () => true }) {
  const days = range(0, market.dates.length).filter((day) => from <= market.dates[day] && market.dates[day] <= to);
  const stocks = range(0, market.symbols.length).filter((stock) => keep(market.symbols[stock], stock));
  return {
    name: market.name,
    simulated: market.simulated,
    dates: days.map((day) => market.dates[day]),
    symbols: stocks.map((stock) => market.symbols[stock]),
    closes: Float64Array.from(
      days.flatMap((day) => stocks.map((stock) => market.closes[day * market.symbols.length + stock])),
    ),
  };
}

/** A copy in which `change(close, date, symbol)` gives each close. */
export function editMarket(market, change) {
  const { dates, symbols } = market;
  const closes = market.closes.map((close, cell) =>
    change(close, dates[Math.floor(cell / symbols.length)], symbols[cell % symbols.length]),
  );
  return { ...market, closes };
}

/** Seven stocks over ten months. SHP6 is halted within the test period of `QUICK`. */
export function smallMarket(signal = 0.4) {
  const keep = (symbol) => ['BNK2', 'BNK3', 'CHP2', 'CHP3', 'MOVR', 'SHP6', 'STAY'].includes(symbol);
  return cutMarket(simulateMarket({ seed: 1, signal }), { from: '2023-06-01', to: '2024-03-31', keep });
}

/** Settings that train on `smallMarket` in a moment, even on a software adapter. */
export const QUICK = {
  testFrom: '2024-02-01',
  testTo: '2024-03-31',
  validationMonths: 1,
  ...{ k: 9, w: 4, length: 3, window: 20, rank: 3, d: 8, layers: 1, epochs: 2, batchDays: 32 },
};

/** A run's predictions, as { 'date symbol': probability }. */
export function predictionsOf({ test }, { to = '9' } = {}) {
  const { dates, symbols, probabilities } = test;
  const entries = [...probabilities].map((p, i) => [
    `${dates[Math.floor(i / symbols.length)]} ${symbols[i % symbols.length]}`,
    p,
  ]);
  return Object.fromEntries(entries.filter(([key, p]) => key.slice(0, 10) <= to && !Number.isNaN(p)));
}
