import { range } from '../../../common/arrays.ts';
import type { Effective, NearStock, Structure, Timeline } from '../../../analysis/neighbours/geometry.ts';
import type { StockMap } from '../../../analysis/neighbours/map.ts';
import type { Market } from '../../../market/market.ts';
import {
  axis,
  bars,
  COLOURS,
  DIVERGING,
  dots,
  faded,
  guide,
  line,
  seriesStyle,
  type Chart,
  type Trace,
} from '../../charts/chart.ts';
import { placeLabels } from './labels.ts';

export const MAP_HEIGHT = 500;

export interface MapFrame extends StockMap {
  picked: number[];
  nearest: NearStock[][];
}

export function mapChart({ symbols, sectors }: Market, map: MapFrame, width: number): Chart {
  const places = (stocks: number[]) => stocks.map((stock) => map.stocks.indexOf(stock)).filter((place) => place >= 0);
  const at = (list: number[]) => [list.map((place) => map.x[place]), list.map((place) => map.y[place])] as const;
  const nameAt = (place: number) => symbols[map.stocks[place]];
  const sectorOf = (stock: number) => sectors?.[stock] ?? (sectors ? 'No sector' : 'Stocks');
  const quiet = { hoverinfo: 'skip', showlegend: false } as const;
  const size = map.stocks.length > 200 ? 6 : 9;

  const groups = [...new Set(symbols.map((_, stock) => sectorOf(stock)))].sort().map((sector, index) => {
    const members = map.stocks.filter((stock) => sectorOf(stock) === sector);
    const { colour, symbol } = seriesStyle(index);
    const details = { text: places(members).map(nameAt), customdata: members, hovertemplate: '%{text}' };
    return dots(sector, ...at(places(members)), colour, { marker: { symbol, size, opacity: 0.85 }, ...details });
  });
  const spokes = map.picked.flatMap((stock, index) => map.nearest[index].map((near) => places([stock, near.stock])));
  const ends = (values: number[]) => spokes.flatMap((pair) => [...pair.map((place) => values[place]), null]);

  const [xRange, yRange] = [map.x, map.y].map((values) => {
    const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
    return [low - 0.08 * (high - low), high + 0.08 * (high - low)];
  });
  // A legend takes room beside a wide map, and above a narrow one.
  const wide = width >= 600;
  const room =
    groups.length < 2 ? { r: 4, t: 4 } : wide ? { r: 190, t: 4 } : { r: 4, t: 20 * Math.ceil(groups.length / 2) + 10 };
  const picked = places(map.picked);
  const named = [...new Set([...picked, ...places(map.nearest.flat().map(({ stock }) => stock))])];
  const labels = named.map((place) => ({
    x: (map.x[place] * (width - room.r)) / (xRange[1] - xRange[0]),
    y: (map.y[place] * MAP_HEIGHT) / (yRange[1] - yRange[0]),
    text: nameAt(place),
    ...(picked.includes(place) ? { fontSize: 14, radius: 9 } : { fontSize: 11, radius: size / 2 }),
  }));
  const sides = placeLabels(labels);

  return {
    height: MAP_HEIGHT + room.t,
    data: [
      line('', ends(map.x), ends(map.y), faded(COLOURS.grey, 0.6), { line: { width: 1 }, ...quiet }),
      ...groups,
      dots('', ...at(named), 'transparent', {
        mode: 'text+markers',
        marker: {
          size: labels.map(({ radius }) => 2 * radius),
          opacity: 1,
          line: { width: named.map((place) => (picked.includes(place) ? 2 : 0)), color: COLOURS.grey },
        },
        text: labels.map(({ text }, index) => (sides[index] ? text : '')),
        textposition: sides.map((side) => side ?? 'top center'),
        textfont: {
          size: labels.map(({ fontSize }) => fontSize),
          weight: named.map((place) => (picked.includes(place) ? 700 : 400)),
        },
        cliponaxis: false,
        ...quiet,
      } as unknown as Trace),
    ],
    layout: {
      xaxis: { visible: false, range: xRange },
      yaxis: { visible: false, range: yRange },
      margin: { l: 4, b: 4, ...room },
      ...(wide && { legend: { x: 1, y: 0.5 } }),
    },
  };
}

export function timelineChart({ dates, symbols }: Market, { days, rows }: Timeline, date: string): Chart {
  return {
    height: 300,
    data: [
      {
        type: 'heatmap',
        name: 'place',
        x: days.map((day) => dates[day]),
        y: rows.map(({ stock }) => symbols[stock]),
        z: rows.map(({ places }) => places),
        zmin: 1,
        zmax: 5,
        colorscale: [
          [0, COLOURS.blue],
          [1, faded(COLOURS.blue, 0.3)],
        ],
        showscale: false,
        ygap: 3,
        hoverongaps: false,
        hovertemplate: '%{y} was number %{z} on %{x|%Y-%m-%d}<extra></extra>',
      },
    ],
    layout: {
      xaxis: { type: 'date' },
      yaxis: { type: 'category', autorange: 'reversed', showgrid: false, dtick: 1, tickfont: { size: 11 } },
      shapes: [guide('x', date, COLOURS.orange)],
    },
  };
}

export function heatChart({ symbols }: Market, { heatMap }: Structure, width: number): Chart {
  const names = heatMap.stocks.map((stock) => symbols[stock]);
  const side = {
    type: 'category' as const,
    showgrid: false,
    showline: false,
    tickfont: { size: 8 },
    ...(width > 440 && { dtick: 1 }),
  };
  return {
    height: Math.min(540, width),
    data: [
      {
        type: 'heatmap',
        name: 'correlation',
        x: names,
        y: names,
        z: heatMap.correlations,
        zmin: -1,
        zmax: 1,
        colorscale: DIVERGING,
        colorbar: { thickness: 8, outlinewidth: 0, len: 0.5, xpad: 4 },
        hovertemplate: '%{y} and %{x}: %{z:.2f}<extra></extra>',
      },
    ],
    layout: { xaxis: { ...side, tickangle: -90 }, yaxis: { ...side, autorange: 'reversed' } },
  };
}

export function spectrumChart({ spectrum }: Structure, rank: number): Chart {
  const colours = spectrum.map((_, index) => (index < rank ? COLOURS.blue : COLOURS.grey));
  return {
    height: 190,
    data: [bars('Share', range(1, spectrum.length + 1), spectrum, colours)],
    layout: { xaxis: axis('Singular vector'), yaxis: axis('Share', { tickformat: '.0%', hoverformat: '.1%' }) },
  };
}

export function effectiveChart({ members, tau, ...effective }: Effective): Chart {
  return {
    height: 190,
    data: [
      line('Effective neighbours', effective.taus, effective.counts, COLOURS.blue),
      dots('Your τ', [tau], [effective.chosen], COLOURS.orange, { marker: { size: 11 } }),
    ],
    layout: {
      xaxis: axis('τ', { type: 'log', dtick: 1 }),
      yaxis: axis('Stocks', { rangemode: 'tozero', hoverformat: '.1f' }),
      shapes: [guide('y', members)],
      showlegend: false,
    },
  };
}
