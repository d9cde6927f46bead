import { range } from '../../../common/arrays.ts';
import { percent } from '../../../common/format.ts';
import type { Inside } from '../../../analysis/inside.ts';
import { axis, bars, COLOURS, guide, line, SEQUENTIAL, type Chart } from '../../charts/chart.ts';

const TOP = 10;

/** Each day's shapes side by side, all on one scale. */
export function sequenceChart({ steps }: Inside, width: number): Chart {
  const F = steps[0].segment.length;
  const kinds = [
    { name: 'Real segment', colour: COLOURS.blue, width: 1.2, shapes: steps.map((step) => step.segment) },
    { name: 'Token', colour: COLOURS.orange, width: 2.6, shapes: steps.map((step) => step.token?.shape) },
    { name: 'Context', colour: COLOURS.green, width: 2, shapes: steps.map((step) => step.context) },
  ].filter(({ shapes }) => shapes[0]);
  const x = steps.flatMap((_, step) => [...range(0, F + 1).map((j) => step - 0.4 + (0.8 * j) / F), null]);
  const label = ({ date, token }: Inside['steps'][number]) =>
    date.slice(5) + (token && width / steps.length > 85 ? ` · #${token.id}` : '');
  return {
    data: kinds.map(({ name, colour, width, shapes }) =>
      line(
        name,
        x,
        shapes.flatMap((shape) => [0, ...shape!, null]),
        colour,
        { line: { width }, hoverinfo: 'y+name' },
      ),
    ),
    layout: {
      xaxis: { tickvals: range(0, steps.length), ticktext: steps.map(label), range: [-0.5, steps.length - 0.5] },
      yaxis: axis('Move', { tickformat: '.1~%', hoverformat: '.2%' }),
      shapes: [guide('y', 0)],
    },
    table: {
      header: ['date', 'token', 'series', ...range(1, F + 1).map((j) => `move ${j}`)],
      rows: kinds.flatMap(({ name, shapes }) =>
        steps.map(({ date, token }, step) => [date, token?.id ?? null, name, ...shapes[step]!]),
      ),
    },
  };
}

export function timeChart({ steps, timeAttention }: Inside, layer: number, head: number): Chart {
  const days = steps.map(({ date }) => date.slice(5));
  const z = timeAttention[layer][head].map((row) => days.map((_, key) => row[key] ?? null));
  const side = { type: 'category' as const, showgrid: false, tickfont: { size: 10 } };
  return {
    height: 280,
    data: [
      {
        type: 'heatmap',
        name: 'weight',
        x: days,
        y: days,
        z,
        zmin: 0,
        colorscale: SEQUENTIAL,
        showscale: false,
        xgap: 2,
        ygap: 2,
        hoverongaps: false,
        hovertemplate: '%{y} gives %{x} %{z:.0%}<extra></extra>',
      },
    ],
    layout: { xaxis: axis('Day looked at', side), yaxis: axis('Day looking', { ...side, autorange: 'reversed' }) },
  };
}

function ranking(name: string, labels: string[], values: number[], marked: (place: number) => boolean): Chart {
  const colours = labels.map((_, place) => (marked(place) ? COLOURS.orange : COLOURS.blue));
  return {
    height: 280,
    data: [bars(name, values, labels, colours, { orientation: 'h' })],
    layout: {
      xaxis: axis(name, { tickformat: '.1~%', hoverformat: '.2%', showgrid: true }),
      yaxis: { type: 'category', autorange: 'reversed', showgrid: false, dtick: 1 },
    },
  };
}

export function stocksChart(attended: NonNullable<Inside['stockAttention']>, own: string): Chart {
  const top = attended.slice(0, TOP);
  const chart = ranking(
    'Weight',
    top.map(({ symbol }) => symbol),
    top.map(({ weight }) => weight),
    (place) => top[place].symbol === own,
  );
  const table = { header: ['symbol', 'weight'], rows: attended.map(({ symbol, weight }) => [symbol, weight]) };
  return { ...chart, table, layout: { ...chart.layout, shapes: [guide('x', 1 / attended.length)] } };
}

export function nextTokenChart({ ranked, actual }: NonNullable<Inside['nextToken']>): Chart {
  const top = ranked.filter(({ id }, place) => place < TOP - 1 || id === actual);
  const labels = top.map(({ id, shape }) => `#${id} (${percent(shape.at(-1))})`);
  const chart = ranking(
    'Probability',
    labels,
    top.map(({ probability }) => probability),
    (place) => top[place].id === actual,
  );
  return {
    ...chart,
    table: {
      header: ['token', 'probability', 'came'],
      rows: ranked.map(({ id, probability }) => [id, probability, Number(id === actual)]),
    },
  };
}
