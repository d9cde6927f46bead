import { range, sum } from '../../../common/arrays.ts';
import { percent, whole } from '../../../common/format.ts';
import type { TokenAblation } from '../../../analysis/token-ablation.ts';
import type { TokenView } from '../../../analysis/tokens.ts';
import { movesOf, SEGMENT_KINDS, type SegmentKind } from '../../../features/segments.ts';
import type { Market } from '../../../market/market.ts';
import { axis, band, COLOURS, dots, guide, line, seriesStyle, type Chart } from '../../charts/chart.ts';
import { closesOf } from '../../charts/series.ts';

/** The days on show around the window. */
export const STRIP_DAYS = 100;

export const KIND_LABELS: Record<SegmentKind, string> = {
  ratio: 'Price ratios',
  returns: 'Daily returns',
  scaled: 'Returns over volatility',
};

/** A centroid's moves from its first price, starting with 0. A scaled one is at a cell's volatility, or the usual one. */
export function shapeOf({ centroids, w, segments, volatility }: TokenView, token: number, cell = -1): number[] {
  const centroid = centroids.subarray(token * (w - 1), (token + 1) * (w - 1));
  return [0, ...movesOf(centroid, segments, volatility?.cells[cell] ?? volatility?.usual)];
}

/** The window's w prices, with the last one carried over any gap. */
export function windowPrices(market: Market, stock: number, day: number, w: number): number[] {
  const closes = closesOf(market, stock);
  return range(day - w + 1, day + 1).map((end) => closes.slice(0, Math.max(0, end + 1)).findLast(Boolean) ?? NaN);
}

export function stripChart(market: Market, tokens: TokenView, stock: number, first: number, day: number): Chart {
  const dates = market.dates.slice(first, first + STRIP_DAYS);
  const cell = day * market.symbols.length + stock;
  const token = tokens.ids[cell];
  const days = market.dates.slice(Math.max(0, day - tokens.w + 1), day + 1);
  const [start] = windowPrices(market, stock, day, tokens.w);
  return {
    data: [
      line(market.symbols[stock], dates, closesOf(market, stock).slice(first, first + STRIP_DAYS), COLOURS.blue),
      ...(token < 0
        ? []
        : [
            line(
              'Its token',
              days,
              shapeOf(tokens, token, cell).map((move) => start * (1 + move)),
              COLOURS.orange,
              { line: { width: 3 } },
            ),
          ]),
    ],
    layout: {
      xaxis: { type: 'date', range: [dates[0], dates.at(-1)!] },
      yaxis: axis('Close'),
      shapes: [band(days[0], days.at(-1)!, COLOURS.orange, 0.18)],
      hovermode: false,
    },
  };
}

export function snapChart(prices: number[], shape: number[]): Chart {
  const days = range(0, prices.length);
  return {
    data: [
      line(
        'Segment',
        days,
        prices.map((price) => price / prices[0] - 1),
        COLOURS.blue,
        { mode: 'lines+markers' },
      ),
      line('Nearest centroid', days, shape, COLOURS.orange, { line: { width: 3 } }),
    ],
    layout: { xaxis: axis('Day of the window'), yaxis: axis('Move', { tickformat: '.1~%' }), hovermode: 'x unified' },
  };
}

const TILE = { width: 72, height: 72 };

