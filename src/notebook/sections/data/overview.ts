// Sums and charts of a market as a whole.
import { range, sum } from '../../../common/arrays.ts';
import { percent, whole } from '../../../common/format.ts';
import { marketAsRead } from '../../../market/clean/index.ts';
import type { Market } from '../../../market/market.ts';
import type { Split } from '../../../market/split.ts';
import { axis, band, bars, COLOURS, guide, line, type Chart } from '../../charts/chart.ts';
import { closesOf } from '../../charts/series.ts';

export const PARTS = [
  { name: 'Training', from: 'train', to: 'validation', colour: COLOURS.grey },
  { name: 'Validation', from: 'validation', to: 'test', colour: COLOURS.orange },
  { name: 'Test', from: 'test', to: 'end', colour: COLOURS.green },
] as const;

export interface Overview {
  /** Days with a close on both sides, and those of them that rose: by the later day, and by stock. */
  byDay: Record<'moves' | 'ups', Int32Array>;
  byStock: Record<'moves' | 'ups', Int32Array>;
  /** The value of equal weights in every stock that traded on both days, from 1. */
  level: number[];
}

/** The prices that are scored and traded. A model may see others, since cleaning holds huge moves back from it. */
export function tradedPrices(market: Market): Market {
  const { dates, index } = marketAsRead(market);
  const kept = new Set(market.dates);
  return {
    ...market,
    closes: market.outcomes ?? market.closes,
    index: index && { ...index, closes: index.closes.filter((_, day) => kept.has(dates[day])) },
  };
}

export function overviewOf({ dates, symbols, closes }: Market): Overview {
  const [byDay, byStock] = [dates, symbols].map(({ length }) => ({
    moves: new Int32Array(length),
    ups: new Int32Array(length),
  }));
  const level = [1];
  for (let day = 1, cell = symbols.length; day < dates.length; day++) {
    let total = 0;
    for (let stock = 0; stock < symbols.length; stock++, cell++) {
      const growth = closes[cell] / closes[cell - symbols.length];
      if (Number.isNaN(growth)) continue;
      const up = Number(growth > 1);
      total += growth;
      byDay.moves[day]++;
      byDay.ups[day] += up;
      byStock.moves[stock]++;
      byStock.ups[stock] += up;
    }
    level.push(level[day - 1] * (total / byDay.moves[day] || 1));
  }
  return { byDay, byStock, level };
}

export function priceChart(market: Market, { level }: Overview, stock: number, split?: Split): Chart {
  const { dates, index } = market;
  const own = closesOf(market, stock);
  /** Scales a series to equal the stock's close on the first day that both have. */
  const rebased = (values: (number | null)[]) => {
    const first = values.findIndex((value, day) => value && own[day]);
    return values.map((value) => value && value * (first < 0 ? 1 : own[first]! / values[first]!));
  };
  const average = rebased(level);
  const parts = split
    ? PARTS.map((part) => ({
        ...part,
        start: dates[split[part.from]],
        end: dates[Math.min(split[part.to], dates.length - 1)],
      }))
    : [];
  return {
    height: 320,
    data: [
      line('All stocks, equally weighted', dates, average, COLOURS.grey),
      line(market.symbols[stock], dates, own, COLOURS.blue, { line: { width: 1.4 } }),
      ...(index
        ? [line(index.name, dates, rebased([...index.closes].map((value) => value || null)), COLOURS.purple)]
        : []),
    ],
    layout: {
      xaxis: { type: 'date' },
      yaxis: axis(`Close of ${market.symbols[stock]}`, {
        type: 'log',
        hoverformat: '.2f',
        ...roundTicks([...average, ...own]),
      }),
      hovermode: 'x unified',
      shapes: parts.map(({ start, end, colour }, part) => band(start, end, colour, part ? 0.22 : 0.07)),
      annotations: parts.map(({ name, start }, part) => ({
        text: name,
        x: start,
        xanchor: part === 1 ? 'right' : 'left',
        y: 1,
        yref: 'paper',
        yanchor: 'top',
        showarrow: false,
      })),
    },
  };
}

/** Plotly crowds a logarithmic axis that spans one or two powers of ten. */
function roundTicks(values: (number | null)[]) {
  const known = values.filter((value) => value !== null);
  const span = Math.max(...known) / Math.min(...known);
  if (span < 2) return { tickformat: '.2~f' };
  const steps = span < 6 ? [1, 1.25, 1.5, 2, 3, 4, 6, 8] : span < 300 ? [1, 2, 5] : [1];
  const tickvals = range(-4, 8).flatMap((power) => steps.map((step) => Number((step * 10 ** power).toPrecision(3))));
  return { tickvals, ticktext: tickvals.map(String) };
}

export function upRateChart({ symbols }: Market, { byStock }: Overview, picked: number): Chart {
  const rate = (stock: number) => byStock.ups[stock] / byStock.moves[stock];
  const order = range(0, symbols.length)
    .filter((stock) => byStock.moves[stock])
    .sort((a, b) => rate(a) - rate(b));
  const colours = order.map((stock) => (stock === picked ? COLOURS.orange : COLOURS.blue));
  const names = order.map((stock) => symbols[stock]);
  return {
    height: 220,
    data: [
      bars(
        'Up days',
        names,
        order.map((stock) => rate(stock) - 0.5),
        colours,
        { base: 0.5, customdata: order, hovertemplate: '%{x}: %{y:.1%}<extra></extra>' },
      ),
    ],
    layout: {
      xaxis: axis('Stocks, from fewest up days to most', { type: 'category', showticklabels: false }),
      yaxis: { tickformat: '.1~%' },
      shapes: [guide('y', 0.5)],
      bargap: order.length > 100 ? 0 : 0.2,
    },
    table: {
      header: ['symbol', 'days', 'share of up days'],
      rows: order.map((stock) => [symbols[stock], byStock.moves[stock], rate(stock)]),
    },
  };
}

export function upRateCaption({ byStock: { ups, moves } }: Overview): string {
  const stocks = range(0, moves.length).filter((stock) => moves[stock]);
  if (!stocks.length) return 'No stock has prices on two days running.';
  const rising = stocks.filter((stock) => 2 * ups[stock] > moves[stock]).length;
  const rate = sum(ups) / sum(moves);
  return (
    `${whole(rising)} of ${whole(stocks.length)} stocks rose on more than half of their days. Over all stocks and ` +
    `days, always saying "${rate < 0.5 ? 'down' : 'up'}" is right ${percent(Math.max(rate, 1 - rate))} of the time.`
  );
}

export function coverageChart({ dates, symbols }: Market, { byDay }: Overview): Chart {
  return {
    height: 220,
    data: [
      line('Stocks with a return', dates.slice(1), [...byDay.moves.subarray(1)], COLOURS.blue, {
        line: { shape: 'hv', width: 1.2 },
      }),
    ],
    layout: { xaxis: { type: 'date' }, yaxis: axis('Stocks', { range: [0, 1.05 * symbols.length] }) },
  };
}
