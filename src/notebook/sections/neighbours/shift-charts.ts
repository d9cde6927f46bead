import type { ChangeHistory } from '../../../analysis/neighbours/change-points.ts';
import { gainOf } from '../../../analysis/neighbours/names.ts';
import type { Change, Changes } from '../../../analysis/neighbours/shifts.ts';
import { axis, COLOURS, dots, faded, line, type Chart } from '../../charts/chart.ts';
import { labelTrace } from './labels.ts';

export const CHANGES_HEIGHT = 340;
const NAMED_EACH_WAY = 5;

export function changesChart({ stocks }: Changes, [first, second]: string[], width: number): Chart {
  const values = stocks.flatMap(({ before, after }) => [before, after]);
  const span = [Math.min(0, ...values) - 0.08, Math.max(0.2, ...values) + 0.1];
  const toward = stocks.slice(0, NAMED_EACH_WAY).filter((change) => gainOf(change) > 0);
  const away = stocks.slice(-NAMED_EACH_WAY).filter((change) => gainOf(change) < 0);
  const others = stocks.filter((change) => !toward.includes(change) && !away.includes(change));
  const steadiest = others.toSorted((a, b) => b.before + b.after - a.before - a.after).slice(0, 3);
  const group = (name: string, some: Change[], colour: string, size: number) =>
    dots(
      name,
      some.map(({ before }) => before),
      some.map(({ after }) => after),
      colour,
      {
        marker: { size },
        text: some.map(({ name }) => name),
        hovertemplate: '%{text}: %{x:.2f}, then %{y:.2f}<extra></extra>',
      },
    );
  const labels = [...toward, ...away, ...steadiest].map(({ name, before, after }) => {
    return { x: before, y: after, text: name, fontSize: 11, radius: 4, needed: true };
  });
  const length = span[1] - span[0];
  return {
    height: CHANGES_HEIGHT,
    data: [
      line('', span, span, COLOURS.grey, { line: { width: 1, dash: 'dot' }, hoverinfo: 'skip', showlegend: false }),
      group('Others', others, faded(COLOURS.grey, 0.5), 5),
      group('Rose most', toward, COLOURS.blue, 8),
      group('Fell most', away, COLOURS.orange, 8),
      labelTrace(labels, (width - 70) / length, (CHANGES_HEIGHT - 80) / length),
    ],
    layout: {
      xaxis: axis(`Correlation on ${first}`, { range: span }),
      yaxis: axis(`Correlation on ${second}`, { range: span }),
    },
  };
}

export function whenChart(dates: string[], { points, likeliest }: ChangeHistory): Chart {
  const datesOf = (some: typeof points) => some.map(({ day }) => dates[day]);
  const sizesOf = (some: typeof points) => some.map(({ size }) => size);
  const limits = points.map(({ limit }) => (limit < Infinity ? limit : null));
  return {
    data: [
      line('No change', datesOf(points), limits, 'transparent', {
        fill: 'tozeroy',
        fillcolor: faded(COLOURS.grey, 0.22),
      }),
      line('Change', datesOf(points), sizesOf(points), COLOURS.blue),
      dots('Likeliest dates', datesOf(likeliest), sizesOf(likeliest), COLOURS.orange, {
        marker: { size: 11, symbol: 'diamond' },
      }),
    ],
    layout: {
      xaxis: { type: 'date', hoverformat: '%Y-%m-%d' },
      yaxis: axis('Change in correlations', { rangemode: 'tozero', hoverformat: '.3f' }),
      legend: { orientation: 'h', x: 0, y: 1, yanchor: 'bottom', traceorder: 'normal' },
    },
  };
}