/** The tokens as small drawings, the most used first. */
export function galleryChart(tokens: TokenView, current: number, width: number, mostRows: number): Chart {
  const { counts, followed, rose, w } = tokens;
  const across = Math.floor(width / TILE.width);
  const order = range(0, counts.length).sort((a, b) => counts[b] - counts[a]);
  const shown = order.slice(0, across * mostRows);
  if (current >= 0 && !shown.includes(current)) shown[shown.length - 1] = current;
  const rows = Math.ceil(shown.length / across);
  const upRate = (token: number) => rose[token] / followed[token];

  const tiles = shown.map((token, place) => {
    const shape = shapeOf(tokens, token);
    const [low, high] = [Math.min(...shape), Math.max(...shape)];
    const [left, top] = [place % across, -Math.floor(place / across)];
    const scale = 0.5 / Math.max(high - low, 0.05);
    const [x, y] = [
      shape.map((_, j) => left + 0.12 + (0.76 * j) / (w - 1)),
      shape.map((move) => top - 0.35 + scale * (move - (low + high) / 2)),
    ];
    return { token, left, top, x: [...x, null], y: [...y, null] };
  });
  const drawings = (colour: string, picked: typeof tiles) =>
    line(
      '',
      picked.flatMap(({ x }) => x),
      picked.flatMap(({ y }) => y),
      colour,
      { hoverinfo: 'skip' },
    );
  const chosen = tiles.filter(({ token }) => token === current);
  const hidden = { visible: false };
  return {
    height: rows * TILE.height,
    data: [
      drawings(
        COLOURS.blue,
        tiles.filter(({ token }) => token !== current),
      ),
      drawings(COLOURS.orange, chosen),
      {
        type: 'scatter',
        mode: 'text',
        x: tiles.map(({ left }) => left + 0.5),
        y: tiles.map(({ top }) => top - 0.78),
        text: shown.map(
          (token) =>
            `${counts[token] < 10_000 ? counts[token] : `${Math.round(counts[token] / 1000)}k`} · ${followed[token] ? percent(upRate(token), 0) : '–'}`,
        ),
        textfont: { size: 10 },
        hovertext: shown.map(
          (token) =>
            `Token ${token}: ${whole(counts[token])} segments, ending at ${percent(shapeOf(tokens, token).at(-1))}`,
        ),
        hoverinfo: 'text',
      },
    ],
    layout: {
      margin: { l: 0, r: 0, t: 0, b: 0 },
      xaxis: { ...hidden, range: [0, across] },
      yaxis: { ...hidden, range: [-rows, 0] },
      shapes: chosen.map(({ left, top }) => ({
        ...band(left, left + 1, COLOURS.orange, 0.16),
        yref: 'y',
        y0: top - 0.95,
        y1: top,
      })),
    },
    table: {
      header: ['token', 'segments', 'next-day up rate', ...range(1, w).map((j) => `move ${j}`)],
      rows: order.map((token) => [token, counts[token], upRate(token), ...shapeOf(tokens, token).slice(1)]),
    },
  };
}

export function useChart(markets: { name: string; counts: number[] }[]): Chart {
  const traces = markets.map(({ name, counts }, index) => {
    const total = sum(counts);
    let covered = 0;
    const shares = counts.toSorted((a, b) => b - a).map((count) => (covered += count) / total);
    return line(name, range(0, counts.length + 1), [0, ...shares], seriesStyle(index).colour, {
      line: { dash: seriesStyle(index).dash },
    });
  });
  return {
    data: [
      ...traces,
      line('Even use', [0, markets[0].counts.length], [0, 1], COLOURS.grey, { line: { dash: 'dot', width: 1.2 } }),
    ],
    layout: {
      xaxis: axis('Tokens, the most used first'),
      yaxis: axis('Share of segments', { tickformat: '.0%' }),
      hovermode: 'x unified',
    },
  };
}

/** `kept` is in the order of SEGMENT_KINDS. */
export function keptChart(kept: (number[] | undefined)[]): Chart {
  return {
    data: kept.flatMap((shares, index) => {
      const { colour, symbol } = seriesStyle(index);
      const style = { mode: 'lines+markers' as const, marker: { symbol } };
      return shares
        ? [line(KIND_LABELS[SEGMENT_KINDS[index]], range(1, shares.length + 1), shares, colour, style)]
        : [];
    }),
    layout: {
      xaxis: axis('Day of the window, the latest last', { tickformat: 'd' }),
      yaxis: axis('Share kept', { tickformat: '.0%', range: [0, 1] }),
      hovermode: 'x unified',
    },
  };
}

export function ablationChart({ raw, tokens, difference }: TokenAblation): Chart {
  const rows = [
    { name: 'Raw segments', ...raw, colour: COLOURS.blue, on: {} },
    { name: 'Tokens', ...tokens, colour: COLOURS.orange, on: {} },
    { name: 'Tokens − raw', ...difference, colour: COLOURS.green, on: { xaxis: 'x2', yaxis: 'y2' } },
  ];
  const names = { type: 'category' as const, showgrid: false };
  const scale = { showgrid: true, hoverformat: '.4f' };
  return {
    height: 300,
    data: rows.map(({ name, value, interval, colour, on }) =>
      dots(name, [value], [name], colour, {
        ...on,
        marker: { size: 10 },
        error_x: { type: 'data', array: interval ? [interval[1] - value] : [], color: colour },
      }),
    ),
    layout: {
      showlegend: false,
      xaxis: axis('AUC', { ...scale, anchor: 'y' }),
      yaxis: { ...names, domain: [0.55, 1], range: [1.6, -0.6] },
      xaxis2: axis('Difference in AUC', { ...scale, anchor: 'y2' }),
      yaxis2: { ...names, domain: [0, 0.25], range: [0.6, -0.6] },
      shapes: [
        { ...guide('x', 0.5), y0: 0.55 },
        { ...guide('x', 0), xref: 'x2', y1: 0.25 },
      ],
    },
    table: {
      header: ['inputs', 'AUC', 'low', 'high'],
      rows: rows.map(({ name, value, interval }) => [name, value, ...(interval ?? [null, null])]),
    },
  };
}
