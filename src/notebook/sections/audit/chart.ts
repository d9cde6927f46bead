import type { Audit } from '../../../analysis/audit.ts';
import { axis, band, bars, COLOURS, dots, guide, type Chart } from '../../charts/chart.ts';

export function auditChart({ days, date, before, after }: Audit): Chart {
  const points = (keep: (day: Audit['days'][number]) => boolean) =>
    [days.filter(keep).map((day) => day.date), days.filter(keep).map((day) => day.change)] as const;
  const leaks = points((day) => day.date <= date && day.change > 0);
  const top = Math.max(before, after) || 1;
  return {
    height: 300,
    data: [
      dots('Unmoved', ...points((day) => !day.change), COLOURS.green, { marker: { size: 5 } }),
      bars('Moved after the bend', ...points((day) => day.date > date && day.change > 0), COLOURS.blue),
      ...(before
        ? [dots('Moved before it: a leak', ...leaks, COLOURS.red, { marker: { symbol: 'x', size: 11 } })]
        : []),
    ],
    layout: {
      xaxis: axis('The close at which the predictions were made', { type: 'date' }),
      yaxis: axis('Largest change in probability', { range: [-0.05 * top, 1.08 * top] }),
      shapes: [band(date, days.at(-1)!.date, COLOURS.grey, 0.12), guide('x', date)],
      showlegend: true,
    },
    table: { header: ['close', 'largest change in probability'], rows: days.map((day) => [day.date, day.change]) },
  };
}
