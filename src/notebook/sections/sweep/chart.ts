import { SWEEPS, type SweepName, type SweepPoint, type SweepSummary } from '../../../analysis/sweep.ts';
import { axis, COLOURS, dots, faded, line, seriesStyle, type Chart, type Trace } from '../../charts/chart.ts';

export function sweepChart({ curves, overall, choice }: SweepSummary, name: SweepName, metric: string): Chart {
  const { label, values } = SWEEPS[name];
  const xs = (points: SweepPoint[]) => points.map(({ value }) => value);
  const ys = (points: SweepPoint[], deviations = 0) =>
    points.map(({ mean, deviation }) => mean + deviations * deviation);
  const traces = curves.flatMap(({ market, points }, index): Trace[] => {
    const { colour, dash } = seriesStyle(index);
    const back = points.toReversed();
    const outline = {
      fill: 'toself',
      fillcolor: faded(colour, 0.14),
      line: { width: 0 },
      hoverinfo: 'skip',
      showlegend: false,
    } as const;
    return [
      line('', [...xs(points), ...xs(back)], [...ys(points, 1), ...ys(back, -1)], colour, outline),
      line(market, xs(points), ys(points), colour, { mode: 'lines+markers', line: { dash } }),
    ];
  });
  const log = name === 'learningRate';
  const [first, last] = [values[0], values.at(-1)!].map((value) => (log ? Math.log10(value) : value));
  const margin = (last - first) / 25;
  return {
    height: 340,
    data: [
      ...traces,
      ...(curves.length > 1
        ? [line('Mean across markets', xs(overall), ys(overall), COLOURS.grey, { line: { width: 4 } })]
        : []),
      ...(choice
        ? [dots('Choice', [choice.value], [choice.mean], COLOURS.orange, { marker: { symbol: 'star', size: 20 } })]
        : []),
    ],
    layout: {
      xaxis: axis(label, {
        type: log ? 'log' : 'linear',
        tickvals: values,
        ticktext: values.map(String),
        range: [first - margin, last + margin],
      }),
      yaxis: axis(`Validation ${metric}`, { hoverformat: '.4f' }),
      showlegend: true,
    },
    table: {
      header: ['market', name, `mean validation ${metric}`, 'sd over seeds'],
      rows: curves.flatMap(({ market, points }) =>
        points.map(({ value, mean, deviation }) => [market, value, mean, deviation]),
      ),
    },
  };
}
