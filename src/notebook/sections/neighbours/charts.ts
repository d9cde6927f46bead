import type { Effective, Structure } from '../../../analysis/neighbours/geometry.ts';
import type { Timeline } from '../../../analysis/neighbours/timeline.ts';
import { range } from '../../../common/arrays.ts';
import type { Market } from '../../../market/market.ts';
import { axis, bars, COLOURS, DIVERGING, dots, faded, guide, line, type Chart } from '../../charts/chart.ts';

export const TIMELINE_HEIGHT = 330;
const PLACES = ['Nearest', '2nd', '3rd', '4th', '5th'];
const STRENGTHS = [1, 0.77, 0.58, 0.42, 0.28];

/** Drawn as thick lines, since Plotly draws a heat map as a bitmap. Each lasts until the next day that was sampled. */
export function timelineChart({ dates, symbols }: Market, { days, rows }: Timeline, date: string): Chart {
  const spells = rows.flatMap(({ stock, places }) =>
    places.flatMap((place, column) => {
      if (!place || place === places[column - 1]) return [];
      const end = places.findIndex((other, later) => later > column && other !== place);
      return { symbol: symbols[stock], place, from: dates[days[column]], to: dates[days[end]] ?? dates.at(-1) };
    }),
  );
  return {
    height: TIMELINE_HEIGHT,
    data: PLACES.map((name, index) => {
      const own = spells.filter(({ place }) => place === index + 1);
      const [x, y] = [
        own.flatMap(({ from, to }) => [from, to, null]),
        own.flatMap(({ symbol }) => [symbol, symbol, null]),
      ];
      return line(name, x, y, faded(COLOURS.blue, STRENGTHS[index]), { line: { width: 13 } });
    }),
    layout: {
      xaxis: { type: 'date', range: [dates[days[0] ?? 0], dates.at(-1)], hoverformat: '%Y-%m-%d' },
      yaxis: {
        type: 'category',
        categoryarray: rows.map(({ stock }) => symbols[stock]),
        range: [rows.length - 0.4, -0.6],
        dtick: 1,
        tickfont: { size: 11 },
      },
      legend: { orientation: 'h', x: 0, y: 1, yanchor: 'bottom', font: { size: 11 } },
      shapes: [guide('x', date, COLOURS.orange)],
    },
    table: { header: ['symbol', 'place', 'from', 'to'], rows: spells.map((spell) => Object.values(spell)) },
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

/** The first `rank` are coloured, or without one, those above the noise edge. */
export function spectrumChart({ spectrum, noiseEdge }: Structure, rank?: number): Chart {
  const colours = spectrum.map((share, index) =>
    (rank ? index < rank : share > noiseEdge) ? COLOURS.blue : COLOURS.grey,
  );
  const across = [0.5, spectrum.length + 0.5];
  return {
    height: 190,
    data: [
      bars('Share', range(1, spectrum.length + 1), spectrum, colours, { showlegend: false }),
      line('Noise edge', across, [noiseEdge, noiseEdge], COLOURS.orange, { line: { dash: 'dash' } }),
    ],
    layout: {
      xaxis: axis('Singular vector', { range: across }),
      yaxis: axis('Share', { tickformat: '.0%', hoverformat: '.1%' }),
      showlegend: true,
      legend: { x: 1, y: 1, xanchor: 'right' },
    },
  };
}

export function effectiveChart({ members, count, byTau, byPlace = [] }: Effective): Chart {
  if (!byTau) {
    return {
      height: 190,
      data: [bars('Weight', range(1, byPlace.length + 1), byPlace, COLOURS.blue)],
      layout: {
        xaxis: axis('Neighbour, nearest first', { dtick: 1 }),
        yaxis: axis('Mean weight', { tickformat: '.0%', hoverformat: '.1%' }),
      },
    };
  }
  return {
    height: 190,
    data: [
      line('Effective neighbours', byTau.taus, byTau.counts, COLOURS.blue),
      dots('Your τ', [byTau.tau], [count], COLOURS.orange, { marker: { size: 11 } }),
    ],
    layout: {
      xaxis: axis('τ', { type: 'log', dtick: 1 }),
      yaxis: axis('Stocks', { rangemode: 'tozero', hoverformat: '.1f' }),
      shapes: [guide('y', members)],
      showlegend: false,
    },
  };
}
