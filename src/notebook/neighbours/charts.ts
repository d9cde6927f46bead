import { range } from '../../common/arrays.ts';
import type { NearStock, Structure, Timeline } from '../../experiment/explore/geometry.ts';
import type { StockMap } from '../../experiment/explore/map.ts';
import type { Market } from '../../market/market.ts';
import { axis, bars, COLOURS, DIVERGING, dots, faded, guide, line, seriesStyle, type Chart } from '../charts/chart.ts';

export interface MapFrame extends StockMap {
  picked: number[];
  nearest: NearStock[][];
}

export function mapChart({ symbols, sectors }: Market, map: MapFrame, width: number): Chart {
  const places = (stocks: number[]) => stocks.map((stock) => map.stocks.indexOf(stock)).filter((place) => place >= 0);
  const at = (list: number[]) => [list.map((place) => map.x[place]), list.map((place) => map.y[place])] as const;
  const names = (list: number[]) => list.map((place) => symbols[map.stocks[place]]);
  const sectorOf = (stock: number) => sectors?.[stock] ?? (sectors ? 'No sector' : 'Stocks');

  const groups = [...new Set(symbols.map((_, stock) => sectorOf(stock)))].sort().map((sector, index) => {
    const members = map.stocks.filter((stock) => sectorOf(stock) === sector);
    const { colour, symbol } = seriesStyle(index);
    const marker = { symbol, size: map.stocks.length > 200 ? 6 : 9, opacity: 0.85 };
    return dots(sector, ...at(places(members)), colour, {
      marker,
      text: names(places(members)),
      customdata: members,
      hovertemplate: '%{text}',
    });
  });
  const spokes = map.picked.flatMap((stock, index) => map.nearest[index].map((near) => places([stock, near.stock])));
  const ends = (values: number[]) => spokes.flatMap((pair) => [...pair.map((place) => values[place]), null]);
  const picked = places(map.picked);
  const near = places(map.nearest.flat().map(({ stock }) => stock)).filter((place) => !picked.includes(place));
  const reach = 1.12 * Math.max(...map.x.map(Math.abs), ...map.y.map(Math.abs), 1e-3);
  const blank = { visible: false, range: [-reach, reach] };

  return {
    height: width < 600 ? 480 : 460,
    data: [
      line('', ends(map.x), ends(map.y), faded(COLOURS.grey, 0.7), {
        line: { width: 1 },
        hoverinfo: 'skip',
        showlegend: false,
      }),
      ...groups,
      dots('', ...at(near), 'transparent', {
        mode: 'text',
        text: names(near),
        textposition: 'top center',
        textfont: { size: 10 },
        hoverinfo: 'skip',
        showlegend: false,
      }),
      dots('', ...at(picked), 'transparent', {
        mode: 'text+markers',
        marker: { size: 17, line: { width: 2, color: COLOURS.grey } },
        text: names(picked),
        textposition: 'bottom center',
        textfont: { size: 14, weight: 700 },
        hoverinfo: 'skip',
        showlegend: false,
      }),
    ],
    layout: {
      xaxis: blank,
      yaxis: blank,
      margin: { l: 4, r: 4, t: 4, b: 4 },
      ...(width >= 600 && { legend: { x: 1, y: 0.5 } }),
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

export function effectiveChart({ effective, members }: Structure, tau: number): Chart {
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
