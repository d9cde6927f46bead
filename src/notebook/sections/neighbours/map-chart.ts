import type { StockMap } from '../../../analysis/neighbours/map.ts';
import { TOP } from '../../../analysis/neighbours/names.ts';
import { range } from '../../../common/arrays.ts';
import type { Market } from '../../../market/market.ts';
import { COLOURS, dots, faded, line, seriesStyle, type Chart } from '../../charts/chart.ts';
import { labelTrace } from './labels.ts';

const SEPARATING_ROUNDS = 12;

export const mapHeight = ({ symbols }: Market) => (symbols.length > 100 ? 640 : 500);

export function mapChart(market: Market, laidOut: StockMap, pickedStocks: number[], width: number): Chart {
  const { symbols, sectors } = market;
  const all = range(0, laidOut.stocks.length);
  const nameOf = (dot: number) => symbols[laidOut.stocks[dot]];
  const wide = width >= 600;
  const size = laidOut.stocks.length > (wide ? 200 : 100) ? 6 : 9;

  const sectorOf = (stock: number) => sectors![stock] ?? 'No sector';
  const names = sectors
    ? [...new Set(symbols.map((_, stock) => sectorOf(stock)))].sort()
    : laidOut.centres.map((centre) => `Around ${symbols[centre]}`);
  const height = mapHeight(market);
  // A legend takes room beside a wide map, and above a narrow one.
  const room = wide ? { r: 190, t: 4 } : { r: 4, t: 20 * Math.ceil(names.length / 2) + 10 };
  const [xRange, yRange] = [laidOut.x, laidOut.y].map((values, along) => {
    const [low, high] = values.length > 1 ? [Math.min(...values), Math.max(...values)] : [-1, 1];
    const margin = (high - low) * (along ? 0.05 : 50 / width);
    return [low - margin, high + margin];
  });
  const scales = [(width - room.r - 4) / (xRange[1] - xRange[0]), (height - 4) / (yRange[1] - yRange[0])] as const;
  const map = { ...laidOut, ...separate(laidOut, ...scales, 1.7 * size) };

  const groups = names.map((name, index) => {
    const inside = all.filter((dot) => (sectors ? sectorOf(map.stocks[dot]) === name : map.clusters[dot] === index));
    const { colour, symbol } = seriesStyle(index);
    const [x, y] = [map.x, map.y].map((values) => inside.map((dot) => values[dot]));
    const details = { text: inside.map(nameOf), customdata: inside.map((dot) => map.stocks[dot]) };
    return dots(name, x, y, colour, { marker: { symbol, size, opacity: 0.85 }, hovertemplate: '%{text}', ...details });
  });

  const picked = all.filter((dot) => pickedStocks.includes(map.stocks[dot]));
  const spokes = picked.flatMap((dot) => map.nearest[dot].slice(0, TOP).map((near) => [dot, near]));
  const ends = (values: number[]) => spokes.flatMap((pair) => [...pair.map((dot) => values[dot]), null]);
  const needed = new Set([...picked, ...spokes.flat()]);
  const labels = [...new Set([...needed, ...all])].map((dot) => ({
    x: map.x[dot],
    y: map.y[dot],
    text: nameOf(dot),
    needed: needed.has(dot),
    ...(picked.includes(dot)
      ? { picked: true, fontSize: 14, radius: 9 }
      : { fontSize: needed.has(dot) ? 12 : 10, radius: size / 2 }),
  }));

  const quiet = { line: { width: 1 }, hoverinfo: 'skip', showlegend: false } as const;
  return {
    height: height + room.t,
    data: [
      line('', ends(map.x), ends(map.y), faded(COLOURS.grey, 0.6), quiet),
      ...groups,
      labelTrace(labels, ...scales),
    ],
    layout: {
      xaxis: { visible: false, range: xRange },
      yaxis: { visible: false, range: yRange },
      margin: { l: 4, b: 4, ...room },
      legend: wide ? { x: 1, y: 0.5 } : { orientation: 'h', x: 0, y: 1, yanchor: 'bottom', font: { size: 10 } },
    },
  };
}

/** Pushes apart dots that would be drawn under `gap` pixels from each other. */
function separate(map: StockMap, xScale: number, yScale: number, gap: number) {
  const [x, y] = [map.x.map((value) => value * xScale), map.y.map((value) => value * yScale)];
  for (let round = 0; round < SEPARATING_ROUNDS; round++) {
    for (let i = 0; i < x.length; i++) {
      for (let j = 0; j < i; j++) {
        const dx = x[i] - x[j];
        const dy = y[i] - y[j];
        const squared = dx * dx + dy * dy;
        if (squared >= gap * gap || !squared) continue;
        const push = (gap / Math.sqrt(squared) - 1) / 4;
        [x[i], y[i], x[j], y[j]] = [x[i] + push * dx, y[i] + push * dy, x[j] - push * dx, y[j] - push * dy];
      }
    }
  }
  return { x: x.map((value) => value / xScale), y: y.map((value) => value / yScale) };
}
