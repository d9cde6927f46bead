import type { Layout, PlotlyHTMLElement } from 'plotly.js';
import { escapeMarkup } from '../../common/markup.ts';
import type { Chart } from './chart.ts';

export const DEFAULT_HEIGHT = 260;

const INKS = {
  light: { text: '#454b56', grid: '#e9eaea', line: '#b3b8bf', paper: '#ffffff' },
  dark: { text: '#b8bec9', grid: '#262c35', line: '#535b69', paper: '#1d2129' },
};
const FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif";

/** Fetched once the page has started, while the worker loads. */
const plotly = import('./plotly.ts').then((module) => module.default);

/** Charts are drawn one to a task, so that many changing at once never hold the page up. */
let turn: Promise<unknown> = Promise.resolve();

export function inTurn(work: () => Promise<unknown>): Promise<unknown> {
  return (turn = turn
    .catch(reportError)
    .then(() => new Promise((next) => setTimeout(next)))
    .then(work));
}

export async function draw(
  element: HTMLElement,
  chart: Chart,
  width: number,
  dark: boolean,
): Promise<PlotlyHTMLElement> {
  const { data, layout } = dressed(chart, width, dark);
  return (await plotly).react(element, data, layout, {
    displayModeBar: false,
    showTips: false,
    doubleClick: 'reset',
  });
}

export async function erase(element: HTMLElement): Promise<void> {
  (await plotly).purge(element);
}

/** A data URL, in the light theme, with its title and the source of its figures written on it. */
export async function imageOf(chart: Chart, title: string, format: 'svg' | 'png', width: number): Promise<string> {
  const { data, layout } = dressed(chart, width, false);
  const height = layout.height! + 40;
  const heading = {
    text: escapeMarkup(title),
    x: 0.01,
    y: 1 - 10 / height,
    yanchor: 'top' as const,
    font: { size: 13 },
  };
  const margin = { ...layout.margin, t: layout.margin!.t! + 40 + (layout.showlegend ? 24 : 0) };
  const figure = { data, layout: { ...layout, title: heading, margin, paper_bgcolor: INKS.light.paper } };
  return (await plotly).toImage(figure, { format, width, height, scale: format === 'png' ? 2 : 1 });
}

function dressed(chart: Chart, width: number, dark: boolean) {
  const ink = INKS[dark ? 'dark' : 'light'];
  const axis = {
    gridcolor: ink.grid,
    linecolor: ink.line,
    zeroline: false,
    automargin: true,
    ticks: '' as const,
    ticklabelstandoff: 4,
    fixedrange: true,
    title: { standoff: 8, font: { size: 12 } },
  };
  const layout: Partial<Layout> = {
    template: { layout: { xaxis: { ...axis, showline: true, showgrid: false }, yaxis: axis } },
    width,
    height: chart.height ?? DEFAULT_HEIGHT,
    margin: { l: 44, r: 12, t: 8, b: 28 },
    font: { family: FONT, size: 12, color: ink.text },
    paper_bgcolor: 'transparent',
    plot_bgcolor: 'transparent',
    showlegend: chart.data.filter((trace) => trace.name && trace.showlegend !== false).length > 1,
    legend: { orientation: 'h', x: 0, y: 1, yanchor: 'bottom' },
    hoverlabel: { bgcolor: ink.paper, bordercolor: ink.line, font: { family: FONT, color: ink.text }, namelength: -1 },
    hovermode: 'closest',
    dragmode: false,
    ...asText(chart.layout),
  };
  return { data: asText(chart.data), layout };
}

/** Plotly reads markup in every string. Only templates, which hold no one's data, may have any. */
function asText<Value>(value: Value): Value {
  if (typeof value === 'string') return escapeMarkup(value) as Value;
  if (Array.isArray(value)) return value.map(asText) as Value;
  if (!value || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, key.endsWith('template') ? inner : asText(inner)]),
  ) as Value;
}
