// A chart is plain data, made by a pure function. Its strings are text, never markup: `draw.ts` escapes them all.
import type { Layout, PlotData } from 'plotly.js';
import type { Cell } from '../../common/csv.ts';

export type Trace = Partial<PlotData> & Record<string, unknown>;

export interface Chart {
  data: Trace[];
  layout?: Partial<Layout>;
  /** In pixels. */
  height?: number;
  /** Its CSV, where the traces' own points would not serve. */
  table?: { header: string[]; rows: Cell[][] };
}

/** Okabe and Ito's colour-blind-safe set, in tones that show on both themes. */
export const COLOURS = {
  blue: '#2585d0',
  orange: '#e08a00',
  green: '#009e73',
  purple: '#cc79a7',
  red: '#d55e00',
  sky: '#62bdf0',
  yellow: '#bfae16',
  grey: '#8a909b',
};

const SERIES = Object.values(COLOURS).slice(0, -1);
const DASHES = ['solid', 'dash', 'dot', 'dashdot'] as const;
const SYMBOLS = ['circle', 'square', 'diamond', 'triangle-up', 'cross'];

/** For the nth of many series. Markers differ as well as colours, and past the last colour so do dashes. */
export function seriesStyle(index: number) {
  const round = Math.floor(index / SERIES.length) % DASHES.length;
  return { colour: SERIES[index % SERIES.length], dash: DASHES[round], symbol: SYMBOLS[index % SYMBOLS.length] };
}

export function faded(colour: string, opacity: number): string {
  return `rgba(${[1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16))},${opacity})`;
}

export const SEQUENTIAL: [number, string][] = [
  [0, faded(COLOURS.blue, 0.04)],
  [1, COLOURS.blue],
];

export const DIVERGING: [number, string][] = [
  [0, COLOURS.orange],
  [0.5, faded(COLOURS.grey, 0.08)],
  [1, COLOURS.blue],
];

type Values = (number | string | null)[];

export function line(name: string, x: Values, y: Values, colour: string, more: Trace = {}): Trace {
  return { type: 'scatter', mode: 'lines', name, x, y, ...more, line: { color: colour, width: 1.8, ...more.line } };
}

export function dots(name: string, x: Values, y: Values, colour: string, more: Trace = {}): Trace {
  return { type: 'scatter', mode: 'markers', name, x, y, ...more, marker: { color: colour, size: 7, ...more.marker } };
}

export function bars(name: string, x: Values, y: Values, colour: string | string[], more: Trace = {}): Trace {
  return { type: 'bar', name, x, y, marker: { color: colour }, ...more };
}

export function axis(title: string, more: Partial<Layout['xaxis']> = {}): Partial<Layout['xaxis']> {
  return { title: { text: title }, ...more };
}

type Shape = Layout['shapes'][number];

/** A dotted line right across the chart, at this value of an axis. */
export function guide(along: 'x' | 'y', value: number | string, colour = COLOURS.grey): Shape {
  const across = along === 'x' ? 'y' : 'x';
  const place = {
    [`${along}0`]: value,
    [`${along}1`]: value,
    [`${across}ref`]: 'paper',
    [`${across}0`]: 0,
    [`${across}1`]: 1,
  };
  return { type: 'line', ...place, line: { color: colour, width: 1.2, dash: 'dot' } };
}

export function band(from: number | string, to: number | string, colour: string, opacity: number): Shape {
  return {
    type: 'rect',
    x0: from,
    x1: to,
    yref: 'paper',
    y0: 0,
    y1: 1,
    fillcolor: faded(colour, opacity),
    line: { width: 0 },
    layer: 'below',
  };
}

/** The points of every named trace, in long form. */
export function tableOf({ data, layout, table }: Chart): NonNullable<Chart['table']> {
  if (table) return table;
  const [across, up] = [
    layout?.xaxis?.title?.text || (layout?.xaxis?.type === 'date' ? 'date' : 'x'),
    layout?.yaxis?.title?.text || 'y',
  ];
  const traces = data.filter((trace) => trace.name) as {
    name: string;
    x: Cell[];
    y: Cell[];
    z?: Cell[][];
    text?: string[];
  }[];
  const [grid] = traces;
  if (grid?.z)
    return {
      header: [up, across, grid.name],
      rows: grid.z.flatMap((row, i) => row.map((value, j) => [grid.y[i], grid.x[j], value])),
    };
  const labelled = traces.some(({ text }) => text);
  const rows = traces.flatMap(({ name, x, y, text }) =>
    x.map((value, i) => [name, value, y[i], ...(labelled ? [text?.[i] ?? ''] : [])]),
  );
  return { header: ['series', across, up, ...(labelled ? ['label'] : [])], rows };
}
